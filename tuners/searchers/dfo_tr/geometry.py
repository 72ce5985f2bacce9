"""Where to sample so that the next model is well determined, or so that nowhere is left unseen."""

import numpy as np
from scipy.spatial import KDTree

from rolltune.tuners.searchers.dfo_tr.model import monomials

_RIDGE = 1e-4
_LEAST_SPREAD = 0.01


def most_informative(options: np.ndarray, known: np.ndarray) -> int:
    """The option at which a quadratic fitted to the known steps is least determined.

    Adding it raises the determinant of the fit's normal matrix the most. Both: (points, axes).
    """
    design, rows = monomials(known), monomials(options)
    normal = design.T @ design + _RIDGE * np.eye(design.shape[1])
    return int(np.argmax((rows * np.linalg.solve(normal, rows.T).T).sum(axis=1)))


def most_remote(options: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Of each set of options, (sets, options, axes), the farthest from all known points."""
    flat = options.reshape(-1, options.shape[2])
    gaps = KDTree(known).query(flat)[0].reshape(options.shape[:2])
    return options[np.arange(len(options)), gaps.argmax(axis=1)]


def scatter_around(best: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Points near the best ones, (points, axes) in order of merit, and most near the first.

    They reach as far as those are spread, or less by up to a factor of 30, since a rate is a step
    function with steps of every size.
    """
    parents = best[(len(best) * rng.random(count) ** 2).astype(int)]
    spread = best.std(axis=0) + _LEAST_SPREAD
    reach = spread * 30 ** -rng.random((count, 1))
    points = parents + reach * rng.standard_normal(parents.shape)
    # Reflected, not clipped, or many would coincide on the cube's faces.
    return 1 - np.abs(1 - np.abs(points))
