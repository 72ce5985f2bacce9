"""Thresholds for a target. Scores strictly above a threshold are flagged."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc, betainc

from rolltune.roll.roc.groups import effective_count, group_totals
from rolltune.roll.roc.metrics import errors_allowed
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.weights import uneven

_ROUNDING = 1e-6


@dataclass(frozen=True)
class Threshold:
    """`has_margin` says that it was set to keep its target with confidence, proven or not."""

    value: float
    guaranteed: bool
    has_margin: bool = False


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


def expected_quantiles(
    scores: np.ndarray, levels: float | np.ndarray, weights: np.ndarray | None
) -> np.ndarray:
    """The scores that a new row stays below with these probabilities, on average."""
    # On average, a new row lies beyond the k-th highest of n with probability k / (n + 1).
    if (weights := uneven(weights)) is None:
        return np.quantile(scores.astype(np.float64), levels, method="weibull")
    order = np.argsort(-scores)
    beyond = np.cumsum(weights[order]) / (weights.sum() + weights.mean())
    return np.asarray(np.interp(np.subtract(1, levels), beyond, scores[order]))


def on_average(scores: np.ndarray, target: Target, weights: np.ndarray | None = None) -> float:
    """The threshold whose expected error rate is the target's, from the limited class's scores."""
    sign = 1 if target.kind == "fpr" else -1
    value = float(expected_quantiles(sign * scores.astype(np.float64), 1 - target.tail, weights))
    # Rows that tie with the value must stay on its safe side, however their scores are rounded.
    return sign * (value + _ROUNDING * max(abs(value), 1))


def calibrate(
    scores: np.ndarray,
    target: Target,
    confidence: float,
    groups: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> Threshold:
    """The Neyman-Pearson threshold (Tong, Feng and Li, 2018).

    `scores` are those of held-out rows of the target's limited class. The guarantee needs
    independent rows, so it uses one row of each group. With too few rows for a guarantee, the
    threshold is the plain quantile of all the rows. With unequal `weights` there is a margin, where
    the rows allow one, but no guarantee.
    """
    # With the scores negated, a TPR target becomes an FPR target.
    sign = 1 if target.kind == "fpr" else -1
    scores = sign * scores.astype(np.float64)
    if (weights := uneven(weights)) is None:
        value, has_margin = _order_statistic(scores, target.tail, confidence, groups)
    else:
        value, has_margin = _by_weight(scores, target.tail, confidence, groups, weights)
    # For a TPR target the calibration row itself must be flagged, so step just below it.
    value = value if target.kind == "fpr" else np.nextafter(-value, -np.inf)
    return Threshold(float(value), has_margin and weights is None, has_margin)


def _order_statistic(
    scores: np.ndarray, tail: float, confidence: float, groups: np.ndarray | None
) -> tuple[float, bool]:
    independent = scores
    if groups is not None:
        shuffled = np.random.default_rng(0).permutation(len(scores))
        independent = scores[shuffled[np.unique(groups[shuffled], return_index=True)[1]]]
    safe_rank = guaranteed_rank(len(independent), tail, confidence)
    rank = safe_rank or len(scores) - errors_allowed(len(scores), tail)
    value = np.sort(independent if safe_rank else scores)[rank - 1]
    if safe_rank and groups is not None:
        value = max(value, _over_all_rows(scores, groups, tail, confidence))
    return value, safe_rank is not None


def _by_weight(
    scores: np.ndarray,
    tail: float,
    confidence: float,
    groups: np.ndarray | None,
    weights: np.ndarray,
) -> tuple[float, bool]:
    """The lowest score whose upper bound on the rate is within `tail`, and whether there is one.

    As in Fay and Feuer's (1997) interval, the bound counts one more error, of the largest weight.
    With equal weights it is the exact one. If no score is safe, this gives the plain quantile.
    """
    order = np.argsort(-scores)
    units = np.arange(len(scores)) if groups is None else groups[order]
    ordered = weights[order] / group_totals(units, weights[order]).max()
    # A group's rows err together, so the variance goes by the squares of the groups' sums.
    so_far = pd.Series(ordered).groupby(units).cumsum().to_numpy()
    above = np.append(0, np.cumsum(ordered))
    squares = np.append(0, np.cumsum(so_far**2 - (so_far - ordered) ** 2))
    # Only the scores down to the plain quantile can be safe.
    plain = min(np.searchsorted(above, tail * above[-1] * (1 + 1e-10), "right"), len(scores)) - 1
    some = slice(plain + 1)
    shape = beta_shape(above[some] + 1, squares[some] + 1, above[-1] + 1, squares[-1] + 1)
    safe = np.logical_and.accumulate(betainc(*shape, tail) >= confidence).sum()
    return scores[order[safe - 1 if safe else plain]], bool(safe)


def beta_shape(part: Any, part_squares: Any, total: float, total_squares: float) -> tuple[Any, Any]:
    """The beta distribution of a weighted share, by the Bayesian bootstrap's mean and variance.

    It takes the sums of the weights and of their squares, over a part of the rows and over all.
    With equal weights, the result is the counts of rows in that part and in the rest.
    """
    share = part / total
    spread = (1 - share) ** 2 * part_squares + share**2 * (total_squares - part_squares)
    worth = part * (total - part) / np.maximum(spread, 1e-300)
    return worth * share, worth * (1 - share)


def _over_all_rows(scores: np.ndarray, groups: np.ndarray, tail: float, confidence: float) -> float:
    """The threshold rule applied to all the rows, at their effective sample size.

    One row of each group is not enough: large groups with high scores could still push the error
    rate over all rows past the target.
    """
    worth = round(effective_count(groups))
    rank = guaranteed_rank(worth, tail, confidence) or worth
    return np.quantile(scores, rank / worth, method="inverted_cdf")
