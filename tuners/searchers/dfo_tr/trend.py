"""A restart point from the large-scale trend of the local minima found so far."""

import numpy as np

from rolltune.tuners.searchers.dfo_tr.cube import Cube
from rolltune.tuners.searchers.dfo_tr.history import History
from rolltune.tuners.searchers.dfo_tr.model import Misfit, Samples
from rolltune.tuners.searchers.dfo_tr.subproblem import minimise_in_region

SPACING = 0.03
_MOST_POINTS = 100
_ISOTROPIC_VARIANCE = 10.0


def trend_minimum(cube: Cube, history: History, radius: float) -> np.ndarray:
    """The minimum, within `radius` of the best point, of a quadratic regression on the history.

    The regression treats small basins as noise. It uses only the best point of each cluster, or the
    heavily sampled basins would outweigh the rest.
    """
    left, scales = history.ranking(), np.full(cube.axes, SPACING)
    kept: list[int] = []
    while len(left) and len(kept) < _MOST_POINTS:
        kept.append(left[0])
        left = left[cube.distances(history.points[left], history.points[left[0]], scales) > 1]
    point, ordered = history.points[kept[0]].copy(), cube.ordered
    samples = Samples(
        (history.points[kept] - point)[:, ordered] / radius,
        history.losses[kept] - history.losses[kept[0]],
        isotropic=_ISOTROPIC_VARIANCE,
    )
    model = samples.fit(samples.likeliest_misfit(Misfit(), noisy=True)).model
    low, high = ((bound - point)[ordered] / radius for bound in (cube.low, cube.high))
    point[ordered] += radius * minimise_in_region(model, 1, low, high)
    return cube.snap(point)
