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
    scores: np.ndarray, positive: np.ndarray, target: Target, prior: float = 0.1
) -> tuple[np.ndarray, float]:
    """Fit a positive weight for each model's scores, (models, rows), and a bias.

    Returns (the weights and then the bias, the loss). The bias is set for balanced classes. `prior`
    is the strength of an L2 penalty toward equal weights.
    """
    odds = _OTHER_CLASS_ODDS if target.kind == "fpr" else 1 / _OTHER_CLASS_ODDS
    weights, signs = class_weights(positive, odds), np.where(positive, 1, -1)
    signed = signs * np.vstack([scores, np.ones(len(signs))])
    even = np.append(np.full(len(scores), 1 / len(scores)), 0)
    pull = (even > 0) * prior / min(int(positive.sum()), int(np.sum(~positive)))

    def loss(shares: np.ndarray) -> tuple[float, np.ndarray]:
        margins, strayed = shares @ signed + signs * math.log(odds), shares - even
        value = weights @ np.logaddexp(0, -margins) + pull @ strayed**2 / 2
        return value, pull * strayed - signed @ (weights * expit(-margins))

    bounds = [*[(_LEAST_SHARE, None)] * len(scores), (None, None)]
    found = minimize(loss, even, jac=True, bounds=bounds, method="L-BFGS-B")
    return found.x, found.fun


def calibration(scores: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Platt scaling of several models' scores, (models, rows): their weights, and then a bias.

    The weighted sum is the log-odds of a positive. Every weight is above 0.
    """
    centres, spreads = scores.mean(axis=1), scores.std(axis=1) + 1e-12
    standard = np.vstack([(scores - centres[:, None]) / spreads[:, None], np.ones(len(positive))])
    signed, penalty = np.where(positive, 1, -1) * standard, np.append(np.ones(len(scores)), 0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins, pull = weights @ signed, _CALIBRATION_PRIOR * penalty * weights
        return np.logaddexp(0, -margins).sum() + pull @ weights / 2, pull - signed @ expit(-margins)

    bounds = [*[(_LEAST_SHARE, None)] * len(scores), (None, None)]
    *weights, bias = minimize(loss, penalty, jac=True, bounds=bounds, method="L-BFGS-B").x
    return np.append(weights / spreads, bias - weights / spreads @ centres)


def class_weights(positive: np.ndarray, odds: float) -> np.ndarray:
    """Row weights that sum to one. The positives' total is `odds` times the negatives'."""
    return np.where(positive, odds / positive.sum(), 1 / np.sum(~positive)) / (1 + odds)
