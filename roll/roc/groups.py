"""What rows are worth when they come in groups."""

import numpy as np


def effective_count(groups: np.ndarray) -> float:
    """How many independent rows these stand for, if a group's all fare alike. groups: (rows,)."""
    _, sizes = np.unique(groups, return_counts=True)
    return sizes.sum() ** 2 / np.square(sizes).sum()
