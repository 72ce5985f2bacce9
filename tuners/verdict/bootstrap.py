"""The Bayesian bootstrap of a metric: Dirichlet weights on the rows, or on their groups.

Every metric is a mean over the positives of a credit, which depends on the weight of the negatives
that outscore that positive. So each draw finds its own threshold. A TPR target becomes an FPR
target by swapping the classes and negating the scores.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rolltune.roll.roc.groups import effective_count, group_totals
from rolltune.roll.roc.metrics import doubled_ranks, shares_below
from rolltune.roll.roc.weights import at, uneven, weighted_quantile

# Outer folds share training rows, so a bootstrap of their pooled test rows is too narrow by this.
OUTER_FOLD_WIDENING = 1.2

_WEIGHTS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Sample:
    """Scored test rows. scores: (scorers, rows). The others: (rows,).

    `weights` have a mean of 1 in each class.
    """

    scores: np.ndarray
    positive: np.ndarray
    groups: np.ndarray | None = None
    weights: np.ndarray | None = None

    def mirrored(self) -> "Sample":
        return Sample(-self.scores, ~self.positive, self.groups, self.weights)

    def scarcer_as_positives(self) -> "Sample":
        """The sample, mirrored if the negatives are the scarcer class.

        Mirroring does not change the AUC, and the scarcer class determines its uncertainty.
        """
        return min(self, self.mirrored(), key=lambda sample: sample.positive_units)

    @property
    def positive_units(self) -> float:
        """The positives' effective sample size, if the rows of a group are perfectly correlated.

        With weights, it counts in units of the heaviest row at least. So a pseudo-row weighs that
        much, and stands for the large values that the sample missed (Fay and Feuer, 1997).
        """
        weights, units = uneven(at(self.weights, self.positive)), self.positive.sum()
        if self.groups is not None:
            units = effective_count(self.groups[self.positive], weights)
        return units if weights is None else min(units, weights.sum() / weights.max())


@dataclass(frozen=True)
class Draws:
    """Bootstrap draws of a metric.

    values: (scorers, draws). weight: (draws,), the positives' total weight in each draw, in units
    of independent rows.
    """

    values: np.ndarray
    weight: np.ndarray


def widened(value: float, bounds: Iterable[float], factor: float, least: float) -> list[float]:
    """The bounds, made to include the value and stretched around it, but within `least` and 1."""
    low, high = bounds
    low, high = (end + (factor - 1) * (end - value) for end in (min(low, value), max(high, value)))
    return [max(low, least), min(high, 1)]


def draw_metric(
    sample: Sample, metric: str, tail: float, draws: int, rng: np.random.Generator
) -> Draws:
    """Bootstrap draws of `tpr_at_fpr`, `pauc` or `auc`. All the scorers get the same weights."""
    scores = _lump_low_negatives(sample, 1 if metric == "auc" else tail)
    negatives, negative_cells = _distinct(scores[:, ~sample.positive])
    orders = np.argsort(-negatives, axis=1)
    ranks = [
        np.searchsorted(-low[order], -high, side)
        for low, order, high in zip(negatives, orders, scores[:, sample.positive], strict=True)
        for side in ("left", "right")
    ]
    # Rows that every scorer ranks alike are merged into a cell, which needs one random weight.
    ranked, positive_cells = _distinct(np.array(ranks))
    cells = np.empty(len(sample.positive), int)
    cells[~sample.positive] = negative_cells
    cells[sample.positive] = positive_cells + len(orders[0])
    weigh, size = _weigher(cells, sample, rng)

    values, totals = [], []
    for start in range(0, draws, at_once := max(1, _WEIGHTS_AT_ONCE // size)):
        low, high = np.split(weigh(min(at_once, draws - start)), [len(orders[0])], axis=1)
        low /= low.sum(axis=1, keepdims=True)
        credits = (
            _credit(low[:, order], above, not_below, metric, tail)
            for order, above, not_below in zip(orders, ranked[::2], ranked[1::2], strict=True)
        )
        totals.append(high.sum(axis=1))
        values.append([(high * credit).sum(axis=1) / totals[-1] for credit in credits])
    unit = sample.positive.sum() / sample.positive_units
    return Draws(np.hstack(values), np.concatenate(totals) / unit)


def draw_auc(sample: Sample, draws: int, rng: np.random.Generator) -> Draws:
    """Draws of one scorer's AUC, from a beta distribution with DeLong's variance.

    This avoids weighting every row, which is slow for a large test set.
    """
    low, high = sample.scores[0, ~sample.positive], sample.scores[0, sample.positive]
    if (weights := sample.weights) is None:
        beaten = doubled_ranks(high, low) / (2 * len(low))
        beating = 1 - doubled_ranks(low, high) / (2 * len(high))
    else:
        beaten = shares_below(high, low, weights[~sample.positive])
        beating = 1 - shares_below(low, high, weights[sample.positive])
    area = min(np.average(beaten, weights=at(weights, sample.positive)), 1)
    influence: np.ndarray = np.empty(len(sample.positive))
    influence[sample.positive] = (beaten - area) / len(high)
    influence[~sample.positive] = (beating - area) / len(low)
    if weights is not None:
        influence *= weights
    if sample.groups is not None:
        influence = np.bincount(np.unique(sample.groups, return_inverse=True)[1], influence)
    worth = area * (1 - area) / (np.square(influence).sum() + 1e-18)
    values = rng.beta(area * worth, (1 - area) * worth, draws) if worth else np.full(draws, area)
    return Draws(values[None], rng.standard_gamma(sample.positive_units, draws))


def _lump_low_negatives(sample: Sample, tail: float) -> np.ndarray:
    """The scores, with -inf for those far below any threshold that a draw can set."""
    if sample.weights is not None:
        return np.where(sample.scores < _cuts_by_weight(sample, tail), -np.inf, sample.scores)
    negatives = np.sort(sample.scores[:, ~sample.positive], axis=1)
    rows = negatives.shape[1]
    largest = 1 if sample.groups is None else np.unique(sample.groups, return_counts=True)[1].max()
    cut = negatives[:, [max(0, rows - int(2 * tail * rows) - 30 * largest)]]
    return np.where(sample.scores < cut, -np.inf, sample.scores)


def _cuts_by_weight(sample: Sample, tail: float) -> np.ndarray:
    """For each scorer, a score that no draw's threshold falls to: (scorers, 1)."""
    assert sample.weights is not None
    negatives, weights = sample.scores[:, ~sample.positive], sample.weights[~sample.positive]
    units = weights
    if sample.groups is not None:
        units = group_totals(sample.groups[~sample.positive], weights)
    level = max(1 - 2 * tail - 30 * units.max() / weights.sum(), 0)
    return np.array([[weighted_quantile(scores, weights, level)] for scores in negatives])


def _distinct(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct columns, and each original column's index among them."""
    order = np.lexsort(columns)
    ordered = columns[:, order]
    is_new = np.append(True, (ordered[:, 1:] != ordered[:, :-1]).any(axis=0))
    places = np.empty(len(order), int)
    places[order] = np.cumsum(is_new) - 1
    return ordered[:, is_new], places


def _weigher(
    cells: np.ndarray, sample: Sample, rng: np.random.Generator
) -> tuple[Callable[[int], np.ndarray], int]:
    """A function that draws the cells' weights, (draws, cells), and the array size per draw."""
    groups, weights = sample.groups, sample.weights
    if groups is None and weights is not None:
        # A cell's weight is one gamma variable, with the mean and variance of its rows' sum.
        sums = np.bincount(cells, weights)
        scales = np.bincount(cells, weights**2) / sums.clip(1e-300)
        shapes = sums / scales.clip(1e-300)
        return lambda draws: rng.standard_gamma(shapes, (draws, len(sums))) * scales, len(sums)
    if groups is None:
        counts = np.bincount(cells)
        return lambda draws: rng.standard_gamma(counts, (draws, len(counts))), len(counts)
    _, groups = np.unique(groups, return_inverse=True)
    held = sparse.csr_array((np.ones(len(cells)) if weights is None else weights, (cells, groups)))
    size = max(held.shape)
    return lambda draws: (held @ rng.standard_exponential((held.shape[1], draws))).T, size


def _credit(
    weights: np.ndarray, above: np.ndarray, not_below: np.ndarray, metric: str, tail: float
) -> np.ndarray:
    """Each cell of positives' contribution to the metric, (draws, positives).

    weights: (draws, negatives), ordered by falling score. `above` counts the negatives that
    outscore each positive, and `not_below` includes the ties.
    """
    mass = np.zeros((len(weights), weights.shape[1] + 1))
    np.cumsum(weights, axis=1, out=mass[:, 1:])
    fpr_to_catch = mass[:, not_below]
    if metric == "auc":
        return 1 - (fpr_to_catch + mass[:, above]) / 2
    if metric == "pauc":
        return np.maximum(0, 1 - fpr_to_catch / tail)
    return fpr_to_catch <= tail
