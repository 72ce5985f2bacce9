"""The trust-region subproblem: minimise a quadratic within a ball and bounds."""

import numpy as np

from rolltune.tuners.searchers.dfo_tr.model import Quadratic

_TINY = 1e-12


def minimise_in_ball(model: Quadratic, radius: float) -> tuple[np.ndarray, float]:
    """The global minimiser with |s| <= radius, and its multiplier (Moré and Sorensen, 1983)."""
    curvatures, directions = np.linalg.eigh(model.hessian)
    slopes = directions.T @ model.gradient
    size = np.abs(curvatures).max() + np.linalg.norm(slopes) / radius
    if size == 0:
        return np.zeros_like(slopes), 0.0
    least = max(0.0, -curvatures[0])
    gaps, slopes = (curvatures + least) / size, slopes / size
    # 1 / |s| is concave in the shift, so Newton's method converges from any lower bound.
    shift = max((np.abs(slopes) / radius - gaps).max(), _TINY)
    for _ in range(100):
        step = -slopes / (gaps + shift)
        length = np.linalg.norm(step)
        if length <= radius * (1 + _TINY):
            break
        shift += (length / radius - 1) * length**2 / (step @ (step / (gaps + shift)))
    if least > _TINY * size and length < radius:
        # The hard case: the gradient has no component along the most negative curvature.
        step[0] = np.copysign(np.sqrt(max(radius**2 - step[1:] @ step[1:], 0)), step[0])
    return directions @ step, least + shift * size


def minimise_in_region(
    model: Quadratic, radius: float, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """The step s that minimises the model, subject to |s| <= radius and low <= s <= high.

    low <= 0 <= high. The step is the global minimum if the model is convex, or if no bound is in
    the way. Otherwise the problem is NP-hard, and this is the best of the local minima from three
    starts.
    """
    step = minimise_in_ball(model, radius)[0]
    if np.all((step >= low) & (step <= high)):
        return step
    starts = [step.clip(low, high)]
    curvatures, directions = np.linalg.eigh(model.hessian)
    if curvatures[0] < 0:
        away = -np.copysign(radius, step @ directions[:, 0]) * directions[:, 0]
        downhill = -model.gradient * radius / (np.linalg.norm(model.gradient) + 1e-300)
        starts += [away.clip(low, high), downhill.clip(low, high)]
    found = [_active_set(model, radius, low, high, start) for start in starts]
    return min([*found, np.zeros_like(step)], key=model)


def _active_set(
    model: Quadratic, radius: float, low: np.ndarray, high: np.ndarray, step: np.ndarray
) -> np.ndarray:
    """A local minimum within the ball and the bounds, by an active-set method from `step`.

    Each pass solves for the free axes. It then fixes an axis that hits its bound, or frees one
    whose gradient leads back inside.
    """
    best, free = step, (step > low) & (step < high)
    for _ in range(3 * len(step) + 3):
        room = radius**2 - step[~free] @ step[~free]
        target, multiplier = step.copy(), 0.0
        if free.any() and room > 0:
            target[free], multiplier = minimise_in_ball(model.along(free, step), room**0.5)
        allowed = target.clip(low, high)
        if (blocked := np.flatnonzero(allowed != target)).size:
            shares = (allowed - step)[blocked] / (target - step)[blocked]
            step = (step + shares.min() * (target - step)).clip(low, high)
            first = blocked[shares.argmin()]
            step[first], free[first] = allowed[first], False
            best = min(best, step, key=model)
            continue
        step, best = target, min(best, target, key=model)
        if room <= _TINY * radius**2:
            multiplier = max(0.0, -model.slope(step) @ step / radius**2)
        pull = model.slope(step) + multiplier * step
        inwards = np.where(free | (low == high), 0, np.where(step <= low, -pull, pull))
        if inwards.max() <= _TINY * np.abs(model.slope(step)).max():
            break
        free[inwards.argmax()] = True
    return best
