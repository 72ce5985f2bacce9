"""The points that have been evaluated, and those that are out."""

import numpy as np

# A search consults all that it remembers, so it forgets old, poor points to keep its pace.
_BEST_KEPT, _LATEST_KEPT, _SLACK = 300, 900, 100


class History:
    """`losses` is infinite where a point failed."""

    def __init__(self, axes: int) -> None:
        self.points = np.empty((0, axes))
        self.losses = np.empty(0)
        self.pending: dict[int, np.ndarray] = {}
        self.told = 0

    def add(self, points: np.ndarray, losses: np.ndarray) -> None:
        self.points = np.vstack([self.points, points])
        self.losses = np.append(self.losses, losses)
        self.told += len(losses)
        if len(self.losses) > _BEST_KEPT + _LATEST_KEPT + _SLACK:
            kept = np.arange(len(self.losses)) >= len(self.losses) - _LATEST_KEPT
            kept[self.ranking()[:_BEST_KEPT]] = True
            self.points, self.losses = self.points[kept], self.losses[kept]

    def ranking(self) -> np.ndarray:
        """Those that succeeded, best first. Ties go to the latest, to drift along a plateau."""
        order = len(self.losses) - 1 - np.argsort(self.losses[::-1], kind="stable")
        return order[: np.isfinite(self.losses).sum()]

    def taken(self) -> np.ndarray:
        """Every point that is evaluated or out."""
        out = np.array(list(self.pending.values())[-_LATEST_KEPT:])
        return np.vstack([self.points, out]) if len(out) else self.points

    @property
    def is_flat(self) -> bool:
        """Whether no two points that succeeded differ."""
        found = self.losses[np.isfinite(self.losses)]
        return bool(np.all(found == found[:1]))
