"""Named locks among the processes that use one job database. A dead process loses its locks."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol

from filelock import BaseFileLock, Timeout
from sqlalchemy import Connection, Engine, func, select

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
    """PostgreSQL's advisory locks, which last as long as one connection."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._connection: Connection | None = None

    def take(self, name: str) -> bool:
        return self._ask(func.pg_try_advisory_lock(_number(name)))

    def release(self, name: str) -> None:
        self._ask(func.pg_advisory_unlock(_number(name)))

    def confirm(self) -> None:
        self._ask(1)

    def release_all(self) -> None:
        if self._connection is not None:
            with suppress(StoreUnavailable):
                self._connection.invalidate()
                self._connection.close()
        self._connection = None

    def _ask(self, question: Any) -> Any:
        self._connection = self._connection or self._engine.connect()
        if self._connection.invalidated:
            raise StoreUnavailable("The connection that held the locks is lost.")
        return self._connection.scalar(select(question))


def _number(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
