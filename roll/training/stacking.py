"""Stacking: a logistic regression on several models' out-of-fold scores."""

import math

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from rolltune.roll.roc.target import Target

# The total weight of the class that the target does not limit, relative to the limited class.
_OTHER_CLASS_ODDS = 0.2
_LEAST_SHARE = 0.02
# An L2 penalty that keeps the weights finite where the scores separate the classes.
_CALIBRATION_PRIOR = 0.3


def stack(
    scores: np.ndarray,
    positive: np.ndarray,
    target: Target,
    prior: float = 0.1,
    weights: np.ndarray | None = None,
) -> tuple[np.ndarray, float]:
    """Fit a positive weight for each model's scores, (models, rows), and a bias.

    Returns (the weights and then the bias, the loss). The bias is set for balanced classes. `prior`
    is the strength of an L2 penalty toward equal weights. `weights` are the rows'.
    """
    odds = _OTHER_CLASS_ODDS if target.kind == "fpr" else 1 / _OTHER_CLASS_ODDS
    by_row, signs = class_weights(positive, odds, weights), np.where(positive, 1, -1)
    signed = signs * np.vstack([scores, np.ones(len(signs))])
    even = np.append(np.full(len(scores), 1 / len(scores)), 0)
    pull = (even > 0) * prior / min(int(positive.sum()), int(np.sum(~positive)))

    def loss(shares: np.ndarray) -> tuple[float, np.ndarray]:
        margins, strayed = shares @ signed + signs * math.log(odds), shares - even
        value = by_row @ np.logaddexp(0, -margins) + pull @ strayed**2 / 2
        return value, pull * strayed - signed @ (by_row * expit(-margins))

    bounds = [*[(_LEAST_SHARE, None)] * len(scores), (None, None)]
    found = minimize(loss, even, jac=True, bounds=bounds, method="L-BFGS-B")
    return found.x, found.fun


def calibration(
    scores: np.ndarray, positive: np.ndarray, row_weights: np.ndarray | None = None
) -> np.ndarray:
    """Platt scaling of several models' scores, (models, rows): their weights, and then a bias.

    The weighted sum is the log-odds of a positive. Every weight is above 0.
    """
    centres, spreads = scores.mean(axis=1), scores.std(axis=1) + 1e-12
    standard = np.vstack([(scores - centres[:, None]) / spreads[:, None], np.ones(len(positive))])
    signed, penalty = np.where(positive, 1, -1) * standard, np.append(np.ones(len(scores)), 0)
    by_row = 1 if row_weights is None else row_weights

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins, pull = weights @ signed, _CALIBRATION_PRIOR * penalty * weights
        value = (by_row * np.logaddexp(0, -margins)).sum() + pull @ weights / 2
        return value, pull - signed @ (by_row * expit(-margins))

    bounds = [*[(_LEAST_SHARE, None)] * len(scores), (None, None)]
    *weights, bias = minimize(loss, penalty, jac=True, bounds=bounds, method="L-BFGS-B").x
    return np.append(weights / spreads, bias - weights / spreads @ centres)


def class_weights(
    positive: np.ndarray, odds: float, within_class: np.ndarray | None = None
) -> np.ndarray:
    """Row weights that sum to one. The positives' total is `odds` times the negatives'.

    `within_class` shares out each class's total, and has a mean of 1 in each.
    """
    even = np.where(positive, odds / positive.sum(), 1 / np.sum(~positive)) / (1 + odds)
    return even if within_class is None else even * within_class
