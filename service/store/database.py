"""Opening the job database, and bringing it up to date."""

from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Select,
    create_engine,
    event,
    func,
    make_url,
    select,
)
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, InterfaceError, OperationalError, SQLAlchemyError
from sqlalchemy.orm import Session, sessionmaker

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.service.settings import Settings
from rolltune.service.store.errors import DiskFull, StoreUnavailable, place_of
from rolltune.service.store.schema import now

Database = sessionmaker[Session]

_MIGRATION_LOCK = 0x726F6C6C
# These timeouts detect a vanished server.
_POSTGRESQL = {"connect_timeout": "5", "tcp_user_timeout": "15000"}


def open_database(settings: Settings) -> Database:
    settings.make_home()
    try:
        database = connect(settings)
        with settings.lock("migration"):
            _migrate(engine_of(database))
    except SQLAlchemyError as error:
        cause = getattr(error, "orig", error)
        raise RolltuneError(f"Cannot open the job database: {cause}") from error
    return database


def connect(settings: Settings) -> Database:
    """Connect without migrating, for a process whose parent has already opened the database."""
    url = _url(settings)
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, max_overflow=-1)
        event.listen(engine, "connect", _configure_sqlite)
    else:
        # Behind a transaction pooler, no prepared statement or setting outlasts its transaction.
        pool = {"pool_pre_ping": True, "pool_size": 10, "max_overflow": 10}
        engine = create_engine(url, connect_args={"prepare_threshold": None}, **pool)
        event.listen(engine, "begin", _limit_idling)
    event.listen(engine, "handle_error", _translate_error, retval=True)
    return sessionmaker(engine, expire_on_commit=False)


def engine_of(database: Database) -> Engine:
    return database.kw["bind"]


def database_time(session: Session) -> datetime:
    """The time by the database's clock. Leases use it, since replicas' clocks may differ."""
    is_local = session.get_bind().dialect.name == "sqlite"
    return now() if is_local else session.execute(select(func.now())).scalar_one()


def newest_first(query: Select, serial: Any, limit: int, before: int | None) -> Select:
    """One page of the query's rows, from below the serial number `before`."""
    query = query if before is None else query.where(serial < before)
    return query.order_by(serial.desc()).limit(limit)


def having(table: Any, **values: str | None) -> list[ColumnElement[bool]]:
    """Conditions on a table's columns, for those values that are not None."""
    return [getattr(table, name) == value for name, value in values.items() if value is not None]


def shrink(database: Database) -> None:
    """Return deleted rows' space to the disk, on SQLite. PostgreSQL reuses that space by itself."""
    if (engine := engine_of(database)).dialect.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.home / "jobs.db"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg", query=_POSTGRESQL | dict(url.query))
    if url and url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise InputError(
        "ROLLTUNE_DATABASE_URL: Give postgresql://USER:PASSWORD@HOST/NAME, or sqlite:///FILE."
    )


def _configure_sqlite(connection: Any, _record: Any) -> None:
    connection.execute("PRAGMA busy_timeout = 30000")
    if connection.execute("PRAGMA page_count").fetchone() == (0,):
        connection.execute("PRAGMA auto_vacuum = FULL")
    for pragma in ("journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _limit_idling(connection: Connection) -> None:
    """Have the server end this transaction, and free its locks, if the client vanishes."""
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 60000")


def _translate_error(context: ExceptionContext) -> Exception | None:
    is_operational = isinstance(context.sqlalchemy_exception, OperationalError | InterfaceError)
    if context.is_pre_ping or not (is_operational or context.is_disconnect):
        return None
    error = context.original_exception
    cause = str(error).strip().partition("\n")[0]
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", "")
    if code == "53100":
        return DiskFull(cause, "PostgreSQL")
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        assert context.engine is not None
        place = place_of(Path(context.engine.url.database or ""))
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return DiskFull(cause, place)
        return StoreUnavailable(f"{place}: The job database cannot be written ({cause}).")
    return StoreUnavailable(f"The job database does not answer: {cause}")


def _migrate(engine: Engine) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    scripts = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver opens no transaction for DDL, so a crash could leave half a migration.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise RolltuneError(
                f"The job database was written by a newer rolltune ({error}). Upgrade rolltune."
            ) from error
