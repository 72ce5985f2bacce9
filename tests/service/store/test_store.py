import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from rolltune.roll import RolltuneError
from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.schema import Base, DatasetRow, StudyRow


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
    open_database(Settings(home=home))
    with sqlite3.connect(home / "jobs.db") as connection:
        connection.executescript(
            "DROP TABLE held_out_scores;"
            "DROP TABLE study_trials; DROP TABLE studies; ALTER TABLE jobs DROP COLUMN best;"
            "UPDATE alembic_version SET version_num = '1';"
            "INSERT INTO datasets VALUES (1, 'abc', 'a.csv', 3, '[]', '2026-01-01 00:00:00')"
        )
    with open_database(Settings(home=home))() as session:
        assert session.get(DatasetRow, 1).name == "a.csv" and session.get(StudyRow, 1) is None
