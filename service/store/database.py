"""Opening the job database, and bringing it up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session, sessionmaker

from rolltune.roll.errors import RolltuneError
from rolltune.service.settings import Settings

Database = sessionmaker[Session]


def open_database(settings: Settings) -> Database:
    settings.make_home()
    url = settings.database_url or URL.create("sqlite", database=str(settings.home / "jobs.db"))
    try:
        engine = create_engine(url)
        if engine.dialect.name == "sqlite":
            event.listen(engine, "connect", _configure_sqlite)
        with settings.lock("migration"):
            _migrate(engine)
    except CommandError as error:
        raise RolltuneError(
            f"The job database was written by a newer rolltune ({error}). Upgrade rolltune."
        ) from error
    except (SQLAlchemyError, ImportError) as error:
        cause = getattr(error, "orig", error)
        raise RolltuneError(f"Cannot open the job database: {cause}") from error
    return sessionmaker(engine, expire_on_commit=False)


def _configure_sqlite(connection: Any, _record: Any) -> None:
    for pragma in ("busy_timeout = 30000", "journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _migrate(engine: Engine) -> None:
    config = Config()
    scripts = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver opens no transaction for DDL, so a crash could leave half a migration.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
