"""Which configuration is the best, when a rate rests on so few rows that luck decides it."""

import math

import numpy as np

from rolltune.roll.metrics import pauc
from rolltune.roll.target import Target
from rolltune.tuners.results import Trial
from rolltune.tuners.rounds import ranking
from rolltune.tuners.spec import Objective

_FEW_ROWS = 500
_STANDARD_ERRORS = 0.5
_REACH = 4


def nearby_area(target: Target, negatives: np.ndarray, positives: np.ndarray) -> float:
    """The partial AUC to a looser rate than the target's, to which more rows contribute."""
    loose = min(_REACH * target.tail, (1 + target.tail) / 2)
    if target.kind == "tpr":
        return pauc(-positives, -negatives, loose)
    return pauc(negatives, positives, loose)


def steady_best(trials: list[Trial], objective: Objective, rarer: int) -> Trial | None:
    """Of the trials that are within noise of the best value, the one with the most `nearby`.

    `rarer` counts the rarer class's tuning rows, or its groups.
    """
    succeeded = [trial for trial in trials if trial.value is not None]
    ranked = sorted(succeeded, key=lambda trial: ranking(objective, trial.value, trial.auc))
    if not ranked or rarer >= _FEW_ROWS or objective.metric == "auc":
        return next(iter(ranked), None)
    values = np.array([trial.value for trial in ranked])
    rate = (values[0] * rarer + 1) / (rarer + 2)
    noise = _STANDARD_ERRORS * math.sqrt(rate * (1 - rate) / (rarer + 2))
    close = ranked[: np.count_nonzero(np.abs(values - values[0]) <= noise)]
    return max(close, key=lambda trial: trial.nearby or 0)
