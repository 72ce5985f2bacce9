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
from rolltune.service.store.stores import Stores, connect_stores

Answer = TypeVar("Answer")
State = TypeVar("State")

_CONTEXT = multiprocessing.get_context("forkserver")
MOST_AT_ONCE = min(os.cpu_count() or 1, 8) + 1
# multiprocessing reaps every child whenever one starts, and that is not thread-safe.
_BOOKKEEPING = threading.Lock()

logger = logging.getLogger(__name__)


class Died(RolltuneError):
    def __init__(self, cause: str = "Its process died. It may have run out of memory.") -> None:
        super().__init__(cause)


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
            value, error = None, Died()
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
        self._settings, self._limiter = settings, anyio.CapacityLimiter(MOST_AT_ONCE)

    async def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        def call() -> Answer:
            return Fork("rolltune-table", self._settings, function, *arguments).answer()

        return await anyio.to_thread.run_sync(call, limiter=self._limiter)


class Resident(Generic[State]):
    """A fork that keeps the state `make(stores)` between calls. It takes one call at a time.

    It starts at the first call, and again if it has died.
    """

    def __init__(self, name: str, settings: Settings, make: Callable[[Stores], State]) -> None:
        self._name, self._settings, self._make = name, settings, make
        self._running: tuple[Fork[None], Connection] | None = None
        # A thread of its own, so that none is taken from other requests.
        self._limiter = anyio.CapacityLimiter(1)

    async def call(
        self, function: Callable[..., Answer], *arguments: Any, timeout_s: float
    ) -> Answer:
        """Run `function(state, *arguments)`. After `timeout_s`, the fork is killed."""
        value, error = await anyio.to_thread.run_sync(
            self._exchange, (function, arguments), timeout_s, limiter=self._limiter
        )
        if error:
            raise error
        return value

    def stop(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].stop()

    def _exchange(self, call: tuple, timeout_s: float) -> tuple[Any, Exception | None]:
        if self._running is None or self._running[0].has_ended:
            self.stop()
            ours, theirs = _CONTEXT.Pipe()
            with theirs:
                fork = Fork(self._name, self._settings, _take_calls, self._make, theirs)
            self._running = fork, ours
        calls, death = self._running[1], Died()
        with suppress(EOFError, OSError):
            calls.send(call)
            if calls.poll(timeout_s):
                return calls.recv()
            death = Died(f"Its process was stopped, as it gave no answer in {timeout_s:g} s.")
        self.stop()
        return None, death


def _take_calls(stores: Stores, make: Callable[[Stores], Any], calls: Connection) -> None:
    state = make(stores)
    with suppress(EOFError, OSError):
        while True:
            function, arguments = calls.recv()
            calls.send(_outcome(function, lambda: state, arguments))


def _serve(
    name: str, answers: Connection, settings: Settings, function: Callable, arguments: tuple
) -> None:
    # In its own process group, the fork gets no Ctrl-C, and its children can be killed with it.
    os.setpgid(0, 0)
    threading.Thread(target=_end_with_caller, args=(answers,), daemon=True).start()
    with suppress(OSError):
        Path("/proc/self/comm").write_text(name)
    answers.send(_outcome(function, lambda: connect_stores(settings), arguments))


def _outcome(
    function: Callable, first_argument: Callable[[], Any], others: tuple
) -> tuple[Any, Exception | None]:
    """What the function returns, or its error in a form that the caller can unpickle."""
    try:
        return function(first_argument(), *others), None
    except Exception as error:
        known = explained(error)
        if isinstance(known, RolltuneError):
            logger.debug("%s failed.", function.__name__, exc_info=True)
        else:
            logger.exception("%s failed.", function.__name__)
            known = RuntimeError(f"{type(error).__name__}: {error}")
        return None, known


def _end_with_caller(answers: Connection) -> None:
    # The caller sends nothing, so this returns only when its end is closed.
    with suppress(OSError):
        answers.poll(None)
    os.killpg(0, signal.SIGKILL)
