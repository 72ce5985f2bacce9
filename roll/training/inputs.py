"""What a method is given: training rows, and the context in which it trains on them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from rolltune.roll.data.columns.features import Matrix
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.weights import within_class
from rolltune.roll.training.shared_setup import USUAL_UNITS

if TYPE_CHECKING:
    from torch import Tensor

    from rolltune.roll.scorers.own_scorer import OwnScorer
    from rolltune.roll.training.own_loss import OwnLoss

_Value = TypeVar("_Value")
# Each warm start holds a copy of the rows, and a search may try hundreds of widths.
_MOST_WIDTHS_KEPT = 4


@dataclass(frozen=True)
class Context:
    """The job's objective and seed, and the device and threads to train with."""

    target: Target = Target("fpr", 0.01)  # noqa: RUF009 (it is frozen)
    metric: str = "tpr_at_fpr"
    seed: int = 0
    device: str = "cpu"
    threads: int = 1
    own_scorer: "OwnScorer | None" = None
    own_loss: "OwnLoss | None" = None


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """Encoded features, (rows, width), with each row's label, weight and group, (rows,).

    `categorical` lists the columns that hold category codes. `watched` are held-out rows, only for
    stopping early. `cache` belongs to `once_per_rows`.
    """

    features: Matrix
    positive: np.ndarray
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    categorical: tuple[int, ...] = ()
    watched: "TrainingRows | None" = None
    cache: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.positive)

    @cached_property
    def positives(self) -> int:
        return int(self.positive.sum())

    @property
    def negatives(self) -> int:
        return len(self) - self.positives

    @property
    def rarer(self) -> int:
        """The number of rows in the rarer class."""
        return min(self.positives, self.negatives)

    @cached_property
    def within_class(self) -> np.ndarray | None:
        """The weights over their class's mean, or None if each class's are all equal.

        A method that only ranks needs no more. Weighting a sampled class up would just add noise.
        """
        return within_class(self.weights, self.positive)

    @property
    def class_totals(self) -> tuple[float, float]:
        """The total weight of the negatives and of the positives."""
        if self.weights is None:
            return self.negatives, self.positives
        return self.weights[~self.positive].sum(), self.weights[self.positive].sum()

    def take(self, rows: np.ndarray) -> Self:
        per_row = {n: getattr(self, n) for n in ("features", "positive", "weights", "groups")}
        return replace(self, **{n: a[rows] for n, a in per_row.items() if a is not None})


def once_per_rows(
    compute: Callable[[TrainingRows, Context], _Value],
) -> Callable[[TrainingRows, Context], _Value]:
    """Cache a function's result on the rows, so that all packs on one fold share it.

    The result must not refer to those rows: that reference cycle would keep them in memory until
    the garbage collector runs.
    """

    @wraps(compute)
    def cached(rows: TrainingRows, context: Context) -> _Value:
        if (cached, context) not in rows.cache:
            rows.cache[cached, context] = compute(rows, context)
        return rows.cache[cached, context]

    return cached


def once_per_width(
    compute: Callable[[TrainingRows, Context, int], _Value],
) -> Callable[..., _Value]:
    """As `once_per_rows`, for each number of hidden units: the usual one, and the latest others."""

    @wraps(compute)
    def cached(rows: TrainingRows, context: Context, units: int = USUAL_UNITS) -> _Value:
        if units == USUAL_UNITS:
            if (cached, context) not in rows.cache:
                rows.cache[cached, context] = compute(rows, context, units)
            return rows.cache[cached, context]
        others = rows.cache.setdefault((cached, context, "other widths"), {})
        others[units] = others.pop(units) if units in others else compute(rows, context, units)
        if len(others) > _MOST_WIDTHS_KEPT:
            del others[next(iter(others))]
        return others[units]

    return cached


@once_per_rows
def device_features(rows: TrainingRows, context: Context) -> "Tensor":
    """The features as a tensor on the context's device. On the CPU this makes no copy."""
    # Imported late, since CSLR on the CPU can finish in less time than importing torch takes.
    import torch

    return torch.from_numpy(rows.features).to(context.device)
