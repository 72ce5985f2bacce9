"""How much to trust each of several models: logistic regression on their held-out scores."""

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

if TYPE_CHECKING:
    from rolltune.roll.training.fold import Fold

# Rows are judged with this much weight on the class that the target does not limit.
_OTHER_CLASS_ODDS = 0.2
_LEAST_SHARE = 0.02


def stack(scores: np.ndarray, fold: "Fold", prior: float = 0.1) -> tuple[np.ndarray, float]:
    """The shares of held-out scores, (models, rows), and then a bias, that fit best; and the loss.

    The bias is the one for classes of equal weight. `prior` pulls the shares towards even ones.
    """
    odds = _OTHER_CLASS_ODDS if fold.target.kind == "fpr" else 1 / _OTHER_CLASS_ODDS
    weights, signs = class_weights(fold.positive, odds), np.where(fold.positive, 1, -1)
    signed = signs * np.vstack([scores, np.ones(len(signs))])
    even = np.append(np.full(len(scores), 1 / len(scores)), 0)
    pull = (even > 0) * prior / fold.rarer

    def loss(shares: np.ndarray) -> tuple[float, np.ndarray]:
        margins, strayed = shares @ signed + signs * math.log(odds), shares - even
        value = weights @ np.logaddexp(0, -margins) + pull @ strayed**2 / 2
        return value, pull * strayed - signed @ (weights * expit(-margins))

    bounds = [*[(_LEAST_SHARE, None)] * len(scores), (None, None)]
    found = minimize(loss, even, jac=True, bounds=bounds, method="L-BFGS-B")
    return found.x, found.fun


def class_weights(positive: np.ndarray, odds: float) -> np.ndarray:
    """They sum to one, with `odds` times as much on the positives as on the negatives."""
    return np.where(positive, odds / positive.sum(), 1 / np.sum(~positive)) / (1 + odds)
