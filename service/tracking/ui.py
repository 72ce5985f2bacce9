"""The MLflow UI's process. The UI has no login, so it never listens beyond this machine."""

import os
import signal
import sys
from contextlib import nullcontext

from rolltune.roll.errors import RolltuneError
from rolltune.service.network import LOOPBACK, http_url
from rolltune.service.settings import Settings
from rolltune.service.tracking.own_ui import announcing
from rolltune.tuners.child_process import end_with_parent


def main(place: str) -> None:
    end_with_parent()
    settings = Settings()
    has_port = place.isdecimal()
    with announcing(settings, http_url(LOOPBACK, int(place))) if has_port else nullcontext():
        _serve(settings, {"port": place} if has_port else {"uvicorn-opts": f"--uds {place}"})


def _serve(settings: Settings, place: dict[str, str]) -> None:
    from mlflow.cli import cli

    from rolltune.service.tracking.mlflow_store import open_mlflow

    try:
        open_mlflow(settings)
    except RolltuneError as error:
        sys.exit(str(error))
    options = {
        "backend-store-uri": settings.mlflow_uri,
        "artifacts-destination": settings.mlflow_artifacts.as_uri(),
        "app-name": "rolltune",
        "host": LOOPBACK,
        "workers": "1",
        **place,
    }
    try:
        cli(["server", *(f"--{name}={value}" for name, value in options.items())])
    finally:
        # MLflow serves from a subprocess, so stop the whole process group.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(sys.argv[1])
