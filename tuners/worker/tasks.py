"""The units of work that a sweep hands to an executor, and what comes back."""

from dataclasses import dataclass, field

import numpy as np

from rolltune.tuners.space import Params

Measures = tuple[float, float, float]


@dataclass(frozen=True)
class Pack:
    """Train configurations of one method together, and score them on these folds.

    A blend's `members` are other methods' best configurations, the best on validation first.
    """

    method: str
    configurations: dict[int, Params]
    folds: range
    members: dict[str, Params] = field(default_factory=dict)


@dataclass(frozen=True)
class Refit:
    """Train a method's best configuration on all the tuning rows."""

    method: str
    params: Params
    members: dict[str, Params] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class _Placed:
    """Where the task ran, if that is known."""

    node: str | None = field(default=None, compare=False)
    device: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Scores(_Placed):
    """A pack's outcome: for each configuration and fold, a trial's `value`, `auc` and `nearby`.

    They are NaN where training diverged.
    """

    by_number: dict[int, list[Measures]]


@dataclass(frozen=True)
class Fitted(_Placed):
    """A refit's outcome as plain values: the scorer's kind, and its weights as safetensors.

    A blend adds `untuned`: its own and its first member's scores of the rows that no tuning saw.
    """

    scorer: str
    weights: bytes
    untuned: np.ndarray | None = None


@dataclass(frozen=True)
class Failure(_Placed):
    """`may_be_memory` says that a smaller pack might succeed."""

    error: str
    may_be_memory: bool = False


Task = Pack | Refit
Outcome = Scores | Fitted | Failure

DIVERGED = Failure("Training diverged: the scores are not finite.")
