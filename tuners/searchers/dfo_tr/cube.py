"""The search domain: the unit cube, in which some axes may be discrete or unbounded."""

import numpy as np

from rolltune.roll.errors import InputError
from rolltune.tuners.space import Space

# A model's memory grows with the square of its coordinates: its axes, and its choices' indicators.
_MOST_AXES, _MOST_INDICATORS = 2000, 200


def check_axes(axes: int) -> None:
    if axes > _MOST_AXES:
        raise InputError(
            f"DFO-TR searches up to {_MOST_AXES:,} variables, not {axes:,}: its memory grows with "
            "the square of their number."
        )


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
        from it. In a cube of many choices, only those that the points make have an indicator.
        """
        steps = [(points - centre)[:, self.ordered] / scales[self.ordered]]
        for axis in np.flatnonzero(self.levels):
            if self._has_many_choices:
                levels = np.unique(points[:, axis])
            else:
                levels = (np.arange(self.levels[axis]) + 0.5) / self.levels[axis]
            steps.append(points[:, [axis]] == levels[levels != centre[axis]])
        return np.hstack(steps)

    def embeddable(self, points: np.ndarray, centre: np.ndarray) -> int:
        """How many of the first `points`, at least one, `embed` takes within its limit.

        Little is lost with the rest: a point that alone makes a choice only fixes that choice's
        coefficient, and says nothing of the ordered axes.
        """
        if not self._has_many_choices:
            return len(points)
        added = np.zeros(len(points), int)
        for axis in np.flatnonzero(self.levels):
            levels, first_uses = np.unique(points[:, axis], return_index=True)
            added[first_uses[levels != centre[axis]]] += 1
        return max(1, int(np.sum(added.cumsum() <= _MOST_INDICATORS)))

    @property
    def _has_many_choices(self) -> bool:
        return self.levels.sum() > _MOST_INDICATORS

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
