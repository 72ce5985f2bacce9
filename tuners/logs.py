"""What rolltune's own processes log to standard error, as ROLLTUNE_LOG_LEVEL asks."""

import logging
import os
import sys

from rolltune.roll.errors import InputError, suggest

_LEVELS = ("debug", "info", "warning", "error")
_IN_DETAIL = logging.Formatter("%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s")


class _StandardError(logging.StreamHandler):
    def emit(self, record: logging.LogRecord) -> None:
        # A progress bar replaces the stream while it shows.
        self.stream = sys.stderr
        super().emit(record)


def log_level() -> str:
    given = os.environ.get("ROLLTUNE_LOG_LEVEL") or "warning"
    if (level := given.strip().lower()) not in _LEVELS:
        raise InputError(f"ROLLTUNE_LOG_LEVEL: {given!r} is no level. {suggest(level, _LEVELS)}")
    return level


def configure_logging() -> None:
    """Call this first in each process. Expected failures log their tracebacks at `debug`."""
    level, handler = log_level(), _StandardError()
    if level == "debug":
        handler.setFormatter(_IN_DETAIL)
    # A child process runs its module under the name `__main__`.
    for logger in map(logging.getLogger, ("rolltune", "__main__")):
        logger.setLevel(level.upper())
        logger.handlers = [handler]
