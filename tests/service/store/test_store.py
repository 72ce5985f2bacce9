import json
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from rolltune.roll import RolltuneError
from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.schema import Base, DatasetRow, StudyRow
from support.databases import create_at_revision


def test_the_migrations_build_the_tables_that_the_code_uses(home):
    with open_database(Settings(home=home))() as session:
        assert (
            compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []
        )


def test_a_database_of_a_newer_version_is_refused(home):
    open_database(Settings(home=home))
    with sqlite3.connect(home / "jobs.db") as connection:
        connection.execute("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(RolltuneError, match="newer rolltune"):
        open_database(Settings(home=home))


def test_no_mlflow_password_is_stored():
    settings = Settings(MLFLOW_TRACKING_URI="postgresql://me:secret@db:5432/mlflow?password=secret")
    assert settings.mlflow_destination == "postgresql://db:5432/mlflow"


def test_a_database_of_the_first_revision_keeps_its_rows(home):
    names = [f"{n:>100}" for n in range(1500)]
    create_at_revision(home, "1")
    with sqlite3.connect(home / "jobs.db") as connection:
        connection.executemany(
            "INSERT INTO datasets VALUES (?, ?, 'a.csv', 3, ?, '2026-01-01 00:00:00')",
            [(1, "narrow", '["x", "y"]'), (2, "wide", json.dumps(names))],
        )
    with open_database(Settings(home=home))() as session:
        narrow, wide = session.get(DatasetRow, 1), session.get(DatasetRow, 2)
        assert narrow.name == "a.csv" and session.get(StudyRow, 1) is None
        assert (narrow.columns, narrow.column_count) == (["x", "y"], 2)
        assert (wide.columns, wide.column_count) == (names[:1000], 1500)
