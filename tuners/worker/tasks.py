"""The tasks that a scheduler hands to an executor, and their outcomes."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from rolltune.roll.model.predictor import Parts
from rolltune.tuners.preparation.problem import DELIVERED
from rolltune.tuners.space import Params
from rolltune.tuners.worker.best_trials import Measures


@dataclass(frozen=True)
class _OfMethod:
    """A task of one method. A combiner's carry `member_scores`, (tuning rows, members).

    It belongs to one `outer_fold`. The `ended_folds` have no more tasks, and can be freed.
    """

    method: str
    outer_fold: int = field(default=DELIVERED, kw_only=True)
    ended_folds: tuple[int, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    member_scores: np.ndarray | None = field(default=None, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Pack(_OfMethod):
    """Train configurations of one method together, and score them on these folds.

    The scheduler sets `is_late` on one that ends past the job's time limit.
    """

    configurations: dict[int, Params]
    folds: range
    is_late: bool = False


@dataclass(frozen=True)
class Refit(_OfMethod):
    """Train the final model of a method's best configuration, or of one of the portfolio.

    With a GPU by need, it may run on other workers than its search did, where no fold was timed.
    The time limit then goes by `estimated_fold_s`, which is for a CPU.
    """

    params: Params
    estimated_fold_s: float = field(default=0, compare=False)


@dataclass(frozen=True, kw_only=True)
class _Placed:
    """Where the task ran, if that is known."""

    node: str | None = field(default=None, compare=False)
    device: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Scores(_Placed):
    """The measures on each fold, and the best trials' out-of-fold scores, both by trial number.

    `held_out` has an array for each of the task's folds, in the order of `Folds.rows_of`.
    `was_split` says that the worker ran out of memory, and trained it in smaller runs than planned.
    """

    by_number: dict[int, list[Measures]]
    held_out: dict[int, list[np.ndarray]] = field(default_factory=dict, compare=False)
    was_split: bool = field(default=False, compare=False, kw_only=True)


@dataclass(frozen=True)
class Fitted(_Placed):
    """A refit's predictor, and each tuning row's out-of-fold score if the job needs that.

    `held_out` is for combiners, as the folds' models gave it. `unseen` is for the threshold, on the
    predictor's own scale. `curve_scores` are for the probabilities. A row that is in no fold has
    NaN.
    """

    parts: Parts
    held_out: np.ndarray | None = None
    unseen: np.ndarray | None = None
    curve_scores: np.ndarray | None = None


@dataclass(frozen=True)
class Failure(_Placed):
    """A failed task. `may_be_memory` says that a smaller pack might succeed."""

    error: str
    may_be_memory: bool = False
    traceback: str = field(default="", compare=False, repr=False, kw_only=True)


Task = Pack | Refit
Outcome = Scores | Fitted | Failure
# Whether the workers that ask for a task take those of this method.
Accepts = Callable[[str], bool]

DIVERGED = Failure("Training diverged: the scores are not finite.")
OUT_OF_TIME = Failure(
    "Training was stopped, well past the time limit. Raise time_limit_s, or ask for less training."
)


def any_method(_method: str) -> bool:
    return True
