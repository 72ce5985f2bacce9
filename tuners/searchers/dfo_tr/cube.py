"""Where the search may go: the unit cube, some of whose axes are discrete or have no bounds."""

import numpy as np

from rolltune.tuners.space import Space


class Cube:
    """Continuous axes. Bounds are 0 and 1, or farther out for an axis with no natural scale."""

    def __init__(self, low: np.ndarray, high: np.ndarray) -> None:
        self.low, self.high = low, high
        self.axes = len(low)
        # For an axis of unordered choices their number, and else 0.
        self.levels = np.zeros(self.axes, int)

    @property
    def ordered(self) -> np.ndarray:
        return self.levels == 0

    def snap(self, points: np.ndarray) -> np.ndarray:
        """The nearest points, (..., axes), that can be evaluated."""
        return points.clip(self.low, self.high)

    def cell_widths(self, point: np.ndarray) -> np.ndarray:
        """How far along each axis the next value lies, or 0 if it is continuous."""
        return np.zeros(self.axes)

    def reflect(self, points: np.ndarray) -> np.ndarray:
        """As `snap`, but without piling the points up on the faces."""
        return self.snap(2 * points.clip(self.low, self.high) - points)

    def embed(self, points: np.ndarray, centre: np.ndarray, scales: np.ndarray) -> np.ndarray:
        """Steps from the centre, over the ordered axes' scales, then 0 or 1 for each choice.

        So any two choices are equally far apart, and the centre's own are at zero.
        """
        steps = [(points - centre)[:, self.ordered] / scales[self.ordered]]
        for axis in np.flatnonzero(self.levels):
            levels = (np.arange(self.levels[axis]) + 0.5) / self.levels[axis]
            steps.append(points[:, [axis]] == levels[levels != centre[axis]])
        return np.hstack(steps)

    def distances(self, points: np.ndarray, centre: np.ndarray, scales: np.ndarray) -> np.ndarray:
        """The lengths of the embedded steps."""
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
