"""Exact ROC metrics, with no interpolation. Each takes the two classes' scores, (rows,)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rolltune.roll.roc.target import Target

_NEARBY_FACTOR = 4


def errors_allowed(rows: int, tail: float) -> int:
    """The most errors among `rows` that keep their rate within `tail` (below 1)."""
    # The 1e-12 keeps a product such as 0.29 * 100 = 28.999... from rounding down.
    return min(math.floor(rows * tail * (1 + 1e-12)), rows - 1)


def tpr_at_fpr(negatives: np.ndarray, positives: np.ndarray, fpr: float) -> float:
    """The best TPR among real thresholds whose FPR is at most `fpr`."""
    rank = len(negatives) - 1 - errors_allowed(len(negatives), fpr)
    return float(np.mean(positives > np.partition(negatives, rank)[rank]))


def fpr_at_tpr(negatives: np.ndarray, positives: np.ndarray, tpr: float) -> float:
    """The least FPR among real thresholds whose TPR is at least `tpr`."""
    rank = errors_allowed(len(positives), 1 - tpr)
    return float(np.mean(negatives >= np.partition(positives, rank)[rank]))


def pauc(negatives: np.ndarray, positives: np.ndarray, fpr: float) -> float:
    """The mean of `tpr_at_fpr` over FPRs from 0 to `fpr`."""
    top = np.sort(negatives)[::-1][: errors_allowed(len(negatives), fpr) + 1]
    heights = 1 - np.searchsorted(np.sort(positives), top, side="right") / len(positives)
    widths = np.diff(np.minimum(np.arange(len(top) + 1) / len(negatives), fpr))
    return float(np.average(heights, weights=widths))


def nearby_area(target: Target, negatives: np.ndarray, positives: np.ndarray) -> float:
    """The partial AUC up to a looser rate than the target's, so that more rows contribute."""
    loose = target.looser_tail(_NEARBY_FACTOR)
    if target.kind == "fpr":
        return pauc(negatives, positives, loose)
    # Stop short of a TPR of one, or the few hardest positives would dominate the area.
    strict = target.tail / 2
    wide, narrow = (rate * pauc(-positives, -negatives, rate) for rate in (loose, strict))
    return (wide - narrow) / (loose - strict)


def auc(negatives: np.ndarray, positives: np.ndarray) -> float:
    """The chance that a positive outscores a negative, with ties as a half."""
    return float(doubled_ranks(positives, negatives).sum() / (2 * len(negatives) * len(positives)))


def doubled_ranks(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each score, twice the count of `among` below it, plus the count equal to it."""
    ordered = np.sort(among)
    return np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")


@dataclass(frozen=True)
class Metric:
    """A ROC metric, with `measure(negatives, positives, rate)` to compute it.

    `title` has a placeholder for the target's rate. `targets` lists the kinds of target it suits.
    """

    title: str
    measure: Callable[[np.ndarray, np.ndarray, float], float]
    targets: tuple[str, ...]
    higher_is_better: bool = True


METRICS = {
    "tpr_at_fpr": Metric("TPR at FPR {:g}", tpr_at_fpr, ("fpr",)),
    "pauc": Metric("Partial AUC to FPR {:g}", pauc, ("fpr",)),
    "fpr_at_tpr": Metric("FPR at TPR {:g}", fpr_at_tpr, ("tpr",), higher_is_better=False),
    "auc": Metric("AUC", lambda neg, pos, _rate: auc(neg, pos), ("fpr", "tpr")),
}
