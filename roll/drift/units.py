"""Recognising a changed unit: a factor that gives a column its old distribution back."""

import math

import numpy as np

from rolltune.roll.drift.shifts import Comparer
from rolltune.roll.drift.summary import Numbers
from rolltune.roll.roc.weights import weighted_quantile

_POWERS_OF_TEN = [10.0**power for power in (1, 2, 3, 4, 6, 9)]
# Of time, and between metric and imperial measures.
_CONVERSIONS: list[float] = [7, 12, 24, 60, 365, 1440, 3600, 86_400]
_CONVERSIONS += [1.609344, 2.20462, 2.54, 3.28084, 3.78541, 25.4, 28.3495]
_LEAST_FACTOR, _REACH = 1.5, 5
# Where several factors fit, the likelier kind wins, unless it fits worse by this much strength.
_CONVERSION_HANDICAP, _ESTIMATE_HANDICAP = 0.3, 0.5


def changed_unit(column: Numbers, content: np.ndarray, comparer: Comparer) -> float | None:
    """The factor that the column's values have been multiplied by, if one explains them."""
    if not column.size or not (size := size_of(content, comparer.weights)):
        return None
    if not 1e-30 < (estimate := size / column.size) < 1e30:
        return None
    handicaps = {float(f"{estimate:.2g}"): _ESTIMATE_HANDICAP}
    for factors, handicap in ((_CONVERSIONS, _CONVERSION_HANDICAP), (_POWERS_OF_TEN, 0)):
        handicaps |= {way: handicap for factor in factors for way in (factor, 1 / factor)}
    fits, unexplained = {}, comparer.worst(column, content)
    for factor, handicap in handicaps.items():
        is_near = abs(math.log(factor / estimate)) < math.log(_REACH)
        if is_near and max(factor, 1 / factor) >= _LEAST_FACTOR:
            shift = comparer.worst(column, content / factor)
            if shift.is_little_beside(unexplained):
                fits[factor] = shift.strength + handicap
    return min(fits, key=fits.__getitem__, default=None)


def size_of(content: np.ndarray, weights: np.ndarray) -> float:
    """The median magnitude of the nonzero values, or 0 if there are none."""
    rows = np.abs(content) > 0
    return float(weighted_quantile(np.abs(content[rows]), weights[rows], 0.5)) if rows.any() else 0


def in_words(factor: float) -> str:
    times = max(factor, 1 / factor)
    figure = f"{times:,.0f}" if times >= 99.5 else f"{times:.3g}"
    change = "multiplied" if factor > 1 else "divided"
    return f"Its unit seems to have changed: its values are training's {change} by about {figure}."
