"""Where to sample so that the next model is well determined, or so that nowhere is left unseen."""

import numpy as np
from scipy.spatial.distance import cdist

from rolltune.tuners.searchers.dfo_tr.model import monomials

_RIDGE = 1e-4


def most_informative(options: np.ndarray, known: np.ndarray) -> int:
    """The option at which a quadratic fitted to the known steps is least determined.

    Adding it raises the determinant of the fit's normal matrix the most. Both: (points, axes).
    """
    design, rows = monomials(known), monomials(options)
    normal = design.T @ design + _RIDGE * np.eye(design.shape[1])
    return int(np.argmax((rows * np.linalg.solve(normal, rows.T).T).sum(axis=1)))


def most_remote(options: np.ndarray, known: np.ndarray) -> int:
    """The option farthest from its nearest known point."""
    return int(np.argmax(cdist(options, known).min(axis=1)))
