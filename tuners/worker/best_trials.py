"""Ranking trials, and picking those whose out-of-fold scores are kept."""

import math
from collections.abc import Mapping
from statistics import fmean

from rolltune.tuners.spec import Objective

# A trial's `value`, `auc` and `nearby`, on one fold or averaged. NaN if training diverged.
Measures = tuple[float, float, float]

_BEST_KEPT = 8


def mean_measures(by_fold: list[Measures]) -> Measures:
    value, auc, nearby = map(fmean, zip(*by_fold, strict=True))
    return value, auc, nearby


def ranking(objective: Objective, value: float | None, auc: float | None) -> tuple[float, float]:
    """A sort key that puts the best first. Rates often tie, and then the AUC decides."""
    assert value is not None and auc is not None
    return objective.as_loss(value), -auc


def worth_keeping(trials: Mapping[int, Measures], objective: Objective) -> list[int]:
    """The numbers of the trials that `steady_best` could still choose, and then of the best few.

    `steady_best` can choose a trial only if no better-ranked one has as large a `nearby`. A trial
    that is left out would also be left out of any larger set, so each pack can be filtered alone.
    """
    finite = [number for number in sorted(trials) if not math.isnan(trials[number][0])]
    ranked = sorted(finite, key=lambda number: ranking(objective, *trials[number][:2]))
    contenders: list[int] = []
    for number in ranked:
        if not contenders or trials[number][2] > trials[contenders[-1]][2]:
            contenders.append(number)
    return list(dict.fromkeys(contenders + ranked[:_BEST_KEPT]))
