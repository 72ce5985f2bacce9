"""Finding two swapped columns by their correlations, where their values alone look alike."""

import base64
from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import ndtri

from rolltune.roll.drift.contents import Content, standard_ranks
from rolltune.roll.drift.shifts import Comparer
from rolltune.roll.drift.summary import TableSummary

_MOST_ROWS = 5000
# Keeps the correlations invertible, and their errors from being magnified.
_SHRINKAGE = 0.1
# The log-likelihood that swapping two columns back must gain on the average row.
_LEAST_GAIN = 0.01


def swapped_pairs(
    table: TableSummary,
    contents: list[Content],
    comparer: Comparer,
    risk: float,
    could_be: Callable[[int, int], bool],
) -> Iterator[tuple[int, int]]:
    """The pairs of columns that have training's rank correlations only when they are exchanged.

    Each row is scored by a normal distribution with those correlations, as it is and with the pair
    exchanged. Unless they were swapped, the exchange loses on average, whatever their distribution.
    """
    count, step = len(table.linked), len(comparer.weights) // _MOST_ROWS + 1
    if count < 3:
        return
    weights = comparer.weights[::step] / comparer.weights[::step].sum()
    ranks = np.array([standard_ranks(contents[n][::step], weights) for n in table.linked])
    likeness = max(table.columns[n].likeness for n in table.linked)
    worth = min(comparer.rows.worth(likeness), 1 / np.square(weights).sum())
    needed = -ndtri(risk / count**2) * np.sqrt(1 / worth + 1 / comparer.training.worth(likeness))
    precision, taken = _precision(table), set[int]()
    while True:
        gains, spreads = _gains(ranks, weights, precision)
        pairs = np.argwhere((gains > _LEAST_GAIN) & (gains > needed * spreads))
        for first, second in pairs[np.argsort(-gains[*pairs.T])][:count].tolist():
            pair = table.linked[first], table.linked[second]
            if taken.isdisjoint(pair) and could_be(*pair):
                taken.update(pair)
                ranks[[first, second]] = ranks[[second, first]]
                yield pair
                break
        else:
            return


def _precision(table: TableSummary) -> np.ndarray:
    lower = np.zeros((len(table.linked),) * 2)
    stored = np.frombuffer(base64.b64decode(table.correlations), "<f2")
    lower[np.tril_indices(len(lower), -1)] = stored
    return np.linalg.inv((1 - _SHRINKAGE) * (lower + lower.T) + np.eye(len(lower)))


def _gains(ranks: np.ndarray, weights: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """The mean and the deviation of the rows' gains by each exchange: (2, columns, columns).

    ranks: (columns, rows). Only the part above the diagonal is filled.
    """
    pulls, own, found = precision @ ranks, precision.diagonal(), np.zeros((2, *precision.shape))
    for first in range(len(ranks) - 1):
        later = slice(first + 1, None)
        steps, curvature = ranks[later] - ranks[first], own[first] + own[later]
        curvature -= 2 * precision[first, later]
        gains = steps * (pulls[later] - pulls[first] - steps * curvature[:, None] / 2)
        found[0, first, later] = means = gains @ weights
        found[1, first, later] = np.sqrt(np.square(gains - means[:, None]) @ weights)
    # A column that is blank or constant now has no correlations to go by.
    is_varied = ranks.any(axis=1)
    return found * np.outer(is_varied, is_varied)
