"""A pool's queues: one for its usual workers, and one for each share of a GPU that is in use."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from rolltune.tuners.executors.ray.fair_queue import FairQueue, TaskSource
from rolltune.tuners.executors.ray.messages import Hello
from rolltune.tuners.executors.ray.shares import Backlog
from rolltune.tuners.spec import Resources

_UNUSED_LIFE_S = 30
# No share is under 0.01, and a thread starts only when a lane does.
_MOST_LANES = 1000

# Runs a queue on workers of a size, with so many kept warm, and calls a function after each step.
RunQueue = Callable[[FairQueue, Resources, int, Callable[[], None]], None]


class Lanes:
    """Each lane has a driver loop of its own. A GPU lane's runs only while jobs have use for it.

    The lanes share the process, and so each table is sent and stored once.
    """

    def __init__(self, size: Resources, run_queue: RunQueue) -> None:
        self._size, self._run_queue = size, run_queue
        self._usual = FairQueue()
        self._queues = {size.gpus: self._usual}
        self._threads = ThreadPoolExecutor(_MOST_LANES, "rolltune-lane")
        self._lock = threading.Lock()
        self._fault: BaseException | None = None

    def run(self, warm: int = 0) -> None:
        """Serve the jobs until `close`. A fault in any lane ends them all, and is raised here."""
        try:
            self._run_queue(self._usual, self._size, warm, lambda: None)
        finally:
            self.close()
            self._threads.shutdown()
        if self._fault:
            raise self._fault

    def add(self, job: TaskSource, hello: Hello) -> FairQueue:
        with self._lock:
            if (queue := self._queues.get(hello.gpus)) is None:
                queue = self._usual if self._usual.is_finished else self._started(hello.gpus)
            queue.add(job, hello.time_limit, hello.claimant, hello.owner)
            return queue

    def set_backlog(self, backlog: Backlog) -> None:
        with self._lock:
            for queue in self._queues.values():
                queue.backlog = backlog

    def close(self) -> None:
        with self._lock:
            for queue in self._queues.values():
                queue.close()

    def _started(self, gpus: float) -> FairQueue:
        queue = self._queues[gpus] = FairQueue()
        queue.backlog, used_at = self._usual.backlog, time.monotonic()

        def end_if_unused() -> None:
            nonlocal used_at
            with self._lock:
                if not queue.is_empty:
                    used_at = time.monotonic()
                elif time.monotonic() - used_at > _UNUSED_LIFE_S:
                    self._queues.pop(gpus).close()

        size = Resources(cpus=self._size.cpus, gpus=gpus)
        lane = self._threads.submit(self._run_queue, queue, size, 0, end_if_unused)
        lane.add_done_callback(self._note_end)
        return queue

    def _note_end(self, lane: Future[None]) -> None:
        if error := lane.exception():
            self._fault = error
            self._usual.close()
