"""Putting one model's scores on the scale of another."""

import numpy as np

from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import expected_quantiles


def by_rank(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Replace each score by the one of equal rank among `others`, which score the same rows."""
    ordered = np.sort(scores)
    middle = (np.searchsorted(ordered, scores) + np.searchsorted(ordered, scores, "right") - 1) // 2
    return np.sort(others)[middle]


def landmarks(
    unseen: np.ndarray, threshold: float, target: Target, weights: np.ndarray | None = None
) -> np.ndarray:
    """The threshold, and then quantiles of a model's `unseen` scores of the limited class."""
    tails = target.tail * 2.0 ** np.arange(30)
    tails = np.array([*tails[tails < 0.5], 0.5, 0.9])
    levels = 1 - tails if target.kind == "fpr" else tails
    return np.append(threshold, expected_quantiles(unseen, levels, weights))


def by_landmarks(scores: np.ndarray, own: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Move scores so that their model's `own` landmarks fall on the `wanted` ones.

    The order is kept, and so is each score's side of the threshold.
    """
    is_flagged, threshold = scores > own[0], wanted[0]
    # The map must rise, so landmarks that tie, or lie on different sides of the threshold, go.
    marks = np.array([own, wanted])
    marks = marks[:, np.append(True, (own[1:] - own[0]) * (wanted[1:] - threshold) > 0)]
    for side in (0, 1):
        marks = marks[:, np.unique(marks[side], return_index=True)[1]]
    own, wanted = marks
    slope = np.ptp(wanted) / np.ptp(own) if len(own) > 1 else 1
    scores = scores.astype(np.float64)
    moved = np.interp(scores, own, wanted) + slope * (scores - scores.clip(own[0], own[-1]))
    just_above = np.nextafter(threshold, np.inf)
    return np.where(is_flagged, np.maximum(moved, just_above), np.minimum(moved, threshold))
