"""A driver's side of a job, which runs in another process or thread."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any
from weakref import WeakValueDictionary

import ray

from rolltune.roll.data.columns.features import Features
from rolltune.tuners.executors.ray.lanes import Lanes
from rolltune.tuners.executors.ray.messages import Done, Hello, Logged, More, SendTable, Waiting
from rolltune.tuners.logs import Entry
from rolltune.tuners.worker.tasks import Outcome, Task


@dataclass
class _Table:
    reference: Any = None
    arriving: threading.Lock = field(default_factory=threading.Lock)


class Tables:
    """The tables in Ray's object store, by their hashes. Each stays while a job holds it."""

    def __init__(self) -> None:
        self._tables = WeakValueDictionary[str, _Table]()
        self._lock = threading.Lock()

    def hold(self, key: str, fetch: Callable[[], Features]) -> _Table:
        """Of jobs that come together, one fetches the table. If that fails, the next one does."""
        with self._lock:
            table = self._tables.setdefault(key, _Table())
        with table.arriving:
            if table.reference is None:
                table.reference = ray.put(fetch())
        return table


class RemoteJob:
    """A `TaskSource` behind a connection. Threads do the I/O, so a busy job blocks no other job."""

    problem: Any
    weight: float

    def __init__(self, connection: Connection, lanes: Lanes, tables: Tables) -> None:
        self.is_over = False
        self._connection, self._lanes = connection, lanes
        # That of its queue, once it has joined one.
        self._wakeup = threading.Event()
        self._tasks: deque[Task] = deque()
        self._outbox: SimpleQueue[SendTable | More | Done | Logged | Waiting | None] = SimpleQueue()
        self._asked_for = 0
        threading.Thread(target=self._listen, args=(tables,), daemon=True).start()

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

    def _listen(self, tables: Tables) -> None:
        (speaker := threading.Thread(target=self._speak, daemon=True)).start()
        try:
            with suppress(EOFError, OSError):
                self._join(self._connection.recv(), tables)
                while True:
                    self._tasks += self._connection.recv()
                    self._wakeup.set()
        finally:
            self.is_over = True
            self._wakeup.set()
            self._outbox.put(None)
            speaker.join()
            self._connection.close()

    def _join(self, hello: Hello, tables: Tables) -> None:
        self._table = tables.hold(hello.parcel.table, self._fetch_table)
        self.problem, self.weight = ray.put((hello.parcel, self._table.reference)), hello.weight
        self._wakeup = self._lanes.add(self, hello).wakeup

    def _fetch_table(self) -> Features:
        self._outbox.put(SendTable())
        return self._connection.recv()

    def _speak(self) -> None:
        with suppress(OSError):
            while message := self._outbox.get():
                self._connection.send(message)
