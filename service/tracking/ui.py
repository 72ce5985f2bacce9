"""The process of the MLflow UI. It has no login, so it always stays on this machine."""

import os
import signal
import sys

from rolltune.service.settings import Settings
from rolltune.tuners.child_process import end_with_parent


def main(place: str) -> None:
    end_with_parent()
    from mlflow.cli import cli

    from rolltune.service.tracking.mlflow_store import open_mlflow

    settings = Settings()
    open_mlflow(settings)
    options = {
        "backend-store-uri": settings.mlflow_uri,
        "artifacts-destination": settings.mlflow_artifacts.as_uri(),
        "host": "127.0.0.1",
        "workers": "1",
    }
    options |= {"port": place} if place.isdecimal() else {"uvicorn-opts": f"--uds {place}"}
    try:
        cli(["server", *(f"--{name}={value}" for name, value in options.items())])
    finally:
        # MLflow serves from a process of its own, in this one's group.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(sys.argv[1])
