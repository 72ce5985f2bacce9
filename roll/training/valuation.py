"""Joining scores with the rows' values, so as to catch the most value within a budget.

A model trains as if there were no values, since a few large ones would drown out the other rows.
Its calibrated log-odds plus the log of the value is then the best ranking, by Neyman and Pearson.
"""

import math

import numpy as np

from rolltune.roll.model.blend import on_common_scale
from rolltune.roll.model.predictor import Valuation
from rolltune.roll.roc.metrics import nearby_area
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.weights import by_class, kish_count, stakes
from rolltune.roll.training.probabilities import fit_curve

# This share of a typical value is added before the logarithm, so that 0 has one.
_FLOOR = 1e-3
_MULTIPLES = 1, 0.7, 1.4, 0.5, 2, 0.25, 4, 8
# The share of the value that a multiple must gain for each factor of e by which it is not 1.
_LEAST_GAIN = 0.03


def fit_valuation(
    column: str,
    target: Target,
    scores: np.ndarray,
    positive: np.ndarray,
    weights: np.ndarray | None,
    values: np.ndarray,
) -> Valuation:
    """Fit to out-of-fold scores, (rows,).

    The multiple is 1 unless another clearly catches more. That happens where the model misses how
    the chance of a positive depends on the value.
    """
    plain = _untuned(column, scores, positive, weights, values)
    log_odds, logs = on_common_scale(scores, np.array(plain.knots)), plain.term(values)
    at_stake = by_class(stakes(positive, weights, values), positive)
    # No single positive may decide.
    toll = max(_LEAST_GAIN, 1 / kish_count(at_stake[1])) if at_stake else _LEAST_GAIN

    def merit(multiple: float) -> float:
        joined = log_odds + multiple * logs
        area = nearby_area(target, joined[~positive], joined[positive], at_stake)
        return area - toll * abs(math.log(multiple))

    return plain.model_copy(update={"multiple": float(max(_MULTIPLES, key=merit))})


def with_values(
    scores: np.ndarray, positive: np.ndarray, weights: np.ndarray | None, values: np.ndarray | None
) -> np.ndarray:
    """Validation scores, joined with any values.

    They are calibrated on these same rows. The multiple is not tuned, which would flatter them.
    """
    if values is None or not np.ptp(values):
        return scores
    plain = _untuned("", scores, positive, weights, values)
    return on_common_scale(scores, np.array(plain.knots)) + plain.term(values)


def _untuned(
    column: str,
    scores: np.ndarray,
    positive: np.ndarray,
    weights: np.ndarray | None,
    values: np.ndarray,
) -> Valuation:
    curve = fit_curve(scores, positive, weights)
    knots = [curve.knots, curve.log_odds]
    typical = float(np.median(values[values > 0])) if values.any() else 1
    return Valuation(column=column, knots=knots, multiple=1, floor=_FLOOR * typical, fill=typical)
