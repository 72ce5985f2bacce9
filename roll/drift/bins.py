"""Bins for numbers. They are the cuts themselves, and the stretches below, between and above."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rolltune.roll.drift.sampling import FEWEST_UNITS, Sample
from rolltune.roll.roc.weights import weighted_quantile

# With this share of zeros, a change in the other values would hide behind them.
MANY_ZEROS = 0.2

_LEVELS = np.array([0, 0.01, *np.arange(1, 20) / 20, 0.99, 1])
_NONZERO_LEVELS = np.arange(1, 10) / 10
_LARGEST = float(np.finfo(np.float32).max)


def single(values: np.ndarray | Sequence[float]) -> np.ndarray:
    """The values in float32, in which a number that has been through a file still meets its cut."""
    return np.clip(values, -_LARGEST, _LARGEST).astype(np.float32)


def bins_of(values: np.ndarray, cuts: Sequence[float]) -> np.ndarray:
    """Each value's bin: 2i + 1 if it equals cut i, and 2i if it is between that and the last."""
    values, edges = single(values), single(cuts)
    return np.searchsorted(edges, values) + np.searchsorted(edges, values, side="right")


def bin_shares(values: np.ndarray, weights: np.ndarray, cuts: Sequence[float]) -> np.ndarray:
    return np.bincount(bins_of(values, cuts), weights, 2 * len(cuts) + 1) / weights.sum()


def cuts_for(values: np.ndarray, sample: Sample) -> list[float]:
    """Cuts near the values' quantiles."""
    levels = [(np.ones(len(values), bool), _LEVELS)]
    if sample.share(values == 0) >= MANY_ZEROS and values.any():
        levels += [(values != 0, _NONZERO_LEVELS), (values == 0, np.zeros(1))]
    found = [weighted_quantile(values[rows], sample.weights[rows], at) for rows, at in levels]
    return anonymous(np.concatenate(found), values, sample)


def anonymous(cuts: np.ndarray, values: np.ndarray, sample: Sample) -> list[float]:
    """The cuts, made to give no row away: kept off the extremes, and rounded unless common."""
    order = np.argsort(values)
    values, units = single(values[order]), sample.units[order]
    ends = [_first_units(units[::step]) for step in (1, -1)]
    if ends[0] is None or ends[1] is None or values[ends[0]] > values[-1 - ends[1]]:
        return []
    cuts = np.unique(single(cuts).clip(values[ends[0]], values[-1 - ends[1]]))
    steps = np.diff(cuts.astype(np.float64), prepend=-np.inf, append=np.inf)
    kept = []
    for cut, room in zip(cuts, np.minimum(steps[:-1], steps[1:]), strict=True):
        equal = units[np.searchsorted(values, cut) : np.searchsorted(values, cut, side="right")]
        if cut and _first_units(equal) is None:
            digits = -math.floor(math.log10(min(room / 2, abs(float(cut)))))
            cut = single([round(float(cut), digits)])[0]
        kept.append(float(str(cut)) + 0)
    return sorted(set(kept))


def _first_units(units: np.ndarray) -> int | None:
    """The position by which `FEWEST_UNITS` different units have occurred, if they do."""
    for some in (units[:FEWEST_UNITS], units):
        if len(distinct := pd.unique(some)) >= FEWEST_UNITS:
            return int(np.argmax(some == distinct[FEWEST_UNITS - 1]))
    return None
