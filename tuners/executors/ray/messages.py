"""The messages between a job and its pool. The job also sends lists of tasks."""

from dataclasses import dataclass

from rolltune.tuners.preparation.prepare import Problem
from rolltune.tuners.worker.tasks import Outcome, Task


@dataclass(frozen=True)
class Hello:
    """A job's first message: its problem, and its weight in the fair queue."""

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
    """Why the job has no worker, or None once it has one.

    `needs_action` means that the wait will not end by itself.
    """

    reason: str | None
    needs_action: bool = False
