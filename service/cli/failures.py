"""How a command's failure is told to the user."""

import io
import os
import sys
import tempfile
from typing import Any

from rolltune.roll.errors import InputError, RolltuneError


class _Output(io.FileIO):
    """Standard output, which names itself in an error. It may be a file on a full disk."""

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except BrokenPipeError:
            raise
        except OSError as error:
            # Python would fail again at exit, on what is left in the buffer.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            raise RolltuneError(f"Cannot write to standard output: {error.strerror}.") from error


def name_failures_of_output() -> None:
    plain = sys.__stdout__
    if plain is sys.stdout and plain is not None and not plain.isatty():
        buffer = io.BufferedWriter(_Output(plain.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, plain.encoding, plain.errors, line_buffering=True)


def report_failure(error: Exception) -> int:
    """Print one line on the error, and return the exit status."""
    if isinstance(error, OSError):
        from rolltune.service.store.errors import NO_ROOM, explained

        # A failed write names no file. Those to the home and to --out are named at the source.
        if error.filename is None and error.errno in NO_ROOM:
            error.filename = tempfile.gettempdir()
        error = explained(error)
    print(f"Error: {error}", file=sys.stderr)
    return 2 if isinstance(error, InputError) else 1
