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
    # Two processes that create its tables at once would wreck them.
    with settings.lock("mlflow-store"):
        if settings.tracking_uri is None:
            _create_once(settings)
        return MlflowClient(settings.mlflow_uri)


def defer_syncs(settings: Settings) -> None:
    """Have this process wait for the disk only in `make_durable`, if the store is the home's own.

    MLflow commits five times a run, and the waits would take longer than all the rest.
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
    """What has been written to the home's store then survives a loss of power."""
    if settings.tracking_uri is None:
        with suppress(FileNotFoundError):
            _sync(settings.home / f"{_FILE}-wal")
        with closing(sqlite3.connect(settings.home / _FILE)) as connection:
            connection.execute("PRAGMA wal_checkpoint")


def _create_once(settings: Settings) -> None:
    """Build the home's store aside, since one that was stopped half way never opens again."""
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
