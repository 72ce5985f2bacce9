"""What a job's process and a pool say to each other. The job also sends lists of tasks."""

from dataclasses import dataclass

from rolltune.tuners.preparation.prepare import Problem
from rolltune.tuners.worker.tasks import Outcome, Task


@dataclass(frozen=True)
class Hello:
    problem: Problem
    weight: float


@dataclass(frozen=True)
class More:
    """The job may send this many more tasks."""

    count: int


@dataclass(frozen=True)
class Done:
    task: Task
    outcome: Outcome


@dataclass(frozen=True)
class Waiting:
    reason: str | None
