"""The version of an MLflow store's schema. The home's own store is upgraded, and no other."""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import mlflow
import mlflow.db
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, NullPool, create_engine, make_url

from rolltune.roll.errors import RolltuneError


def is_outdated(uri: str, name: str) -> bool:
    """Whether an older MLflow wrote this database. Raises if a newer one did."""
    url = make_url(uri)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        return False
    with create_engine(url, poolclass=NullPool).connect() as connection:
        found = MigrationContext.configure(connection).get_current_revision()
    scripts = ScriptDirectory(str(files("mlflow.store.db_migrations")))
    if found is None or found in scripts.get_heads():
        return False
    if found not in {script.revision for script in scripts.walk_revisions()}:
        raise RolltuneError(
            f"The MLflow store {name} was written by a newer MLflow than {mlflow.__version__}. "
            "Upgrade rolltune, which brings its MLflow."
        )
    return True


def upgrade(file: Path, copy: Path) -> None:
    """Upgrade a copy of a SQLite store, and then write that back in one transaction.

    MLflow's migrations are not atomic: a store whose upgrade was cut short never opens again.
    """
    with closing(sqlite3.connect(file, timeout=5)) as store:
        # This lock lasts until the connection closes, so no write can come between the two copies.
        store.execute("PRAGMA locking_mode = EXCLUSIVE")
        try:
            store.executescript("BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            raise RolltuneError(
                f"The MLflow store {file} needs an upgrade, but another program has it open. "
                "Stop that program."
            ) from error
        with closing(sqlite3.connect(copy)) as upgraded:
            store.backup(upgraded)
        url = URL.create("sqlite", database=str(copy))
        mlflow.db.upgrade.main([str(url)], standalone_mode=False)
        with closing(sqlite3.connect(copy)) as upgraded:
            upgraded.backup(store)
