"""What the workers of a job are given."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.data.splits.plan import Splits
from rolltune.tuners.spec import Spec

if TYPE_CHECKING:
    from rolltune.roll.scorers.own_scorer import OwnScorer
    from rolltune.roll.training.own_loss import OwnLoss

# Outer folds are numbered from 1. This number stands for the tuning of the delivered models.
DELIVERED = 0


def set_aside(spec: Spec) -> dict[str, str]:
    """The columns that the spec keeps the models from learning, each with the key that names it."""
    roles = {
        "split.group": spec.split.group,
        "split.time": spec.split.time,
        "baseline_score": spec.baseline_score,
        "weight": spec.weight,
    }
    return dict.fromkeys(spec.ignore, "ignore") | {name: key for key, name in roles.items() if name}


def to_learn_from(spec: Spec, rows: Rows) -> Rows:
    """The rows without a value column that is set aside, which is read only to rank by."""
    features = rows.features
    if spec.value not in set_aside(spec) or spec.value not in features.frame:
        return rows
    return replace(rows, features=replace(features, frame=features.frame.drop(columns=spec.value)))


@dataclass(frozen=True)
class OuterFolds:
    """All the rows, with the labels that training sees, and each outer fold's split of them."""

    rows: Rows
    splits: dict[int, Splits]


@dataclass(frozen=True)
class Problem:
    """The spec, the tuning rows, and each one's fold.

    `preprocessor` is fitted on the delivered models' tuning rows. Its width is used to size the
    packs. Unless the problem `has_calibration_rows`, thresholds come from out-of-fold scores.
    `table` has all the rows that `rows` were taken from, so that jobs can share its features.
    """

    spec: Spec
    rows: Rows
    fold: np.ndarray
    preprocessor: Preprocessor
    own_scorer: "OwnScorer | None" = None
    has_calibration_rows: bool = True
    outer: OuterFolds | None = None
    table: Rows | None = None
    own_loss: "OwnLoss | None" = None

    @property
    def has_gpu(self) -> bool:
        """Whether its tasks may get a GPU: all of them, or those that gain from one."""
        return bool(self.spec.resources.gpu_share)

    @property
    def outer_folds(self) -> list[int]:
        return list(self.outer.splits) if self.outer else []

    def of_outer_fold(self, number: int) -> Self:
        """The same problem on an outer fold's tuning rows. It holds none of that fold's test."""
        if number == DELIVERED:
            return self
        assert self.outer is not None
        splits = self.outer.splits[number]
        return replace(
            self,
            rows=self.outer.rows.take(splits.tuning),
            fold=splits.fold,
            has_calibration_rows=bool(len(splits.calibration)),
            outer=None,
            table=None,
        )
