"""Exact ROC metrics, with no interpolation. Each takes the two classes' scores, (rows,).

With `weights`, a rate is a share of its class's weight.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rolltune.roll.roc.target import Target
from rolltune.roll.roc.weights import ClassWeights

VALUE_AT_FPR = "value_at_fpr"

_NEARBY_FACTOR = 4
# Sums of weights are rounded, and one that equals the budget must count as within it.
_WITHIN_ROUNDING = 1 + 1e-10


def errors_allowed(rows: int, tail: float) -> int:
    """The most errors among `rows` that keep their rate within `tail` (below 1)."""
    # The 1e-12 keeps a product such as 0.29 * 100 = 28.999... from rounding down.
    return min(math.floor(rows * tail * (1 + 1e-12)), rows - 1)


def tpr_at_fpr(
    negatives: np.ndarray, positives: np.ndarray, fpr: float, weights: ClassWeights | None = None
) -> float:
    """The best TPR among real thresholds whose FPR is at most `fpr`."""
    if weights:
        needed = fprs_to_catch(negatives, positives, weights[0])
        return float(np.average(needed <= fpr * _WITHIN_ROUNDING, weights=weights[1]))
    rank = len(negatives) - 1 - errors_allowed(len(negatives), fpr)
    return float(np.mean(positives > np.partition(negatives, rank)[rank]))


def fpr_at_tpr(
    negatives: np.ndarray, positives: np.ndarray, tpr: float, weights: ClassWeights | None = None
) -> float:
    """The least FPR among real thresholds whose TPR is at least `tpr`."""
    if weights:
        return 1 - tpr_at_fpr(-positives, -negatives, 1 - tpr, weights[::-1])
    rank = errors_allowed(len(positives), 1 - tpr)
    return float(np.mean(negatives >= np.partition(positives, rank)[rank]))


def pauc(
    negatives: np.ndarray, positives: np.ndarray, fpr: float, weights: ClassWeights | None = None
) -> float:
    """The mean of `tpr_at_fpr` over FPRs from 0 to `fpr`."""
    if weights:
        needed = fprs_to_catch(negatives, positives, weights[0])
        return float(np.average(np.maximum(1 - needed / fpr, 0), weights=weights[1]))
    top = np.sort(negatives)[::-1][: errors_allowed(len(negatives), fpr) + 1]
    heights = 1 - np.searchsorted(np.sort(positives), top, side="right") / len(positives)
    widths = np.diff(np.minimum(np.arange(len(top) + 1) / len(negatives), fpr))
    return float(np.average(heights, weights=widths))


def nearby_area(
    target: Target,
    negatives: np.ndarray,
    positives: np.ndarray,
    weights: ClassWeights | None = None,
) -> float:
    """The partial AUC up to a looser rate than the target's, so that more rows contribute."""
    loose = target.looser_tail(_NEARBY_FACTOR)
    if target.kind == "fpr":
        return pauc(negatives, positives, loose, weights)
    # Stop short of a TPR of one, or the few hardest positives would dominate the area.
    strict, swapped = target.tail / 2, weights and weights[::-1]
    wide, narrow = (rate * pauc(-positives, -negatives, rate, swapped) for rate in (loose, strict))
    return (wide - narrow) / (loose - strict)


def auc(negatives: np.ndarray, positives: np.ndarray, weights: ClassWeights | None = None) -> float:
    """The chance that a positive outscores a negative, with ties as a half."""
    if weights:
        return float(np.average(shares_below(positives, negatives, weights[0]), weights=weights[1]))
    return float(doubled_ranks(positives, negatives).sum() / (2 * len(negatives) * len(positives)))


def doubled_ranks(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each score, twice the count of `among` below it, plus the count equal to it."""
    ordered = np.sort(among)
    return np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")


def fprs_to_catch(negatives: np.ndarray, positives: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each positive, the share of the negatives' `weights` that scores at least as high."""
    order = np.argsort(-negatives)
    totals = np.append(0, np.cumsum(weights[order]))
    return totals[np.searchsorted(-negatives[order], -positives, "right")] / totals[-1]


def shares_below(scores: np.ndarray, among: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each score, the share of the `weights` of `among` below it, with ties as a half."""
    order = np.argsort(among)
    totals = np.append(0, np.cumsum(weights[order]))
    below, not_above = (np.searchsorted(among[order], scores, side) for side in ("left", "right"))
    return (totals[below] + totals[not_above]) / (2 * totals[-1])


@dataclass(frozen=True)
class Metric:
    """A ROC metric, with `measure(negatives, positives, rate, weights)` to compute it.

    `title` has a placeholder for the target's rate. `targets` lists the kinds of target it suits.
    If it is `by_value`, each positive's weight is multiplied by its value.
    """

    title: str
    measure: Callable[..., float]
    targets: tuple[str, ...]
    higher_is_better: bool = True
    by_value: bool = False


METRICS = {
    "tpr_at_fpr": Metric("TPR at FPR {:g}", tpr_at_fpr, ("fpr",)),
    "pauc": Metric("Partial AUC to FPR {:g}", pauc, ("fpr",)),
    "fpr_at_tpr": Metric("FPR at TPR {:g}", fpr_at_tpr, ("tpr",), higher_is_better=False),
    "auc": Metric("AUC", lambda neg, pos, _rate, w=None: auc(neg, pos, w), ("fpr", "tpr")),
    VALUE_AT_FPR: Metric("Value caught at FPR {:g}", tpr_at_fpr, ("fpr",), by_value=True),
}
