"""The curves that the report and MLflow draw."""

from collections.abc import Iterable

import numpy as np

from rolltune.roll.roc.metrics import fprs_to_catch
from rolltune.roll.roc.weights import ClassWeights
from rolltune.tuners.results import BestSoFar, Trial
from rolltune.tuners.spec import Objective


def roc_curve(
    negatives: np.ndarray,
    positives: np.ndarray,
    points: int,
    through: Iterable[float] = (),
    weights: ClassWeights | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return log-spaced FPRs, from one false alarm up to 1, and the best TPR at each.

    The FPRs in `through` are included too, unless they amount to less than one false alarm.
    """
    rows = len(negatives)
    spread = np.geomspace(1, rows, points).round() / rows
    fprs = np.unique([*spread, *(fpr for fpr in through if fpr >= spread[0])])
    if weights:
        order = np.argsort(needed := fprs_to_catch(negatives, positives, weights[0]))
        caught = np.append(0, np.cumsum(weights[1][order]))
        return fprs, caught[np.searchsorted(needed[order], fprs * (1 + 1e-10), "right")] / caught[
            -1
        ]
    allowed = np.floor(fprs * rows * (1 + 1e-12)).astype(int)
    thresholds = np.append(np.sort(negatives)[::-1], -np.inf)[allowed]
    return fprs, 1 - np.searchsorted(np.sort(positives), thresholds, "right") / len(positives)


def best_by_trial(trials: Iterable[Trial], objective: Objective) -> dict[int, float]:
    """Map the number of trials to the best value so far, given one method's trials in order.

    Only the two ends of each flat stretch are kept.
    """
    points: dict[int, float] = {}
    best, count = None, 0
    for count, trial in enumerate(trials, start=1):
        value = trial.value
        if value is not None and (best is None or objective.as_loss(value - best) < 0):
            if best is not None:
                points[count - 1] = best
            points[count] = best = value
    return points if best is None else points | {count: best}


def best_so_far(
    so_far: BestSoFar | None, trials: Iterable[Trial], objective: Objective
) -> BestSoFar | None:
    for trial in trials:
        if trial.value is None:
            continue
        if so_far is None or objective.as_loss(trial.value - so_far.value) < 0:
            so_far = BestSoFar(method=trial.method, value=trial.value)
    return so_far
