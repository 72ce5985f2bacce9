"""How a running MLflow UI publishes its address to other commands that use the same home."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from rolltune.service.settings import Settings


@contextmanager
def announcing(settings: Settings, address: str) -> Iterator[None]:
    """Publish the UI's address within this block, unless another UI has published its own.

    The address counts only while its lock is held, so a dead UI's address is never used.
    """
    lock, file = _lock_and_file(settings)
    with ExitStack() as stack:
        with suppress(Timeout):
            stack.enter_context(lock.acquire(timeout=0.5))
            file.write_text(address)
        yield


def announced_address(settings: Settings) -> str | None:
    lock, file = _lock_and_file(settings)
    try:
        with lock.acquire(blocking=False):
            file.unlink(missing_ok=True)
    except Timeout:
        with suppress(FileNotFoundError):
            return file.read_text() or None
    return None


def _lock_and_file(settings: Settings) -> tuple[FileLock, Path]:
    lock = settings.lock(f"ui-{sha256(settings.mlflow_destination.encode()).hexdigest()[:12]}")
    return lock, Path(lock.lock_file).with_suffix(".address")
