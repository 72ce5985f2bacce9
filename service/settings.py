"""Settings from the environment, and the layout of the home folder."""

from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from rolltune.roll.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROLLTUNE_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("rolltune"))
    database_url: str | None = None
    api_token: SecretStr | None = None
    tracking_uri: str | None = Field(default=None, validation_alias="MLFLOW_TRACKING_URI")

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    def make_home(self) -> None:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"ROLLTUNE_HOME: Cannot use {self.home}: {error.strerror}.") from error

    def job_folder(self, job_id: str) -> Path:
        return self.home / "jobs" / job_id

    def log(self, name: str) -> Path:
        return self.home / "logs" / f"{name}.log"

    def lock(self, name: str) -> FileLock:
        """A lock among the processes that share this home. A process that dies lets go of it."""
        return FileLock(self.home / "locks" / f"{name}.lock")

    def job_lock(self, job_id: str) -> FileLock:
        """Held by the process that runs the job."""
        return self.lock(f"job-{job_id}")

    @property
    def mlflow_uri(self) -> str:
        return self.tracking_uri or f"sqlite:///{self.home / 'mlflow.db'}"

    @property
    def mlflow_artifacts(self) -> Path:
        return self.home / "mlflow-artifacts"

    @property
    def mlflow_destination(self) -> str:
        """Names the MLflow store with no password, and the home's own wherever the home moves."""
        if self.tracking_uri is None:
            return "home"
        parts = urlsplit(self.tracking_uri)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")

    @property
    def remote_mlflow_ui(self) -> str | None:
        """The address of the MLflow server that runs are sent to, if they are."""
        destination = self.mlflow_destination
        return destination if destination.startswith(("http://", "https://")) else None
