"""The messages between a job and its pool. The job also sends lists of tasks."""

from dataclasses import dataclass

from rolltune.tuners.executors.ray.parcel import Parcel
from rolltune.tuners.executors.ray.shares import Owner
from rolltune.tuners.logs import Entry
from rolltune.tuners.scheduling.time_limit import TimeLimit
from rolltune.tuners.worker.tasks import Outcome, Task


@dataclass(frozen=True)
class Hello:
    """A job's first message: its problem, and what the fair queue needs to know of it.

    The tasks that follow are for workers with `gpus` each.
    """

    parcel: Parcel
    weight: float
    time_limit: TimeLimit | None
    claimant: str | None
    gpus: float
    owner: Owner | None = None


@dataclass(frozen=True)
class SendTable:
    """The pool lacks the features that go with the job's parcel."""


@dataclass(frozen=True)
class More:
    """The job may send this many more tasks."""

    count: int


@dataclass(frozen=True)
class Done:
    task: Task
    outcome: Outcome


@dataclass(frozen=True)
class Logged:
    """What a worker logged during one of the job's tasks."""

    entries: list[Entry]


@dataclass(frozen=True)
class Waiting:
    """Why the job has no worker, or None once it has one.

    `needs_action` means that the wait will not end by itself. `is_fault` means that something has
    gone wrong, which is worth a line in the log. If no worker may ever come, `patience_s` is how
    long a job should wait that can do without these.
    """

    reason: str | None
    needs_action: bool = False
    is_fault: bool = False
    patience_s: float | None = None
