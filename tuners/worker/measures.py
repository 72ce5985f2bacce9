"""Measuring configurations by their scores of one validation fold."""

import numpy as np

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.roc.metrics import auc, nearby_area
from rolltune.roll.roc.weights import at, by_class, stakes
from rolltune.roll.training.valuation import with_values
from rolltune.tuners.spec import Objective
from rolltune.tuners.worker.best_trials import Measures


class Measurer:
    """For the `rows` at `positions`, which list the negatives first."""

    def __init__(self, objective: Objective, rows: Rows, positions: np.ndarray) -> None:
        self._objective = objective
        self._facts = (
            rows.positive[positions],
            at(rows.weights, positions),
            at(rows.values, positions),
        )
        positive, weights, _ = self._facts
        self._negatives = int(np.sum(~positive))
        self._weights = by_class(weights, positive)
        self._stakes = by_class(stakes(*self._facts), positive)

    def __call__(self, scores: np.ndarray) -> Measures:
        if not np.isfinite(scores).all():
            return np.nan, np.nan, np.nan
        scores, target = with_values(scores, *self._facts), self._objective.target
        classes = scores[: self._negatives], scores[self._negatives :]
        return (
            self._objective.measure(*classes, self._stakes),
            auc(*classes, self._weights),
            nearby_area(target, *classes, self._stakes),
        )
