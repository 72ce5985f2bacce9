"""Continuing our own processes when a signal such as SIGSTOP has stopped them.

Nothing else would notice: such a process neither works nor dies. Continuing it loses no work. Ray's
workers are left to their driver, which also sees those on other machines.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import psutil

_LOOK_EVERY_S = 5
_WORKER_TITLE = "ray::rolltune_"

logger = logging.getLogger(__name__)


@contextmanager
def continuing_stopped(roots: Callable[[], Iterable[int]]) -> Iterator[None]:
    """Watch the processes with these ids, and their descendants, for as long as the block runs."""
    ending = threading.Event()

    def watch() -> None:
        stopped: set[psutil.Process] = set()
        while not ending.wait(_LOOK_EVERY_S):
            before, stopped = stopped, _stopped(roots())
            for process in before & stopped:
                with suppress(psutil.Error):
                    _continue(process)

    (thread := threading.Thread(target=watch, name="stopped-processes", daemon=True)).start()
    try:
        yield
    finally:
        ending.set()
        thread.join()


def _stopped(roots: Iterable[int]) -> set[psutil.Process]:
    family, found = set(), set()
    for pid in roots:
        with suppress(psutil.Error):
            family |= {(root := psutil.Process(pid)), *root.children(recursive=True)}
    for process in family:
        with suppress(psutil.Error):
            # A process that a debugger holds has another status.
            if process.status() == psutil.STATUS_STOPPED:
                found.add(process)
    return found


def _continue(process: psutil.Process) -> None:
    if not " ".join(process.cmdline()).startswith(_WORKER_TITLE):
        # Once it goes on, it may end at any moment.
        name = f"{process.pid} ({process.name()})"
        process.resume()
        logger.warning("Process %s was stopped by a signal, and has been continued.", name)
