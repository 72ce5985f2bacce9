"""Thresholds for a target. Scores strictly above a threshold are flagged."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, bdtrc

from rolltune.roll.roc.groups import effective_count
from rolltune.roll.roc.metrics import errors_allowed
from rolltune.roll.roc.target import Target

_ROUNDING = 1e-6


@dataclass(frozen=True)
class Threshold:
    value: float
    guaranteed: bool


def calibration_minimum(tail: float, confidence: float) -> int:
    """The fewest calibration rows for which a threshold can keep `tail` with this confidence."""
    return max(1, math.ceil(math.log1p(-confidence) / math.log1p(-tail)))


def guaranteed_rank(rows: int, tail: float, confidence: float) -> int | None:
    """The least k with P(Binomial(rows, 1 - tail) >= k) <= 1 - confidence, if any."""
    if rows < calibration_minimum(tail, confidence):
        return None
    risks = bdtrc(np.arange(rows - 1), rows, 1 - tail)
    return 1 + int(np.sum(risks > 1 - confidence))


def fewest_rows_as_good(rows: int, tail: float, confidence: float) -> int:
    """The fewest calibration rows whose guarantee allows as many errors as that of `rows`.

    Further rows that allow no further error only make the threshold stricter.
    """
    if (rank := guaranteed_rank(rows, tail, confidence)) is None:
        return rows
    errors = rows - rank
    return bisect_left(
        range(rows), True, errors, key=lambda n: bdtr(errors, n, tail) <= 1 - confidence
    )


def on_average(scores: np.ndarray, target: Target) -> float:
    """The threshold whose expected error rate is the target's, from the limited class's scores."""
    sign = 1 if target.kind == "fpr" else -1
    # On average, a new row lies beyond the k-th highest of n with probability k / (n + 1).
    value = float(np.quantile(sign * scores.astype(np.float64), 1 - target.tail, method="weibull"))
    # Rows that tie with the value must stay on its safe side, however their scores are rounded.
    return sign * (value + _ROUNDING * max(abs(value), 1))


def calibrate(
    scores: np.ndarray, target: Target, confidence: float, groups: np.ndarray | None = None
) -> Threshold:
    """The Neyman-Pearson threshold (Tong, Feng and Li, 2018).

    `scores` are those of held-out rows of the target's limited class. The guarantee needs
    independent rows, so it uses one row of each group. With too few rows for a guarantee, the
    threshold is the plain quantile of all the rows.
    """
    # With the scores negated, a TPR target becomes an FPR target.
    sign = 1 if target.kind == "fpr" else -1
    independent = scores = sign * scores.astype(np.float64)
    if groups is not None:
        shuffled = np.random.default_rng(0).permutation(len(scores))
        independent = scores[shuffled[np.unique(groups[shuffled], return_index=True)[1]]]
    safe_rank = guaranteed_rank(len(independent), target.tail, confidence)
    rank = safe_rank or len(scores) - errors_allowed(len(scores), target.tail)
    value = np.sort(independent if safe_rank else scores)[rank - 1]
    if safe_rank and groups is not None:
        value = max(value, _over_all_rows(scores, groups, target.tail, confidence))
    # For a TPR target the calibration row itself must be flagged, so step just below it.
    value = value if target.kind == "fpr" else np.nextafter(-value, -np.inf)
    return Threshold(float(value), guaranteed=safe_rank is not None)


def _over_all_rows(scores: np.ndarray, groups: np.ndarray, tail: float, confidence: float) -> float:
    """The threshold rule applied to all the rows, at their effective sample size.

    One row of each group is not enough: large groups with high scores could still push the error
    rate over all rows past the target.
    """
    worth = round(effective_count(groups))
    rank = guaranteed_rank(worth, tail, confidence) or worth
    return np.quantile(scores, rank / worth, method="inverted_cdf")
