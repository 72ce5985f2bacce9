"""Settings from the environment, and the layout of the home folder."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_data_path
from pydantic import Field, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from rolltune.roll.errors import InputError, os_error_as_input_error
from rolltune.tuners.space.strict_model import describe_faults
from rolltune.tuners.spec import Gpus


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROLLTUNE_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("rolltune"))
    database_url: str | None = None
    api_token: SecretStr | None = None
    tracking_uri: str | None = Field(default=None, validation_alias="MLFLOW_TRACKING_URI")
    default_gpus: Gpus | None = None
    max_running_jobs: PositiveInt = 8
    max_queued_jobs: PositiveInt = 1000
    max_trials: PositiveInt = 300_000
    max_upload_bytes: PositiveInt = 2 << 30
    max_body_bytes: PositiveInt = 4 << 20

    def __init__(self, **given: Any) -> None:
        try:
            super().__init__(**given)
        except ValidationError as error:
            faults = (f | {"loc": [f"ROLLTUNE_{f['loc'][0]}".upper()]} for f in error.errors())
            raise InputError(describe_faults(faults)) from None

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    def check_trials(self, trials: int) -> None:
        if trials > self.max_trials:
            raise InputError(
                f"trials: The methods have {trials:,} in all, past the limit of "
                f"{self.max_trials:,}. ROLLTUNE_MAX_TRIALS sets that."
            )

    def make_home(self) -> None:
        with os_error_as_input_error(f"ROLLTUNE_HOME: Cannot use {self.home}"):
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)

    @property
    def token(self) -> str | None:
        return None if self.api_token is None else self.api_token.get_secret_value()

    @property
    def shares_database(self) -> bool:
        """Whether other machines may use the job database too."""
        return self.database_url is not None and not self.database_url.startswith("sqlite")

    def log(self, name: str) -> Path:
        return self.home / "logs" / f"{name}.log"

    def lock(self, name: str) -> FileLock:
        """A file lock among the processes that share this home. It is freed if its holder dies."""
        return FileLock(self.home / "locks" / f"{name}.lock")

    @property
    def mlflow_file(self) -> Path:
        return self.home / "mlflow.db"

    @property
    def mlflow_uri(self) -> str:
        return self.tracking_uri or f"sqlite:///{self.mlflow_file}"

    @property
    def owns_mlflow_store(self) -> bool:
        """Whether runs go to the home's own store. MLFLOW_TRACKING_URI may name that one too."""
        scheme, _, file = self.mlflow_uri.partition(":///")
        return scheme == "sqlite" and Path(file).resolve() == self.mlflow_file.resolve()

    @property
    def mlflow_artifacts(self) -> Path:
        return self.home / "mlflow-artifacts"

    @property
    def mlflow_destination(self) -> str:
        """A name for the MLflow store, without any password. Each job records it.

        The home's own store is called "home", so that the folder can be moved. If the job database
        is shared with other machines, that store's full URI is used instead.
        """
        if self.tracking_uri is None:
            return self.mlflow_uri if self.shares_database else "home"
        parts = urlsplit(self.tracking_uri)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")

    @property
    def remote_mlflow_ui(self) -> str | None:
        """The URL of the remote MLflow server, or None if runs are not sent to one."""
        destination = self.mlflow_destination
        return destination if destination.startswith(("http://", "https://")) else None
