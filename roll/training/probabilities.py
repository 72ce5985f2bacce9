"""Fitting a model's probabilities: a rising spline of its score, smoothed toward Platt's line."""

import numpy as np
from scipy.linalg import orth
from scipy.optimize import minimize
from scipy.special import expit

from rolltune.roll.model.probability_curve import ProbabilityCurve, places_among

# The knots are these quantiles of the scores, with both classes weighted equally.
_KNOT_LEVELS = 0.005, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 0.995
# In log odds: the prior's deviation of a piece's rise from the lines, and the least rise.
_BEND, _LEAST_RISE = 0.5, 0.001
# Outliers flatten Platt's line. So in a second one, no piece is wider than this many typical ones.
_WIDEST = 3
_BINS_IN_A_PIECE = 32


def fit_curve(
    scores: np.ndarray, positive: np.ndarray, weights: np.ndarray | None = None
) -> ProbabilityCurve:
    """Fit to rows of both classes, none of which trained the model that scored it."""
    scores = scores.astype(np.float64)
    weights = np.ones(len(scores)) if weights is None else weights.astype(np.float64)
    counted = weights > 0
    scores, positive, weights = scores[counted], positive[counted], weights[counted]
    counts, totals = np.bincount(positive), np.bincount(positive, weights)
    in_class = weights / totals[positive.astype(int)]
    knots = _knots(scores, in_class)
    # A weight does not make a row more evidence, so each class keeps its count of rows until the
    # curve is fitted. Targets short of 0 and 1 keep separable classes finite (Platt, 1999).
    evidence = in_class * counts[positive.astype(int)]
    targets = np.where(positive, (counts[1] + 1) / (counts[1] + 2), 1 / (counts[0] + 2))
    places = places_among(knots, scores)
    _, bins = np.unique(np.round(places * _BINS_IN_A_PIECE), return_inverse=True)
    rows, hits, moments = (np.bincount(bins, evidence * x) for x in (1, targets, places))
    log_odds = _log_odds(np.diff(knots), moments / rows, rows, hits)
    curve = ProbabilityCurve(
        knots=knots.tolist(), log_odds=log_odds.tolist(), prevalence=counts[1] / counts.sum()
    )
    return curve.at(float(totals[1] / totals.sum()))


def _knots(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    knots = np.unique(np.quantile(scores, _KNOT_LEVELS, method="inverted_cdf", weights=weights))
    return knots if len(knots) > 1 else knots + np.array([0, max(abs(knots[0]), 1)])


def _log_odds(
    widths: np.ndarray, places: np.ndarray, rows: np.ndarray, hits: np.ndarray
) -> np.ndarray:
    """The log odds at each knot, by penalised logistic regression on bins of rows.

    widths: (pieces,). places, rows and hits: (bins,). The unknowns are the log odds at the first
    knot, and each piece's rise.
    """
    ramps = places[:, None] - np.arange(len(widths))
    ramps[:, 1:] = ramps[:, 1:].clip(min=0)
    ramps[:, :-1] = ramps[:, :-1].clip(max=1)
    lines = orth(np.column_stack([widths, widths.clip(max=_WIDEST * np.median(widths))]))

    def loss(unknowns: np.ndarray) -> tuple[float, np.ndarray]:
        rises = unknowns[1:]
        log_odds, bends = unknowns[0] + ramps @ rises, (rises - lines @ (rises @ lines)) / _BEND
        errors = rows * expit(log_odds) - hits
        value = rows @ np.logaddexp(0, log_odds) - hits @ log_odds + bends @ bends / 2
        return value, np.append(errors.sum(), errors @ ramps + bends / _BEND)

    start = np.append(np.log(hits.sum() / (rows - hits).sum()), np.full(len(widths), _LEAST_RISE))
    bounds = [(None, None), *[(_LEAST_RISE, None)] * len(widths)]
    options = {"ftol": 1e-13, "maxcor": 20}
    return minimize(loss, start, jac=True, bounds=bounds, options=options).x.cumsum()
