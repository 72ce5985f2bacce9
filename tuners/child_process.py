"""Child processes that never outlive their parent, however the parent ends.

Each child leads its own process group, so Ctrl-C reaches only the parent, which stops the children
in order. A child's standard input is a pipe from the parent, which closes even if the parent is
killed.
"""

import io
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Self

from rolltune.tuners.logs import log_level

_ORPHAN_GRACE_S = 10
_SHORTEST_LIFE_S = 10
# Like `python -m`, but with rare garbage collection, which otherwise slows big imports and exit.
_RUN_MODULE = (
    "import atexit, gc, runpy, sys; gc.set_threshold(100_000); atexit.register(gc.freeze); "
    "from rolltune.tuners.logs import configure_logging; configure_logging(); "
    "runpy.run_module(sys.argv.pop(1), run_name='__main__')"
)


class ChildProcess:
    """Runs a module as a script, with its output and what it logs appended to `log`."""

    def __init__(
        self,
        module: str,
        *arguments: str,
        log: Path,
        environment: Mapping[str, str] | None = None,
        grace_s: float = 3,
    ) -> None:
        # The child would only die of an unknown level.
        log_level()
        self.log = log
        self._grace_s = grace_s
        # -P: a file in the user's working folder must not shadow a library.
        self._command = [sys.executable, "-P", "-c", _RUN_MODULE, module, *arguments]
        self._environment = {**os.environ, **(environment or {})}
        self._start()

    def _start(self) -> None:
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as output:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=self._environment,
                bufsize=0,
                start_new_session=True,
            )
        self._started_at = time.monotonic()
        self._stopped = False

    def revive(self) -> None:
        """Restart the child if it has died, at most once in `_SHORTEST_LIFE_S` seconds."""
        if self.exit_status is not None:
            self.stop()
            if time.monotonic() - self._started_at > _SHORTEST_LIFE_S:
                self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def exit_status(self) -> int | None:
        """The child's exit status, or None while it runs."""
        return self._process.poll()

    def send(self, line: str) -> None:
        assert self._process.stdin is not None
        # A child that has died is noticed by its exit status.
        with suppress(BrokenPipeError):
            self._process.stdin.write(f"{line}\n".encode())

    def last_words(self) -> str:
        """The last line of the child's log."""
        with suppress(OSError, IndexError):
            return self.log.read_text(errors="replace").strip().splitlines()[-1]
        return "It wrote nothing."

    def stop(self) -> None:
        """Send SIGTERM, wait for the grace period, and then kill what is left of the group."""
        if self._stopped:
            return
        self._stopped = True
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(self._grace_s)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def end_with_parent() -> SimpleQueue[str]:
    """Make this child exit cleanly on SIGTERM, or when its parent is gone.

    Returns a queue of the lines that the parent sends.
    """
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    lines: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_watch_parent, args=(lines,), daemon=True).start()
    return lines


def _watch_parent(lines: SimpleQueue[str]) -> None:
    # Unbuffered, since Python aborts at exit if a thread holds a buffer's lock.
    for line in io.FileIO(0, closefd=False):
        lines.put(line.decode().strip())
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_ORPHAN_GRACE_S)
    os.killpg(os.getpid(), signal.SIGKILL)
