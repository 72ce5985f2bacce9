"""MLflow runs in child processes, so that its imports, hangs and crashes touch no job."""

from pathlib import Path
from typing import Literal

from rolltune.service.settings import Settings
from rolltune.tuners.child_process import ChildProcess

_ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    # With its job workers, MLflow's server takes 16 processes and over 3 GB.
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    # The mirror retries by itself. The client's retries would take minutes, and may double a run.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    # Otherwise a logged model includes the files of any uv project in the working folder.
    "MLFLOW_UV_AUTO_DETECT": "false",
}


def start_mirror(settings: Settings, role: Literal["server", "command"]) -> ChildProcess:
    return _start("rolltune.service.tracking.mirror", role, settings.log("mirror"))


def start_ui(settings: Settings, place: int | Path) -> ChildProcess:
    """Start the MLflow UI. `place` is a loopback port, or the path of a Unix socket."""
    return _start("rolltune.service.tracking.ui", str(place), settings.log("mlflow-ui"))


def _start(module: str, argument: str, log: Path) -> ChildProcess:
    return ChildProcess(module, argument, log=log, environment=_ENVIRONMENT)
