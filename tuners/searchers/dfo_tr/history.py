"""The points that have been evaluated, and those still pending."""

import numpy as np

# Each proposal scans the whole history, so old, poor points are dropped to bound its cost.
_BEST_KEPT, _LATEST_KEPT, _SLACK = 300, 900, 100


class History:
    """The evaluated and pending points. `losses` is infinite where an evaluation failed."""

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
        """The indices of the successful points, best first.

        Ties go to the latest point, so that the search drifts along a plateau.
        """
        order = len(self.losses) - 1 - np.argsort(self.losses[::-1], kind="stable")
        return order[: np.isfinite(self.losses).sum()]

    def taken(self) -> np.ndarray:
        """The evaluated and pending points together, (points, axes)."""
        out = np.array(list(self.pending.values())[-_LATEST_KEPT:])
        return np.vstack([self.points, out]) if len(out) else self.points

    @property
    def is_flat(self) -> bool:
        """Whether all successful points have the same loss."""
        found = self.losses[np.isfinite(self.losses)]
        return bool(np.all(found == found[:1]))
