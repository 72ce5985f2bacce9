"""A pool: the Ray driver whose workers, all of one size, serve jobs in fair shares.

Workers take longer to start than a small job takes to run, so jobs share them.
"""

import gc
import sys
import threading
from collections import deque
from contextlib import suppress
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import ray

from rolltune.tuners.child_process import end_with_parent
from rolltune.tuners.executors.ray.cluster import ENDPOINT
from rolltune.tuners.executors.ray.driver import connected, run_queue
from rolltune.tuners.executors.ray.fair_queue import FairQueue
from rolltune.tuners.executors.ray.messages import Done, Hello, Logged, More, Waiting
from rolltune.tuners.logs import Entry
from rolltune.tuners.spec import Resources
from rolltune.tuners.worker.tasks import Outcome, Task


class RemoteJob:
    """A `TaskSource` in another process. Threads do the I/O, so a busy job blocks no other job."""

    problem: Any
    weight: float

    def __init__(self, connection: Connection, queue: FairQueue) -> None:
        self.is_over = False
        self._connection, self._queue = connection, queue
        self._tasks: deque[Task] = deque()
        self._outbox: SimpleQueue[More | Done | Logged | Waiting | None] = SimpleQueue()
        self._asked_for = 0
        threading.Thread(target=self._listen, daemon=True).start()

    def take(self, count: int) -> list[Task]:
        if count > self._asked_for:
            self._outbox.put(More(count - self._asked_for))
            self._asked_for = count
        tasks = [self._tasks.popleft() for _ in range(min(count, len(self._tasks)))]
        self._asked_for -= len(tasks)
        return tasks

    def record(self, task: Task, outcome: Outcome) -> None:
        self._outbox.put(Done(task, outcome))

    def log(self, entries: list[Entry]) -> None:
        self._outbox.put(Logged(entries))

    def explain_wait(self, waiting: Waiting) -> None:
        self._outbox.put(waiting)

    def _listen(self) -> None:
        (speaker := threading.Thread(target=self._speak, daemon=True)).start()
        try:
            with suppress(EOFError, OSError):
                self._join(self._connection.recv())
                while True:
                    self._tasks += self._connection.recv()
                    self._queue.wakeup.set()
        finally:
            self.is_over = True
            self._queue.wakeup.set()
            self._outbox.put(None)
            speaker.join()
            self._connection.close()

    def _join(self, hello: Hello) -> None:
        self.problem, self.weight = ray.put(hello.problem), hello.weight
        self._queue.add(self, hello.time_limit)

    def _speak(self) -> None:
        with suppress(OSError):
            while message := self._outbox.get():
                self._connection.send(message)


def main(socket: Path, resources: Resources, warm: int) -> None:
    """Serve the jobs that connect to `socket`.

    The endpoint arrives later, on standard input, so that the imports overlap with Ray's start.
    """
    endpoint = ENDPOINT.validate_json(end_with_parent().get())
    queue = FairQueue(is_endless=True)

    def accept(listener: Listener) -> None:
        while True:
            RemoteJob(listener.accept(), queue)

    with connected(endpoint):
        # Garbage is collected after each job, and that then skips what the imports created.
        gc.freeze()
        socket.unlink(missing_ok=True)
        listener = Listener(str(socket), backlog=64)
        threading.Thread(target=accept, args=(listener,), daemon=True).start()
        run_queue(queue, resources, warm)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Resources.model_validate_json(sys.argv[2]), int(sys.argv[3]))
