"""Row weights. They say how much of the population a row stands for, and add no evidence."""

import numpy as np

# The negatives' weights and the positives', each (rows of that class,).
ClassWeights = tuple[np.ndarray, np.ndarray]


def uneven(weights: np.ndarray | None) -> np.ndarray | None:
    """The weights, or None if they are all equal, and so change no rate."""
    return None if weights is None or not len(weights) or np.ptp(weights) == 0 else weights


def at(weights: np.ndarray | None, rows: np.ndarray) -> np.ndarray | None:
    return None if weights is None else weights[rows]


def stakes(
    positive: np.ndarray, weights: np.ndarray | None, values: np.ndarray | None
) -> np.ndarray | None:
    """What each row counts for in the objective: its weight, times its value if it is positive."""
    if values is None:
        return weights
    return np.where(positive, values, 1) * (1 if weights is None else weights)


def within_class(weights: np.ndarray | None, positive: np.ndarray) -> np.ndarray | None:
    """Each weight over its class's mean, or None if each class's are all equal.

    A ROC curve depends on nothing else.
    """
    if weights is None or all(uneven(weights[c]) is None for c in (positive, ~positive)):
        return None
    means = np.bincount(positive, weights, 2) / np.bincount(positive, minlength=2).clip(1)
    own = means[positive.astype(int)]
    # If a few positives are all worth nothing, they count equally.
    return np.divide(weights, own, out=np.ones(len(own)), where=own > 0)


def by_class(weights: np.ndarray | None, positive: np.ndarray) -> ClassWeights | None:
    """`within_class`, split into the two classes."""
    relative = within_class(weights, positive)
    return None if relative is None else (relative[~positive], relative[positive])


def kish_count(weights: np.ndarray) -> float:
    """How many rows of equal weight would give as precise a mean (Kish, 1965)."""
    squares = np.square(weights).sum()
    return float(weights.sum() ** 2 / squares) if squares else 0


def drawn_by_weight(weights: np.ndarray, count: int, offset: float = 0.5) -> np.ndarray:
    """`count` positions, each as often as its weight calls for, to within one time."""
    totals = np.cumsum(weights)
    return np.searchsorted(totals, (np.arange(count) + offset) / count * totals[-1])


def weighted_quantile(
    values: np.ndarray, weights: np.ndarray, levels: float | np.ndarray
) -> np.ndarray:
    """The least values with at least the share `levels` of the weight at or below them."""
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return values[order[np.searchsorted(totals, np.multiply(levels, totals[-1]))]]
