"""All the stores of one job database, opened together."""

import sqlite3
from contextlib import suppress
from hashlib import sha256

from sqlalchemy import event

from rolltune.service.settings import Settings
from rolltune.service.store.database import Database, connect, engine_of, open_database
from rolltune.service.store.datasets import DatasetStore
from rolltune.service.store.files import Files, SharedFiles
from rolltune.service.store.job_logs import JobLogs
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.leases import Leases
from rolltune.service.store.locks import AdvisoryLocks, FileLocks, Locks
from rolltune.service.store.logins import LoginStore
from rolltune.service.store.mirroring import MirrorRecord
from rolltune.service.store.parsed_tables import ParsedTables
from rolltune.service.store.relocation import relocate_artifacts
from rolltune.service.store.search import Search
from rolltune.service.store.studies import StudyStore
from rolltune.service.store.sweeps import SweepStore
from rolltune.service.store.tokens import TokenStore


class Stores:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings = settings
        self._engine = engine = engine_of(database)
        self.locks: Locks = FileLocks(settings)
        self.files = Files(settings.home)
        if settings.shares_database:
            cache = sha256(str(engine.url).encode()).hexdigest()[:12]
            self.files = SharedFiles(settings.home / "cache" / cache, database)
            self.locks = AdvisoryLocks(engine)
        parsed = ParsedTables(settings.home / "cache" / "tables", self.files)
        self.datasets = DatasetStore(database, self.files, parsed)
        self.jobs = JobStore(database, self.files)
        self.logs = JobLogs(database)
        self.sweeps = SweepStore(database, self.files)
        self.leases = Leases(database, self.files)
        self.mirroring = MirrorRecord(database, self.files, settings.mlflow_destination)
        self.studies = StudyStore(database)
        self.search = Search(database)
        self.tokens, self.logins = TokenStore(database), LoginStore(database)

    def needs_token(self, *, afresh: bool = False) -> bool:
        """Whether requests need a token: as last seen, or else `afresh` from the database."""
        if afresh and self.settings.token is None:
            self.tokens.refresh()
        return self.settings.token is not None or self.tokens.are_in_use

    def keep_no_connections(self) -> None:
        """Close each connection to a shared database after its use, which leaves it for others."""
        if self.settings.shares_database:
            event.listen(self._engine, "checkin", lambda _connection, entry: entry.close())


def open_stores(settings: Settings) -> Stores:
    stores, file = Stores(settings, open_database(settings)), settings.mlflow_file
    # No job fails for MLflow's sake. The mirror tries this again, and reports what goes wrong.
    with suppress(sqlite3.Error):
        relocate_artifacts(
            settings, lambda old: stores.mirroring.follow_store(old / file.name, file)
        )
    return stores


def connect_stores(settings: Settings) -> Stores:
    """Connect without migrating, for a process whose parent has already opened the stores."""
    return Stores(settings, connect(settings))
