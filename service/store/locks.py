"""Named locks among the processes that use one job database. A dead process loses its locks."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from filelock import BaseFileLock, Timeout
from sqlalchemy import Connection, CursorResult, Engine

from rolltune.service.settings import Settings
from rolltune.service.store.errors import StoreUnavailable


class Locks(Protocol):
    def take(self, name: str) -> bool:
        """Try to take the lock without waiting. Returns False if someone else holds it."""

    def release(self, name: str) -> None: ...

    def confirm(self) -> None:
        """Raise `StoreUnavailable` if the locks that were taken are lost."""

    def release_all(self) -> None: ...


class FileLocks:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._held: dict[str, BaseFileLock] = {}

    def take(self, name: str) -> bool:
        lock = self._settings.lock(name)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
        self._held[name] = lock
        return True

    def release(self, name: str) -> None:
        lock = self._held.pop(name)
        Path(lock.lock_file).unlink(missing_ok=True)
        lock.release()

    def confirm(self) -> None:
        """Do nothing: file locks last as long as the process."""

    def release_all(self) -> None:
        for name in list(self._held):
            self.release(name)


class AdvisoryLocks:
    """PostgreSQL's advisory locks, which last as long as one connection.

    A transaction stays open while any is held. Otherwise a transaction pooler would lend the
    server's connection, with its locks, to other clients.
    """

    def __init__(self, engine: Engine) -> None:
        # At this level, an open transaction keeps no old rows from being vacuumed.
        self._engine = engine.execution_options(isolation_level="READ COMMITTED")
        self._connection: Connection | None = None
        self._held = 0

    def take(self, name: str) -> bool:
        if self._connection is None:
            self._connection = self._engine.connect()
            # The engine's pool would end the transaction of a connection that was never closed.
            self._connection.detach()
        if self._held == 0:
            self._ask("SET LOCAL idle_in_transaction_session_timeout = 0")
        is_taken = self._ask(f"SELECT pg_try_advisory_lock({_number(name)})").scalar_one()
        self._count(is_taken)
        return is_taken

    def release(self, name: str) -> None:
        self._count(-self._ask(f"SELECT pg_advisory_unlock({_number(name)})").scalar_one())

    def confirm(self) -> None:
        if self._held:
            self._ask("SELECT 1")

    def release_all(self) -> None:
        if self._connection is not None:
            # Closed within the transaction, it makes a pooler close the server's connection too.
            with suppress(StoreUnavailable):
                self._connection.invalidate()
                self._connection.close()
        self._connection, self._held = None, 0

    def _count(self, change: int) -> None:
        self._held += change
        if self._connection and not self._held:
            self._connection.rollback()

    def _ask(self, statement: str) -> CursorResult:
        if self._connection is None or self._connection.invalidated:
            raise StoreUnavailable("The connection that held the locks is lost.")
        return self._connection.exec_driver_sql(statement)


def _number(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
