"""Fair-share scheduling of tasks among the jobs and sweeps that use one driver's workers."""

import math
import threading
import time
from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Any, Protocol

from rolltune.tuners.executors.ray.accounts import Account
from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.executors.ray.shares import Backlog, Owner
from rolltune.tuners.logs import Entry
from rolltune.tuners.scheduling.time_limit import TimeLimit
from rolltune.tuners.worker.tasks import Failure, Outcome, Task

_ATTEMPTS, _ATTEMPTS_THAT_BREAK = 5, 3
# How long a worker is held for a job to answer a result with its next task. Otherwise a job with
# short rounds would lose its worker to another job's long pack after every round.
_ANSWER_S = 0.15
# A shorter wait for a worker is not reported. After the longer one, another job has to give one up.
_NOTABLE_WAIT_S, _STARVED_S = 1, 10
# A newcomer waits only as long as a pack should take. If all did, jobs that take turns would keep
# wasting each other's work.
_NEWCOMER_STARVED_S = 2
_BEHIND_OTHERS = Waiting("It waits for a worker. Other jobs hold them all.")
_BEHIND_ITS_SWEEP = Waiting("It waits for a worker. Other jobs of its sweep go first.")


class TaskSource(Protocol):
    """A job, as the queue sees it. No call may block."""

    @property
    def problem(self) -> Any:
        """A reference to the job's parcel, and through it to its table, in Ray's object store."""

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


@dataclass(eq=False)
class _Job:
    """A job's state in the queue. `used` is its worker-seconds so far."""

    source: TaskSource
    claimant: "_Claimant"
    time_limit: TimeLimit | None
    served_at: float
    used: float = 0
    waiting: Waiting | None = None
    ready: deque[Order] = field(default_factory=deque)
    running: set[Order] = field(default_factory=set)

    def turn(self, *, are_the_last: bool, are_many: bool) -> tuple[float, ...]:
        """Its place among its claimant's jobs. Of equals the oldest goes first.

        So a worker holds the folds of few jobs. But jobs whose time is running out share evenly,
        and so do the last ones, or the youngest would end alone, with most workers idle.

        If there `are_many`, more than have workers, a job with none goes first. Each worker then
        stays with one job, and no other has to make that job's folds and warm starts again.
        """
        if self.time_limit:
            return -self.source.weight, len(self.running), self.used
        has_a_worker = are_many and bool(self.running)
        return -self.source.weight, math.inf, has_a_worker, self.used * are_the_last


@dataclass(eq=False)
class _Claimant:
    """A lone job, or a sweep's jobs. With no `owner`, it is its own.

    After it has had to give up a worker, it holds at most `most_workers` while another is due.
    """

    key: str | TaskSource
    owner: Owner | None
    account: Account
    owners_account: Account
    served_at: float
    patience_s: float = _NEWCOMER_STARVED_S
    most_workers: float = math.inf
    answer_due_at: float = 0
    jobs: list[_Job] = field(default_factory=list)
    running: set[Order] = field(default_factory=set)

    @property
    def has_ready(self) -> bool:
        return any(job.ready for job in self.jobs)

    def leave_turn_to(self, other: "_Claimant") -> None:
        if self.owners_account is other.owners_account:
            self.account.leave_turn_to(other.account)
        else:
            self.owners_account.leave_turn_to(other.owners_account)

    def is_starved(self, now: float) -> bool:
        return not self.running and now - self.served_at > self.patience_s and self.has_ready


_Arrival = tuple[TaskSource, TimeLimit | None, str | None, Owner | None]


class FairQueue:
    """A weighted fair queue: a free worker goes to the owner that has used the least time, and
    then to the one of that owner's claimants that has.

    A claimant has the weight of its weightiest job. An owner has the sum of its claimants', each
    times its entry in `parts`. `backlog` is for the jobs that have yet to join, if those are known.
    Other threads may use only that, `add`, `close` and `wakeup`. The queue waits for more jobs
    until it is closed.
    """

    def __init__(self) -> None:
        self.wakeup = threading.Event()
        self.parts: Mapping[str, float] = {}
        self.backlog: Backlog | None = None
        self._is_closed = False
        self._arrivals = SimpleQueue[_Arrival]()
        self._jobs: dict[TaskSource, _Job] = {}
        self._claimants: dict[str | TaskSource, _Claimant] = {}

    def add(
        self,
        source: TaskSource,
        time_limit: TimeLimit | None = None,
        claimant: str | None = None,
        owner: Owner | None = None,
    ) -> None:
        """A job with an `owner` needs a `claimant`."""
        self._arrivals.put((source, time_limit, claimant, owner))
        self.wakeup.set()

    def close(self) -> None:
        self._is_closed = True
        self.wakeup.set()

    @property
    def sources(self) -> list[TaskSource]:
        return list(self._jobs)

    @property
    def weight(self) -> float:
        """The sum of the claimants' weights, as if no other driver served them."""
        return sum(claimant.account.weight for claimant in self._claimants.values())

    @property
    def named_weights(self) -> tuple[tuple[str, float], ...]:
        """The weights of the claimants that have names, which other drivers may serve too."""
        claimants = self._claimants.items()
        return tuple((key, c.account.weight) for key, c in claimants if isinstance(key, str))

    @property
    def owners(self) -> tuple[tuple[str, Owner], ...]:
        return tuple((str(key), c.owner) for key, c in self._claimants.items() if c.owner)

    @property
    def is_finished(self) -> bool:
        return self._is_closed

    @property
    def is_empty(self) -> bool:
        return not self._jobs and self._arrivals.empty()

    @property
    def demand(self) -> int:
        """The number of tasks that are ready or running."""
        return sum(len(job.ready) + len(job.running) for job in self._jobs.values())

    def refresh(self, spare_workers: int, hoped_for: int = 0) -> None:
        """Admit new jobs, fetch tasks from each job, and drop the jobs that are over.

        Few tasks are fetched ahead, so that a job's time limit can still cancel the rest. But only
        those fetched count as demand, so more are if the cluster may grow by `hoped_for` workers.
        """
        self.wakeup.clear()
        now = time.monotonic()
        while not self._arrivals.empty():
            self._admit(*self._arrivals.get())
        for claimant in self._claimants.values():
            if claimant.running or not claimant.has_ready:
                claimant.served_at = now
        for source, job in list(self._jobs.items()):
            if job.running or not job.ready:
                job.served_at = now
            ahead = min(hoped_for, len(job.running)) if job.time_limit else hoped_for
            if (wanted := 1 + spare_workers + ahead - len(job.ready)) > 0:
                job.ready += [Order(source, task) for task in source.take(wanted)]
            if source.is_over:
                self._drop(job)

    def explain_waits(
        self, of_all: Waiting, of_some: Mapping[TaskSource, Waiting], idle_workers: int
    ) -> None:
        """Tell each job why it waits. With no other reason, that is the other jobs, if at all."""
        now = time.monotonic()
        for source, job in self._jobs.items():
            waiting = of_some.get(source, of_all)
            # Taking turns with the rest of its sweep is usual, and each report is a write.
            patience = _STARVED_S if job.claimant.running else _NOTABLE_WAIT_S
            has_waited = job.ready and not job.running and now - job.served_at > patience
            if has_waited and not (waiting.reason or idle_workers):
                waiting = _BEHIND_ITS_SWEEP if job.claimant.running else _BEHIND_OTHERS
            if job.waiting != waiting:
                job.waiting = waiting
                source.explain_wait(waiting)

    def next_order(self, idle_workers: int) -> Order | None:
        now, are_the_last = time.monotonic(), self.backlog == ()
        for place, claimant in enumerate(in_turn := self._by_turn()):
            if place == 0:
                claimant.most_workers = math.inf
            if len(claimant.running) < claimant.most_workers and claimant.has_ready:
                are_many = len(claimant.jobs) > len(claimant.running) + 1
                turn = partial(_Job.turn, are_the_last=are_the_last, are_many=are_many)
                job = min((job for job in claimant.jobs if job.ready), key=turn)
                order = job.ready.popleft()
                order.started_at = now
                if job.time_limit:
                    order.seconds = job.time_limit.seconds_for(order.task)
                job.running.add(order)
                claimant.running.add(order)
                claimant.patience_s = _STARVED_S
                for passed in in_turn[:place]:
                    passed.leave_turn_to(claimant)
                return order
            idle_workers -= now < claimant.answer_due_at and not claimant.running
            if idle_workers <= 0:
                break
        return None

    def preempt(self) -> Order | None:
        """The running task that has to start again later, so that a starved claimant gets a worker.

        A claimant keeps its oldest task, so it still makes progress, however long its tasks are.
        """
        now = time.monotonic()
        starved = [claimant for claimant in self._claimants.values() if claimant.is_starved(now)]
        if not starved:
            return None
        for claimant in reversed(self._by_turn()):
            if claimant in starved:
                break
            if len(claimant.running) > 1:
                newest = max(claimant.running, key=lambda order: order.started_at)
                if now - newest.started_at > min(other.patience_s for other in starved):
                    claimant.most_workers = len(claimant.running) - 1
                    return newest
        return None

    def finish(self, order: Order, outcome: Outcome) -> None:
        if job := self._settle(order):
            if job.time_limit:
                job.time_limit.charge(order.task, time.monotonic() - order.started_at, outcome)
            job.claimant.answer_due_at = time.monotonic() + _ANSWER_S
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

    def retry_after_breaking(self, order: Order, failure: Failure) -> None:
        """Requeue a task that left its worker unable to use its GPU, or let the failure stand."""
        if order.failures + 1 >= _ATTEMPTS_THAT_BREAK:
            self.finish(order, failure)
        else:
            self.retry(order, had_begun=True)

    def _admit(
        self,
        source: TaskSource,
        time_limit: TimeLimit | None,
        name: str | None,
        owner: Owner | None,
    ) -> None:
        key, now = source if name is None else name, time.monotonic()
        if (claimant := self._claimants.get(key)) is None:
            others = self._claimants.values()
            kin = [c for c in others if owner and c.owner and c.owner.name == owner.name]
            account = Account.beside(c.account for c in kin)
            shared = (
                kin[0].owners_account if kin else Account.beside(c.owners_account for c in others)
            )
            claimant = self._claimants[key] = _Claimant(key, owner, account, shared, now)
        self._jobs[source] = _Job(source, claimant, time_limit, served_at=now)
        claimant.jobs.append(self._jobs[source])
        self._reweigh(claimant)

    def _drop(self, job: _Job) -> None:
        del self._jobs[job.source]
        job.claimant.jobs.remove(job)
        job.claimant.running -= job.running
        self._reweigh(job.claimant)

    def _reweigh(self, claimant: _Claimant) -> None:
        if claimant.jobs:
            claimant.account.weight = max(job.source.weight for job in claimant.jobs)
        else:
            del self._claimants[claimant.key]

    def _by_turn(self) -> list[_Claimant]:
        """The claimants, by the worker time that they have used, their running tasks' included."""
        now, weights = time.monotonic(), defaultdict[Account, float](float)
        running = defaultdict[Account, list[float]](list)
        for key, claimant in self._claimants.items():
            part = self.parts.get(key, 1) if isinstance(key, str) else 1
            weights[claimant.owners_account] += claimant.account.weight * part
            for account in (claimant.owners_account, claimant.account):
                running[account] += (now - order.started_at for order in claimant.running)
        for account, weight in weights.items():
            account.weight = weight
        used = {account: account.used_with(seconds) for account, seconds in running.items()}
        return sorted(
            self._claimants.values(), key=lambda c: (used[c.owners_account], used[c.account])
        )

    def _settle(self, order: Order) -> _Job | None:
        """Charge a task's time to its job and claimant. Returns the job, or None if it is over."""
        if job := self._jobs.get(order.source):
            seconds = time.monotonic() - order.started_at
            job.running.remove(order)
            job.claimant.running.remove(order)
            job.used += seconds
            job.claimant.account.charge(seconds)
            job.claimant.owners_account.charge(seconds)
        return job
