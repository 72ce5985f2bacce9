"""The effective sample size of rows that come in groups."""

import numpy as np


def effective_count(groups: np.ndarray) -> float:
    """Kish's effective sample size, if the rows of a group are perfectly correlated.

    groups: (rows,), each row's group.
    """
    _, sizes = np.unique(groups, return_counts=True)
    return sizes.sum() ** 2 / np.square(sizes).sum()
