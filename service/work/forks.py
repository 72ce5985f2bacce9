"""Running calls in separate processes, to keep their memory, crashes and GIL use out of the API.

Each process comes from a fork server that has done the imports, and ends when the API does.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Generic, TypeVar

import anyio

from rolltune.roll.errors import RolltuneError
from rolltune.service.settings import Settings
from rolltune.service.store.errors import explained
from rolltune.service.store.stores import connect_stores

Answer = TypeVar("Answer")

_CONTEXT = multiprocessing.get_context("forkserver")
_MOST_AT_ONCE = min(os.cpu_count() or 1, 8) + 1
# multiprocessing reaps every child whenever one starts, and that is not thread-safe.
_BOOKKEEPING = threading.Lock()

logger = logging.getLogger(__name__)


class Died(RolltuneError):
    pass


class Fork(Generic[Answer]):
    """Runs `function(stores, *arguments)`. `name` is the process's name in `top`."""

    def __init__(
        self, name: str, settings: Settings, function: Callable[..., Answer], *arguments: Any
    ) -> None:
        self._answers, theirs = _CONTEXT.Pipe()
        self._process = _CONTEXT.Process(
            target=_serve, args=(name, theirs, settings, function, arguments), daemon=True
        )
        with theirs, _BOOKKEEPING:
            self._process.start()

    @property
    def has_ended(self) -> bool:
        return self._answers.poll()

    def answer(self) -> Answer:
        """Wait for what the function returns, or raise what it raised."""
        try:
            value, error = self._answers.recv()
        except (EOFError, OSError):
            value, error = None, Died("Its process died. It may have run out of memory.")
        finally:
            self.stop()
        if error:
            raise error
        return value

    def stop(self) -> None:
        with _BOOKKEEPING:
            self._process.kill()
        self._answers.close()


class Forks:
    """Runs requests' work in forks, a few at a time. A request that waits holds no thread."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._limiter = settings, anyio.CapacityLimiter(_MOST_AT_ONCE)

    async def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        def call() -> Answer:
            return Fork("rolltune-table", self._settings, function, *arguments).answer()

        return await anyio.to_thread.run_sync(call, limiter=self._limiter)


def _serve(
    name: str, answers: Connection, settings: Settings, function: Callable, arguments: tuple
) -> None:
    # In its own process group, the fork gets no Ctrl-C, and its children can be killed with it.
    os.setpgid(0, 0)
    threading.Thread(target=_end_with_caller, args=(answers,), daemon=True).start()
    with suppress(OSError):
        Path("/proc/self/comm").write_text(name)
    answer: tuple[Any, Exception | None]
    try:
        answer = function(connect_stores(settings), *arguments), None
    except Exception as error:
        known = explained(error)
        if not isinstance(known, RolltuneError):
            logger.exception("%s failed.", function.__name__)
            known = RuntimeError(f"{type(error).__name__}: {error}")
        answer = None, known
    answers.send(answer)


def _end_with_caller(answers: Connection) -> None:
    # The caller sends nothing, so this returns only when its end is closed.
    with suppress(OSError):
        answers.poll(None)
    os.killpg(0, signal.SIGKILL)
