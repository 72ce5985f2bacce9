"""What rolltune's own processes log to standard error, as ROLLTUNE_LOG_LEVEL asks."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from rolltune.roll.errors import InputError, suggest

# A logger's name, a level, and a message with any traceback.
Entry = tuple[str, int, str]

_LEVELS = ("debug", "info", "warning", "error")
_IN_DETAIL = logging.Formatter("%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s")


class _StandardError(logging.StreamHandler):
    def emit(self, record: logging.LogRecord) -> None:
        # A progress bar replaces the stream while it shows.
        self.stream = sys.stderr
        super().emit(record)


class _Keeper(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.entries.append((record.name, record.levelno, self.format(record)))


class _Copier(logging.Handler):
    def __init__(self, write: Callable[[str], None]) -> None:
        super().__init__(logging.INFO)
        self._write = write

    def emit(self, record: logging.LogRecord) -> None:
        self._write(self.format(record))


def printable(text: str) -> str:
    """Escape unprintable characters, so that untrusted text cannot control the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def log_level() -> str:
    given = os.environ.get("ROLLTUNE_LOG_LEVEL") or "warning"
    if (level := given.strip().lower()) not in _LEVELS:
        raise InputError(f"ROLLTUNE_LOG_LEVEL: {given!r} is no level. {suggest(level, _LEVELS)}")
    return level


def configure_logging() -> None:
    """Call this first in each process. Expected failures log their tracebacks at `debug`."""
    level, handler = log_level(), _StandardError()
    handler.setLevel(level.upper())
    if level == "debug":
        handler.setFormatter(_IN_DETAIL)
    # A child process runs its module under the name `__main__`.
    for logger in map(logging.getLogger, ("rolltune", "__main__")):
        logger.setLevel(level.upper())
        logger.handlers = [handler]


@contextmanager
def kept_log() -> Iterator[list[Entry]]:
    """Keep all that rolltune logs in the block, for another process to pass to `log_entries`."""
    with _also_handled_by(keeper := _Keeper()):
        yield keeper.entries


def copied_log(write: Callable[[str], None]) -> AbstractContextManager[None]:
    """Give `write` what rolltune logs in the block at `info` and above, whatever the level."""
    return _also_handled_by(_Copier(write))


@contextmanager
def _also_handled_by(handler: logging.Handler) -> Iterator[None]:
    logger = logging.getLogger("rolltune")
    level = logger.level
    logger.setLevel(logging.DEBUG)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def log_entries(entries: Iterable[Entry]) -> None:
    for name, level, message in entries:
        logging.getLogger(name).log(level, "%s", message)
