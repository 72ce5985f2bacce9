"""Opening the MLflow store."""

import shutil

from mlflow import MlflowClient

from rolltune.service.settings import Settings


def open_mlflow(settings: Settings) -> MlflowClient:
    # Two processes that create its tables at once would wreck them.
    with settings.lock("mlflow-store"):
        if settings.tracking_uri is None:
            _create_once(settings)
        return MlflowClient(settings.mlflow_uri)


def _create_once(settings: Settings) -> None:
    """Build the home's store aside, since one that was stopped half way never opens again."""
    database = settings.home / "mlflow.db"
    if database.exists():
        return
    stage = settings.home / ".mlflow-new"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    MlflowClient(f"sqlite:///{stage / database.name}").search_experiments(max_results=1)
    (stage / database.name).rename(database)
    shutil.rmtree(stage)
