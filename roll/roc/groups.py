"""The effective sample size of rows that come in groups."""

import numpy as np

from rolltune.roll.roc.weights import kish_count


def effective_count(groups: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Kish's effective sample size, if the rows of a group are perfectly correlated.

    groups and weights: (rows,), each row's.
    """
    return kish_count(group_totals(groups, weights))


def group_totals(groups: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return np.bincount(np.unique(groups, return_inverse=True)[1], weights)
