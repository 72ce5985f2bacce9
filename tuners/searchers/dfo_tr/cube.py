"""The search domain: the unit cube, in which some axes may be discrete or unbounded."""

import numpy as np

from rolltune.tuners.space import Space


class Cube:
    """A box of continuous axes. Bounds are 0 and 1, or wider for an axis with no natural scale."""

    def __init__(self, low: np.ndarray, high: np.ndarray) -> None:
        self.low, self.high = low, high
        self.axes = len(low)
        # The number of choices on each categorical axis, and 0 on each ordered axis.
        self.levels = np.zeros(self.axes, int)

    @property
    def ordered(self) -> np.ndarray:
        return self.levels == 0

    def snap(self, points: np.ndarray) -> np.ndarray:
        """The nearest points, (..., axes), that can be evaluated."""
        return points.clip(self.low, self.high)

    def cell_widths(self, point: np.ndarray) -> np.ndarray:
        """The distance to the neighbouring value along each axis, or 0 on a continuous axis."""
        return np.zeros(self.axes)

    def reflect(self, points: np.ndarray) -> np.ndarray:
        """Like `snap`, but reflects outside points off the bounds, so they do not pile up there."""
        return self.snap(2 * points.clip(self.low, self.high) - points)

    def embed(self, points: np.ndarray, centre: np.ndarray, scales: np.ndarray) -> np.ndarray:
        """The model's coordinates of `points`, (points, axes), relative to `centre`.

        Ordered axes come first, as steps divided by `scales`. Each categorical axis follows,
        one-hot encoded with the centre's choice as all zeros, so every other choice is equally far
        from it.
        """
        steps = [(points - centre)[:, self.ordered] / scales[self.ordered]]
        for axis in np.flatnonzero(self.levels):
            levels = (np.arange(self.levels[axis]) + 0.5) / self.levels[axis]
            steps.append(points[:, [axis]] == levels[levels != centre[axis]])
        return np.hstack(steps)

    def distances(self, points: np.ndarray, centre: np.ndarray, scales: np.ndarray) -> np.ndarray:
        """Each point's distance from `centre`: the norm of its `embed` coordinates."""
        steps = (points - centre) / scales
        steps[:, ~self.ordered] = steps[:, ~self.ordered] != 0
        return np.sqrt(np.einsum("pa,pa->p", steps, steps))


class SpaceCube(Cube):
    """The unit cube of a search space."""

    def __init__(self, space: Space) -> None:
        super().__init__(np.zeros(len(space)), np.ones(len(space)))
        self._space = space
        self.levels = space.levels

    def snap(self, points: np.ndarray) -> np.ndarray:
        return self._space.snap(points)

    def cell_widths(self, point: np.ndarray) -> np.ndarray:
        axes = zip(self._space.free.values(), point, strict=True)
        return np.array([domain.cell_width(unit) for domain, unit in axes])
