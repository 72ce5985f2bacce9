"""Opening the MLflow store."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from sqlalchemy import Engine, event

from rolltune.service.settings import Settings

_FILE, _STAGE = "mlflow.db", ".mlflow-new"


def open_mlflow(settings: Settings) -> MlflowClient:
    # Two processes that created its tables at once would corrupt the store.
    with settings.lock("mlflow-store"):
        if settings.tracking_uri is None:
            _create_once(settings)
        return MlflowClient(settings.mlflow_uri)


def defer_syncs(settings: Settings) -> None:
    """Make this process's commits to the home's MLflow store skip fsync until `make_durable`.

    MLflow commits five times a run, and syncing each commit would take longer than all the rest.
    """
    home = settings.home.resolve()
    pragmas = {
        home / _STAGE / _FILE: ["synchronous = OFF"],
        home / _FILE: ["busy_timeout = 20000", "journal_mode = WAL", "synchronous = NORMAL"],
    }

    @event.listens_for(Engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        if isinstance(connection, sqlite3.Connection):
            _, _, file = connection.execute("PRAGMA database_list").fetchone()
            for pragma in pragmas.get(Path(file), ()):
                connection.execute(f"PRAGMA {pragma}")


def make_durable(settings: Settings) -> None:
    """Sync the home's MLflow store to disk, so that its writes survive a loss of power."""
    if settings.tracking_uri is None:
        with suppress(FileNotFoundError):
            _sync(settings.home / f"{_FILE}-wal")
        with closing(sqlite3.connect(settings.home / _FILE)) as connection:
            connection.execute("PRAGMA wal_checkpoint")


def _create_once(settings: Settings) -> None:
    """Create the home's MLflow store in a staging folder: a half-created one never opens."""
    database, stage = settings.home / _FILE, settings.home / _STAGE
    if database.exists():
        return
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    MlflowClient(f"sqlite:///{stage / _FILE}").search_experiments(max_results=1)
    _sync(stage / _FILE)
    (stage / _FILE).rename(database)
    shutil.rmtree(stage)


def _sync(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())
