"""Choosing sample points: to make the next model well determined, or to fill the space."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.spatial.distance import cdist

_LINEAR_VARIANCE = 100.0
_REMAINDER = 0.1


def poisedness(steps: np.ndarray, reach: float) -> tuple[float, np.ndarray]:
    """How well `steps`, (points, axes), determine the gradient in the worst direction.

    Returns that measure and the direction. The measure is 1 for a step along each axis, and 0 for
    steps in a hyperplane. Beyond `reach`, a step's weight falls with the square of its length,
    since curvature then distorts the slope that it measures.
    """
    squares = (steps**2).sum(axis=1) + 1e-300
    weights = np.minimum(1, reach**2 / squares) ** 2 * np.minimum(1, squares * reach**4) / squares
    spreads, directions = np.linalg.eigh((steps.T * weights) @ steps)
    return float(spreads[0]), directions[:, 0]


def most_informative(options: np.ndarray, known: np.ndarray, count: int) -> list[int]:
    """The indices of up to `count` options that best determine a quadratic model.

    options and known: (points, axes). Each is chosen greedily where the model's variance is
    highest, given `known` and the earlier choices. That raises the determinant of the model's
    system the most.
    """

    def covariance(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        products = these @ those.T
        return _LINEAR_VARIANCE * (1 + products) + products**2

    remainder = _REMAINDER * (known**2).sum(axis=1) ** 3 + 1e-6
    factor = np.linalg.cholesky(covariance(known, known) + np.diag(remainder))
    explained = solve_triangular(factor, covariance(known, options), lower=True, check_finite=False)
    left = covariance(options, options) - explained.T @ explained
    chosen: list[int] = []
    for _ in range(min(count, len(options))):
        variances = left.diagonal().copy()
        variances[chosen] = -np.inf
        chosen.append(best := int(variances.argmax()))
        left -= np.outer(left[best], left[best]) / (abs(left[best, best]) + _REMAINDER)
    return chosen


def most_remote(options: np.ndarray, known: np.ndarray, count: int) -> list[int]:
    """The indices of `count` options, each the farthest from `known` and the earlier choices."""
    gaps = cdist(options, known).min(axis=1, initial=np.inf)
    chosen = []
    for _ in range(count):
        chosen.append(best := int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(options - options[best], axis=1))
    return chosen


def latin_hypercube(count: int, axes: int, rng: np.random.Generator) -> np.ndarray:
    """Points of the unit cube, one in each of `count` slices of every axis."""
    return (rng.random((count, axes)).argsort(axis=0) + rng.random((count, axes))) / count
