"""A job's talk with its pool: a line for its usual workers, and one for GPUs by need."""

import math
import time
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection, wait

from rolltune.tuners.executors.ray.messages import Done, Hello, Logged, More, SendTable, Waiting
from rolltune.tuners.executors.ray.parcel import Parcel
from rolltune.tuners.executors.ray.shares import Owner, weight_of
from rolltune.tuners.logs import log_entries
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.tasks import Pack, Task

# A job that has given up on GPUs looks again after this long, and each time after twice as long.
_AWAY_S = 30
# Only a task can show whether another program still holds them. On such a look it waits this long.
_LOOK_S = 10
# A job with a time limit waits for a GPU for no more than this part of it.
_PART_OF_THE_LIMIT = 0.1


@dataclass
class _Line:
    """A connection to workers of one size. It takes `allowed` more tasks, and has `out` now.

    Those have been `waiting` since `waits_since`, if no worker can be had.
    """

    connection: Connection
    allowed: int = 0
    out: list[Task] = field(default_factory=list)
    waiting: Waiting | None = None
    waits_since: float = 0

    def send(self, tasks: list[Task]) -> None:
        if tasks:
            if not self.out:
                self.waits_since = time.monotonic()
            self.allowed -= len(tasks)
            self.out += tasks
            self.connection.send(tasks)

    def note(self, waiting: Waiting) -> None:
        if self.waiting is None or self.waiting.patience_s is None:
            self.waits_since = time.monotonic()
        self.waiting = waiting

    def is_past_patience(self, longest_s: float) -> bool:
        if not self.out or self.waiting is None or self.waiting.patience_s is None:
            return False
        return time.monotonic() - self.waits_since > min(self.waiting.patience_s, longest_s)


class Conversation:
    """Gives a pool the job's tasks, and records their outcomes. `connect` opens a line to it.

    Tasks that gain from a GPU go to the usual workers while no GPU worker can be had.
    """

    def __init__(
        self,
        connect: Callable[[], Connection],
        on_wait: Callable[[Waiting], None],
        scheduler: Scheduler,
        claimant: str | None,
        *,
        has_company: bool,
        owner: Owner | None = None,
    ) -> None:
        self._connect, self._on_wait, self._scheduler = connect, on_wait, scheduler
        self._placement, self._spec = scheduler.placement, scheduler.problem.spec
        weight, gpus = weight_of(self._spec.priority), self._spec.resources.gpus
        time_limit = None if self._spec.time_limit_s is None else scheduler.time_limit
        if self._placement.gaining or owner:
            # Drivers divide weights by name: between the two lines, and among an owner's jobs.
            claimant = claimant or uuid.uuid4().hex
        parcel, self._features = Parcel.of(scheduler.problem, has_company=has_company)
        self._hello = Hello(parcel, weight, time_limit, claimant, gpus, owner)
        self._gpu: _Line | None = None
        self._sent_back: deque[Task] = deque()
        self._reported: Waiting | None = None
        self._away_s: float = _AWAY_S
        self._has_given_up = False
        self._calls_at = 0 if self._placement.gaining else math.inf

    def run(self) -> None:
        self._usual = self._opened(self._hello)
        try:
            while not self._scheduler.finished:
                self._tend_gpu_line()
                self._hand_out()
                self._report_wait()
                # A time limit, or a method's failure, can free a task without any message arriving.
                if not self._scheduler.finished:
                    ready = wait([line.connection for line in self._lines], 0.5)
                    for line in self._lines:
                        if line.connection in ready:
                            self._receive(line)
        finally:
            for line in self._lines:
                line.connection.close()

    @property
    def _lines(self) -> list[_Line]:
        return [self._usual, self._gpu] if self._gpu else [self._usual]

    def _opened(self, hello: Hello) -> _Line:
        (connection := self._connect()).send(hello)
        return _Line(connection)

    def _tend_gpu_line(self) -> None:
        now, line = time.monotonic(), self._gpu
        longest_s = (self._spec.time_limit_s or math.inf) * _PART_OF_THE_LIMIT
        if self._has_given_up:
            longest_s = min(longest_s, _LOOK_S)
        if line is None and now > self._calls_at:
            self._gpu = self._opened(replace(self._hello, gpus=self._spec.resources.gpus_by_need))
        elif line and line.waiting and line.is_past_patience(longest_s):
            # Hanging up withdraws the tasks, and with them the request to any autoscaler.
            line.connection.close()
            self._gpu, self._placement.lack = None, f"It could get no GPU. {line.waiting.reason}"
            self._calls_at, self._away_s = now + self._away_s, 2 * self._away_s
            self._has_given_up = True
            for task in reversed(line.out):
                self._take_back(task)

    def _take_back(self, task: Task) -> None:
        if isinstance(task, Pack):
            self._scheduler.put_back(task)
        else:
            self._sent_back.append(task)

    def _hand_out(self) -> None:
        scheduler, usual, wants_gpu = self._scheduler, self._usual, self._placement.wants_gpu
        tasks = [self._sent_back.popleft() for _ in range(min(usual.allowed, len(self._sent_back)))]
        tasks += scheduler.next_tasks(usual.allowed - len(tasks), lambda m: not wants_gpu(m))
        usual.send(tasks)
        for task in tasks:
            self._placement.note_on_cpu(task)
        if self._gpu:
            self._gpu.send(scheduler.next_tasks(self._gpu.allowed, wants_gpu))

    def _receive(self, line: _Line) -> None:
        match line.connection.recv():
            case SendTable():
                line.connection.send(self._features)
            case More(count):
                line.allowed += count
            case Done(task, outcome):
                line.out.remove(task)
                if line is self._gpu:
                    self._has_given_up = False
                if line is self._gpu and self._placement.sends_back(task, outcome):
                    self._take_back(task)
                else:
                    self._scheduler.record(task, outcome)
            case Logged(entries):
                log_entries(entries)
            case Waiting() as waiting:
                line.note(waiting)
                if line is self._gpu and waiting.patience_s is None:
                    self._placement.lack = None

    def _report_wait(self) -> None:
        waiting, gpu = self._usual.waiting, self._gpu
        # With no task for them, the usual workers are not waited for.
        if gpu and gpu.out and gpu.waiting and not (self._usual.out and waiting and waiting.reason):
            reason = gpu.waiting.reason and f"For its GPU tasks: {gpu.waiting.reason}"
            is_fault = gpu.waiting.is_fault or gpu.waiting.needs_action
            waiting = Waiting(reason, is_fault=is_fault)
        if waiting and waiting != self._reported:
            self._reported = waiting
            self._on_wait(waiting)
