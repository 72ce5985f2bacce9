"""The initial mean and step size of an evolution strategy that is told results before any ask."""

from collections.abc import Sequence

import numpy as np

from rolltune.tuners.searchers.base import Observation
from rolltune.tuners.space import Space

_FEWEST_LEADERS = 4
_LEAST_SPREAD = 0.01


def warm_start(
    space: Space, observations: Sequence[Observation], spread: float
) -> tuple[np.ndarray, float]:
    """The best point, and the RMS distance per axis to the next best, capped at `spread`.

    With no results, the point is the cube's middle. Evolution strategies learn little or nothing
    from points that they did not propose, so without this a study would start over whenever its
    server restarts.
    """
    ranked = sorted((o.loss, i) for i, o in enumerate(observations) if o.loss is not None)
    leaders = [
        space.locate(observations[i].candidate.params)
        for _, i in ranked[: max(_FEWEST_LEADERS, len(ranked) // 8)]
    ]
    if len(leaders) >= _FEWEST_LEADERS:
        found = np.sqrt(np.mean(np.square(leaders[1:] - leaders[0])))
        spread = float(np.clip(found, _LEAST_SPREAD, spread))
    return leaders[0] if leaders else np.full(len(space), 0.5), spread
