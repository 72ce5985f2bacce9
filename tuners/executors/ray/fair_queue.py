"""Fair-share scheduling of tasks among the jobs that use one driver's workers."""

import math
import threading
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Protocol

from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.logs import Entry
from rolltune.tuners.scheduling.time_limit import TimeLimit
from rolltune.tuners.worker.tasks import Failure, Outcome, Task

_ATTEMPTS = 5
# Added to each running task's time, so that one that has only just begun counts too.
_LEAST_SECONDS = 0.1
# How long a worker is held for a job to answer a result with its next task. Otherwise a job with
# short rounds would lose its worker to another job's long pack after every round.
_ANSWER_S = 0.15
# A shorter wait for a worker is not reported. After the longer one, another job has to give one up.
_NOTABLE_WAIT_S, _STARVED_S = 1, 10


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

    def log(self, entries: list[Entry]) -> None:
        """Pass on what a worker logged during one of the job's tasks."""

    def explain_wait(self, waiting: Waiting) -> None:
        """Tell the job why it has no worker. Called when it joins, and when the reason changes."""


@dataclass(eq=False)
class Order:
    """A task in the queue, with the job that it belongs to. It may run for `seconds`."""

    source: TaskSource
    task: Task
    failures: int = 0
    started_at: float = 0
    seconds: float = math.inf


@dataclass
class _Account:
    """A job's state in the queue. `used` is its worker-seconds so far, divided by its weight.

    After it has had to give up a worker, it holds at most `most_workers` while another job is due.
    """

    used: float
    time_limit: TimeLimit | None
    served_at: float
    most_workers: float = math.inf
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
        self._arrivals: SimpleQueue[tuple[TaskSource, TimeLimit | None]] = SimpleQueue()
        self._accounts: dict[TaskSource, _Account] = {}

    def add(self, source: TaskSource, time_limit: TimeLimit | None = None) -> None:
        self._arrivals.put((source, time_limit))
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
        now = time.monotonic()
        while not self._arrivals.empty():
            least = min((job.used for job in self._accounts.values()), default=0)
            source, time_limit = self._arrivals.get()
            self._accounts[source] = _Account(least, time_limit, served_at=now)
        for source, job in list(self._accounts.items()):
            if job.running or not job.ready:
                job.served_at = now
            if (wanted := 1 + spare_workers - len(job.ready)) > 0:
                job.ready.extend(Order(source, task) for task in source.take(wanted))
            if source.is_over:
                del self._accounts[source]

    def explain_waits(
        self, of_all: Waiting, of_some: Mapping[TaskSource, Waiting], idle_workers: int
    ) -> None:
        """Tell each job why it waits. With no other reason, that is the other jobs, if at all."""
        for source, job in self._accounts.items():
            waiting = of_some.get(source, of_all)
            if not (waiting.reason or idle_workers) and self._has_waited(job, _NOTABLE_WAIT_S):
                waiting = Waiting("It waits for a worker. Other jobs hold them all.")
            if job.waiting != waiting:
                job.waiting = waiting
                source.explain_wait(waiting)

    def next_order(self, idle_workers: int) -> Order | None:
        now = time.monotonic()
        for place, job in enumerate(self._by_turn()):
            if place == 0:
                job.most_workers = math.inf
            if job.ready and len(job.running) < job.most_workers:
                order = job.ready.popleft()
                order.started_at = now
                if job.time_limit:
                    order.seconds = job.time_limit.seconds_for(order.task)
                job.running.add(order)
                return order
            idle_workers -= now < job.answer_due_at and not job.running
            if idle_workers <= 0:
                break
        return None

    def preempt(self) -> Order | None:
        """The running task that has to start again later, so that a starved job gets its worker.

        A job keeps its oldest task, so it still makes progress, however long its tasks are.
        """
        if not any(self._has_waited(job, _STARVED_S) for job in self._accounts.values()):
            return None
        for job in reversed(self._by_turn()):
            if self._has_waited(job, _STARVED_S):
                break
            if len(job.running) > 1:
                newest = max(job.running, key=lambda order: order.started_at)
                if time.monotonic() - newest.started_at > _STARVED_S:
                    job.most_workers = len(job.running) - 1
                    return newest
        return None

    def finish(self, order: Order, outcome: Outcome) -> None:
        if job := self._settle(order):
            if job.time_limit:
                job.time_limit.charge(order.task, time.monotonic() - order.started_at, outcome)
            job.answer_due_at = time.monotonic() + _ANSWER_S
            order.source.record(order.task, outcome)

    def retry(self, order: Order, *, had_begun: bool) -> None:
        """Requeue a task whose worker died, or fail it after `_ATTEMPTS` attempts.

        An attempt counts only if the task `had_begun`, and so may have killed the worker.
        """
        order.failures += had_begun
        if order.failures >= _ATTEMPTS:
            cause = f"Its Ray worker died, {_ATTEMPTS} times over."
            self.finish(order, Failure(cause, may_be_memory=True))
        elif job := self._settle(order):
            if job.time_limit and had_begun:
                job.time_limit.charge(order.task, time.monotonic() - order.started_at, None)
            job.ready.appendleft(order)

    def _by_turn(self) -> list[_Account]:
        """The jobs, by the worker time that they have used, their running tasks' included."""
        now = time.monotonic()

        def used_by_now(source: TaskSource) -> float:
            job = self._accounts[source]
            under_way = sum(_LEAST_SECONDS + now - order.started_at for order in job.running)
            return job.used + under_way / source.weight

        return [self._accounts[source] for source in sorted(self._accounts, key=used_by_now)]

    @staticmethod
    def _has_waited(job: _Account, seconds: float) -> bool:
        return bool(job.ready) and not job.running and time.monotonic() - job.served_at > seconds

    def _settle(self, order: Order) -> _Account | None:
        """Charge a task's time to its job. Returns its account, or None if the job is over."""
        if job := self._accounts.get(order.source):
            job.running.remove(order)
            job.used += (time.monotonic() - order.started_at) / order.source.weight
        return job
