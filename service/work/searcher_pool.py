"""The processes that run studies' searchers, and whose turn it is. A wait holds no thread."""

import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import anyio

from rolltune.service.settings import Settings
from rolltune.service.work.forks import MOST_AT_ONCE, Died, Resident
from rolltune.service.work.studies import SEARCHERS_KEPT, StudySearches, open_searches

# Slow asks get about half of the cores. These further processes are always left to quick ones.
_FOR_SLOW_ASKS, _FOR_QUICK_ASKS = MOST_AT_ONCE // 2 + 1, 2
# An ask counts as slow if it wants more trials than this, or its study's last ask took longer.
_QUICK_COUNT, _QUICK_S = 16, 1.0
# A searcher stops proposing by itself long before this.
_LONGEST_ASK_S = 300


@dataclass(frozen=True)
class _Process:
    resident: Resident[StudySearches]
    lock: anyio.Lock = field(default_factory=anyio.Lock)


class SearcherPool:
    """Runs each study's asks one at a time, in the process that already holds its searcher.

    A process is started when it is first needed.
    """

    def __init__(self, settings: Settings) -> None:
        self._processes = [
            _Process(Resident("rolltune-study", settings, open_searches))
            for _ in range(_FOR_SLOW_ASKS + _FOR_QUICK_ASKS)
        ]
        self._slots = anyio.Semaphore(len(self._processes))
        self._slow_slots = anyio.Semaphore(_FOR_SLOW_ASKS)
        self._turns: WeakValueDictionary[str, anyio.Lock] = WeakValueDictionary()
        # For each study, the process that ran its last ask, and the seconds that took.
        self._last_asks: OrderedDict[str, tuple[_Process, float]] = OrderedDict()

    async def ask(self, study_id: str, count: int, key: str | None) -> range:
        async with self._turns.setdefault(study_id, anyio.Lock()):
            home, last_s = self._last_asks.get(study_id, (None, 0))
            is_slow = count > _QUICK_COUNT or last_s > _QUICK_S
            # Quick and slow studies settle at opposite ends of the pool.
            others = self._processes if is_slow else self._processes[::-1]
            lane = self._slow_slots if is_slow else nullcontext()
            async with lane, self._free(home, others) as process:
                started = time.monotonic()
                try:
                    ask = StudySearches.ask, study_id, count, key
                    return await process.resident.call(*ask, timeout_s=_LONGEST_ASK_S)
                finally:
                    self._note(study_id, process, time.monotonic() - started)

    async def forget(self, study_id: str) -> None:
        """Free a deleted study's searcher. In a busy process, newer searchers will displace it."""
        home, _ = self._last_asks.pop(study_id, (None, 0))
        if home and not home.lock.locked():
            async with self._free(home, self._processes) as process:
                with suppress(Died):
                    await process.resident.call(StudySearches.forget, study_id, timeout_s=5)

    def close(self) -> None:
        for process in self._processes:
            process.resident.stop()

    @asynccontextmanager
    async def _free(self, home: _Process | None, others: list[_Process]) -> AsyncIterator[_Process]:
        """`home` if it is free soon, or else the first free other, which rebuilds the searcher."""
        async with self._slots:
            process = None
            if home:
                with anyio.move_on_after(_QUICK_S):
                    await home.lock.acquire()
                    process = home
            if process is None:
                process = next(p for p in others if not p.lock.locked())
                process.lock.acquire_nowait()
            try:
                yield process
            finally:
                process.lock.release()

    def _note(self, study_id: str, process: _Process, seconds: float) -> None:
        self._last_asks[study_id] = process, seconds
        self._last_asks.move_to_end(study_id)
        if len(self._last_asks) > SEARCHERS_KEPT * len(self._processes):
            self._last_asks.popitem(last=False)
