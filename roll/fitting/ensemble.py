"""The method `ensemble`: greedy selection with replacement (Caruana et al., 2004)."""

import math

import numpy as np

from rolltune.roll.fitting import Configurations
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.stacking import calibration

# The selection starts from this many of the best members, which keeps it from overfitting.
_FIRST_MEMBERS = 3


def ensemble(rows: TrainingRows, _context: Context, configurations: Configurations) -> ScorerPack:
    """Weights for the members' out-of-fold scores. A member that is never selected gets 0.

    Members are calibrated and averaged as log-odds. The selection goes by log loss, since the rate
    at the target rests on too few rows.
    """
    scores = rows.features.T.astype(np.float64)
    weights = rows.within_class
    slopes, biases = np.array([calibration(one[None], rows.positive, weights) for one in scores]).T
    margins = np.where(rows.positive, 1, -1) * (slopes[:, None] * scores + biases[:, None])
    shares = np.array([_shares(margins, weights, math.ceil(c["rounds"])) for c in configurations])
    return ScorerPack("linear", {"linear": shares * slopes, "bias": shares @ biases})


def _shares(margins: np.ndarray, weights: np.ndarray | None, rounds: int) -> np.ndarray:
    counts = np.zeros(len(margins))
    counts[np.argsort(_log_losses(margins, weights), kind="stable")[:_FIRST_MEMBERS]] = 1
    for _ in range(rounds):
        with_each = (counts @ margins + margins) / (counts.sum() + 1)
        counts[np.argmin(_log_losses(with_each, weights))] += 1
    return counts / counts.sum()


def _log_losses(margins: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return np.average(np.logaddexp(0, -margins), axis=1, weights=weights)
