"""Fair-share scheduling of tasks among the jobs that use one driver's workers."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Protocol

from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.worker.tasks import Failure, Outcome, Task

_ATTEMPTS = 5
# Added to each running task's time, so that one that has only just begun counts too.
_LEAST_SECONDS = 0.1
# How long a worker is held for a job to answer a result with its next task. Otherwise a job with
# short rounds would lose its worker to another job's long pack after every round.
_ANSWER_S = 0.15


class TaskSource(Protocol):
    """A job, as the queue sees it. No call may block."""

    @property
    def problem(self) -> Any:
        """A reference to the job's `Problem` in Ray's object store."""

    @property
    def weight(self) -> float: ...

    @property
    def is_over(self) -> bool: ...

    def take(self, count: int) -> list[Task]:
        """Hand over up to `count` tasks."""

    def record(self, task: Task, outcome: Outcome) -> None: ...

    def explain_wait(self, waiting: Waiting) -> None:
        """Tell the job why it has no worker. Called when it joins, and when the reason changes."""


@dataclass(eq=False)
class Order:
    """A task in the queue, with the job that it belongs to."""

    source: TaskSource
    task: Task
    failures: int = 0
    started_at: float = 0


@dataclass
class _Account:
    """A job's state in the queue. `used` is its worker-seconds so far, divided by its weight."""

    used: float
    answer_due_at: float = 0
    waiting: Waiting | None = None
    ready: deque[Order] = field(default_factory=deque)
    running: set[Order] = field(default_factory=set)


class FairQueue:
    """A weighted fair queue: a free worker goes to the job that has used the least worker time.

    A new job starts with the usage of that job. Other threads may use only `add` and `wakeup`. With
    `is_endless`, the queue is never finished, and waits for more jobs.
    """

    def __init__(self, *, is_endless: bool) -> None:
        self.wakeup = threading.Event()
        self._is_endless = is_endless
        self._arrivals: SimpleQueue[TaskSource] = SimpleQueue()
        self._accounts: dict[TaskSource, _Account] = {}

    def add(self, source: TaskSource) -> None:
        self._arrivals.put(source)
        self.wakeup.set()

    @property
    def sources(self) -> list[TaskSource]:
        return list(self._accounts)

    @property
    def is_finished(self) -> bool:
        return not (self._is_endless or self._accounts) and self._arrivals.empty()

    @property
    def demand(self) -> int:
        """The number of tasks that are ready or running."""
        return sum(len(job.ready) + len(job.running) for job in self._accounts.values())

    def refresh(self, spare_workers: int) -> None:
        """Admit new jobs, fetch tasks from each job, and drop the jobs that are over.

        Few tasks are fetched ahead, so that a job's time limit can still cancel the rest.
        """
        self.wakeup.clear()
        while not self._arrivals.empty():
            least = min((job.used for job in self._accounts.values()), default=0)
            self._accounts[self._arrivals.get()] = _Account(least)
        for source, job in list(self._accounts.items()):
            if (wanted := 1 + spare_workers - len(job.ready)) > 0:
                job.ready.extend(Order(source, task) for task in source.take(wanted))
            if source.is_over:
                del self._accounts[source]

    def explain_wait(self, waiting: Waiting) -> None:
        for source, job in self._accounts.items():
            if job.waiting != waiting:
                job.waiting = waiting
                source.explain_wait(waiting)

    def next_order(self, idle_workers: int) -> Order | None:
        now = time.monotonic()

        def used_by_now(source: TaskSource) -> float:
            job = self._accounts[source]
            under_way = sum(_LEAST_SECONDS + now - order.started_at for order in job.running)
            return job.used + under_way / source.weight

        for source in sorted(self._accounts, key=used_by_now):
            job = self._accounts[source]
            if job.ready:
                order = job.ready.popleft()
                order.started_at = now
                job.running.add(order)
                return order
            idle_workers -= now < job.answer_due_at and not job.running
            if idle_workers <= 0:
                break
        return None

    def finish(self, order: Order, outcome: Outcome) -> None:
        if job := self._settle(order):
            job.answer_due_at = time.monotonic() + _ANSWER_S
            order.source.record(order.task, outcome)

    def retry(self, order: Order, *, had_begun: bool) -> None:
        """Requeue a task whose worker died, or fail it after `_ATTEMPTS` attempts.

        An attempt does not count if the worker died before the task reached it.
        """
        order.failures += had_begun
        if order.failures >= _ATTEMPTS:
            cause = f"Its Ray worker died, {_ATTEMPTS} times over."
            self.finish(order, Failure(cause, may_be_memory=True))
        elif job := self._settle(order):
            job.ready.appendleft(order)

    def _settle(self, order: Order) -> _Account | None:
        """Charge a task's time to its job. Returns its account, or None if the job is over."""
        if job := self._accounts.get(order.source):
            job.running.remove(order)
            job.used += (time.monotonic() - order.started_at) / order.source.weight
        return job
