"""The trust-region subproblem. The region is a box, so with the bounds it is still a box."""

import numpy as np

from rolltune.tuners.searchers.dfo_tr.model import Quadratic

_MAX_SWEEPS = 30


def minimise_in_box(model: Quadratic, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """A step from `low` <= 0 to `high` >= 0 that minimises the model.

    It is the minimum of a convex model, and else the best of several local minima.
    """
    least_curved = np.linalg.eigh(model.hessian).eigenvectors[:, 0]
    downhill = [-model.gradient, least_curved, -least_curved]
    starts = [np.zeros_like(low), *(np.where(direction > 0, high, low) for direction in downhill)]
    return min((_descend(model, start, low, high) for start in starts), key=model)


def _descend(model: Quadratic, step: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Exact moves along each axis find the active bounds; Newton's step settles the rest."""
    for _ in range(_MAX_SWEEPS):
        before = step
        for direction in np.eye(len(step)):
            step = _best_on_line(model, step, direction, low, high)
        free = (step > low) & (step < high)
        if free.any():
            newton = np.zeros_like(step)
            newton[free] = np.linalg.lstsq(model.hessian[free][:, free], -model.slope(step)[free])[
                0
            ]
            step = _best_on_line(model, step, newton, low, high)
        if np.abs(step - before).max() < 1e-10:
            break
    return step


def _best_on_line(
    model: Quadratic, step: np.ndarray, direction: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    moving = np.abs(direction) > 1e-14
    if not moving.any():
        return step
    limits = np.array([low - step, high - step])[:, moving] / direction[moving]
    back, forth = limits.min(axis=0).max(), limits.max(axis=0).min()
    slope, curvature = model.slope(step) @ direction, direction @ model.hessian @ direction
    if curvature > 0:
        length = min(max(-slope / curvature, back), forth)
    else:
        length = min((0, back, forth), key=lambda t: t * (slope + t * curvature / 2))
    return (step + length * direction).clip(low, high)
