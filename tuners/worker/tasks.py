"""The tasks that a scheduler hands to an executor, and their outcomes."""

from dataclasses import dataclass, field

import numpy as np

from rolltune.roll.model.predictor import Parts
from rolltune.tuners.space import Params
from rolltune.tuners.worker.best_trials import Measures


@dataclass(frozen=True)
class _OfMethod:
    """A blend's tasks carry its members' out-of-fold scores, (tuning rows, members)."""

    method: str
    member_scores: np.ndarray | None = field(default=None, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Pack(_OfMethod):
    """Train configurations of one method together, and score them on these folds."""

    configurations: dict[int, Params]
    folds: range


@dataclass(frozen=True)
class Refit(_OfMethod):
    """Train a method's best configuration on all the tuning rows."""

    params: Params


@dataclass(frozen=True)
class ScoreMember(_OfMethod):
    """Score every fold, and the extra one, with a blend's member, on the blend's common scale."""

    number: int
    params: Params


@dataclass(frozen=True, kw_only=True)
class _Placed:
    """Where the task ran, if that is known."""

    node: str | None = field(default=None, compare=False)
    device: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Scores(_Placed):
    """By trial number: the measures on each fold, and for the best trials the out-of-fold scores.

    Those have an entry for each tuning row, which is NaN outside the task's folds.
    """

    by_number: dict[int, list[Measures]]
    held_out: dict[int, np.ndarray] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Fitted(_Placed):
    """A refit's predictor, and the `quantile_knots` that a blend would scale its scores by."""

    parts: Parts
    knots: np.ndarray


@dataclass(frozen=True)
class Failure(_Placed):
    """`may_be_memory` says that a smaller pack might succeed."""

    error: str
    may_be_memory: bool = False


Task = Pack | Refit | ScoreMember
Outcome = Scores | Fitted | Failure

DIVERGED = Failure("Training diverged: the scores are not finite.")
