"""The trust-region loop, in batches, within the unit cube."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.searchers.dfo_tr.geometry import most_informative, most_remote, scatter_around
from rolltune.tuners.searchers.dfo_tr.model import Quadratic, coefficient_count, fit_quadratic
from rolltune.tuners.searchers.dfo_tr.subproblem import minimise_in_box
from rolltune.tuners.space import Space

_FIRST_RADIUS, _LARGEST_RADIUS, _SMALLEST_RADIUS = 0.25, 0.5, 1e-4
_GROWTH, _SHRINKAGE = 1.5, 0.5
_GOOD_RATIO = 0.6
# The model's minimisers at these multiples of the radius lead a batch.
_STEP_RADII = (1.0, 0.5, 2.0, 0.25)
# Points within this many radii of the centre count as the region's own.
_NEAR = 2.0
_EXPLORED_SHARE = 0.25
_OPTIONS = 64
_REMEMBERED = 1000
_LEADERS = 24


@dataclass(frozen=True)
class _Proposal:
    """`promised` is the decrease that the model predicted, for its own minimisers."""

    index: int
    promised: float = 0.0


class TrustRegionSearcher:
    """Fit a quadratic around the best point, step to its minimum, and resize the region.

    A batch also holds points that keep the model well determined, and some far from all others.
    What room a large one has left goes to points scattered around the best so far.
    A region that has collapsed, or is flat at its widest, is left for an unexplored place.
    """

    def __init__(self, space: Space, budget: Budget, seed: int) -> None:
        self._space = space
        self._axes = len(space)
        self._rng = np.random.default_rng(seed)
        self._points = np.empty((0, self._axes))
        # NaN while a point is pending, and infinite if it failed.
        self._losses = np.empty(0)
        self._centre: int | None = None
        self._radius = _FIRST_RADIUS
        self._opening = self._stencil(np.full(self._axes, 0.5))
        self._needs_geometry = False

    def ask(self, count: int) -> list[Candidate]:
        proposals: list[_Proposal] = []
        while self._opening and len(proposals) < count:
            if self._is_new(point := self._opening.pop(0)):
                proposals.append(self._propose(point))
        if self._centre is not None and len(proposals) < count:
            local = count - int(count * _EXPLORED_SHARE)
            # One at a time, a step and a repair take turns. A batch has room for both.
            steps = 0 if local == 1 and self._needs_geometry else max(1, local // 2)
            for point, promised in self._model_steps(self._centre) if steps else ():
                if len(proposals) < steps and self._is_new(point):
                    proposals.append(self._propose(point, promised))
            # More repairs than the model has coefficients would add little to it.
            for _ in range(min(local - len(proposals), coefficient_count(self._axes))):
                proposals.append(self._propose(self._repair_point(self._centre)))
            proposals += self._propose_all(self._scattered_points(local - len(proposals)))
        while len(proposals) < count:
            # A few at a time, so that they also keep away from each other.
            few = math.ceil((count - len(proposals)) / 4)
            proposals += self._propose_all(self._remote_points(few))
        return [Candidate(self._space.at(self._points[p.index]), p) for p in proposals]

    def tell(self, observations: Sequence[Observation]) -> None:
        told: list[_Proposal] = [observation.candidate.handle for observation in observations]
        for proposal, observation in zip(told, observations, strict=True):
            self._losses[proposal.index] = np.inf if observation.loss is None else observation.loss
        best = min(told, key=lambda proposal: self._losses[proposal.index])
        if self._centre is None:
            self._centre = best.index if np.isfinite(self._losses[best.index]) else None
        elif self._losses[best.index] < self._losses[self._centre]:
            self._move(self._centre, best)
        elif not self._opening:
            self._stay(self._centre, stepped=any(proposal.promised for proposal in told))

    def _move(self, centre: int, best: _Proposal) -> None:
        length = self._distances(centre)[best.index]
        decrease = self._losses[centre] - self._losses[best.index]
        if best.promised:
            good = decrease >= _GOOD_RATIO * best.promised
            wanted = max(_SHRINKAGE * self._radius, (_GROWTH if good else 1) * length)
            self._radius = min(wanted, _LARGEST_RADIUS)
        elif length > _NEAR * self._radius:
            self._radius = _FIRST_RADIUS
        self._centre, self._needs_geometry = best.index, False

    def _stay(self, centre: int, *, stepped: bool) -> None:
        """Nothing improved. Blame the radius only if the model had points enough to be trusted."""
        near = (self._distances(centre) <= _NEAR * self._radius) & ~np.isnan(self._losses)
        trusted = near.sum() > 2 * self._axes
        self._needs_geometry = stepped and not trusted
        if not trusted:
            return
        if np.all(self._losses[near] == self._losses[centre]):
            # On a plateau, look wider while wider is flat too; else this region is used up.
            everywhere = self._losses[np.isfinite(self._losses)]
            if self._radius < _LARGEST_RADIUS and np.ptp(everywhere) == 0:
                self._radius = _LARGEST_RADIUS
            else:
                self._restart()
            return
        self._radius *= _SHRINKAGE
        if self._radius < _SMALLEST_RADIUS:
            self._restart()

    def _restart(self) -> None:
        self._centre, self._radius = None, _FIRST_RADIUS
        self._opening = self._stencil(self._remote_points(1)[0])

    def _stencil(self, middle: np.ndarray) -> list[np.ndarray]:
        """The middle, and a step each way along each axis."""
        middle = middle.clip(_FIRST_RADIUS / 2, 1 - _FIRST_RADIUS / 2)
        offsets = _FIRST_RADIUS * np.vstack([np.eye(self._axes), -np.eye(self._axes)])
        return list(self._space.snap(np.vstack([middle, middle + offsets])))

    def _model_steps(self, centre: int) -> Iterator[tuple[np.ndarray, float]]:
        model, origin = self._model(centre), self._points[centre]
        for multiple in _STEP_RADII:
            low = np.maximum(-origin / self._radius, -multiple)
            high = np.minimum((1 - origin) / self._radius, multiple)
            point = self._space.snap(origin + self._radius * minimise_in_box(model, low, high))
            promised = model.constant - model((point - origin) / self._radius)
            if promised > 0:
                yield point, promised

    def _model(self, centre: int) -> Quadratic:
        """A model of the nearest losses, in units of the radius, that trusts far points less."""
        distances = self._distances(centre) / self._radius
        usable = np.flatnonzero(np.isfinite(self._losses))
        count = max(coefficient_count(self._axes), np.sum(distances[usable] <= _NEAR))
        nearest = usable[np.argsort(distances[usable], kind="stable")][:count]
        return fit_quadratic(
            (self._points[nearest] - self._points[centre]) / self._radius,
            self._losses[nearest] - self._losses[centre],
            weights=1 / (1 + distances[nearest] ** 3),
        )

    def _repair_point(self, centre: int) -> np.ndarray:
        origin = self._points[centre]
        offsets = self._rng.uniform(-1, 1, (_OPTIONS, self._axes))
        near = self._points[self._distances(centre) <= _NEAR * self._radius]

        def choose(options: np.ndarray) -> int:
            steps = (options - origin) / self._radius
            return most_informative(steps, (near - origin) / self._radius)

        point = self._new_point(origin + self._radius * offsets, choose)
        return self._remote_points(1)[0] if point is None else point

    def _remote_points(self, count: int) -> np.ndarray:
        options = self._rng.random((count, _OPTIONS // 4, self._axes))
        return self._space.snap(most_remote(options, self._points[-_REMEMBERED:]))

    def _scattered_points(self, count: int) -> np.ndarray:
        # Of equal losses the latest come first, so that the search drifts along a plateau.
        ranked = len(self._losses) - 1 - np.argsort(self._losses[::-1], kind="stable")[:_LEADERS]
        leaders = self._points[ranked[np.isfinite(self._losses[ranked])]]
        return self._space.snap(scatter_around(leaders, count, self._rng))

    def _new_point(
        self, options: np.ndarray, choose: Callable[[np.ndarray], int]
    ) -> np.ndarray | None:
        """The chosen one of the options that have not been tried, if there are any."""
        options = self._space.snap(options)
        while len(options):
            point = options[choose(options)]
            if self._is_new(point):
                return point
            options = options[(options != point).any(axis=1)]
        return None

    def _is_new(self, point: np.ndarray) -> bool:
        # Nearly coincident points tell a model nothing, and make its fit ill-conditioned.
        return bool(np.all(np.abs(self._points - point).max(axis=1) > 0.02 * self._radius))

    def _distances(self, centre: int) -> np.ndarray:
        return np.abs(self._points - self._points[centre]).max(axis=1)

    def _propose(self, point: np.ndarray, promised: float = 0.0) -> _Proposal:
        return self._propose_all(point[None], promised)[0]

    def _propose_all(self, points: np.ndarray, promised: float = 0.0) -> list[_Proposal]:
        first = len(self._points)
        self._points = np.vstack([self._points, points])
        self._losses = np.append(self._losses, np.full(len(points), np.nan))
        return [_Proposal(index, promised) for index in range(first, len(self._points))]
