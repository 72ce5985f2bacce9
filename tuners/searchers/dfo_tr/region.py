"""One trust region: a centre, a radius, and the model that is trusted within it."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from rolltune.tuners.searchers.dfo_tr.cube import Cube
from rolltune.tuners.searchers.dfo_tr.geometry import most_informative, poisedness
from rolltune.tuners.searchers.dfo_tr.history import History
from rolltune.tuners.searchers.dfo_tr.model import Fit, Misfit, Samples
from rolltune.tuners.searchers.dfo_tr.subproblem import minimise_in_region

FIRST_RADIUS = 0.25
_SMALLEST_RADIUS = 1e-10
_POOR_RATIO, _GOOD_RATIO = 0.1, 0.6
_GROWTH, _SHRINKAGE, _FASTEST_SHRINKAGE = 2.0, 0.5, 0.4
# A batch starts with the model's minimisers within these multiples of the radius.
_STEP_RADII = (1.0, 2.5, 0.4)
# Points within this many radii of the centre count as near it.
_REACH = 3.0
_POISED = 0.1
_SHORTEST_REPAIR = 0.1
_OPTIONS = 32
# (Points fitted for each coefficient of the model, the most points in all).
_MODEL_POINTS, _NOISY_MODEL_POINTS = (1.5, 110), (2.25, 150)
# With noise, geometry points go where the loss should rise by this many standard deviations.
_SIGNAL = 8.0
_NOISY_REPAIRS = 2


@dataclass(frozen=True)
class Move:
    """A point to evaluate. The other fields are set only for a trust-region step.

    `promised` is the decrease that the model predicts from the centre's loss, `base`. `length` is
    the step's length in the cube, and `radius` is the trust-region radius when it was proposed.
    """

    point: np.ndarray
    promised: float = 0.0
    base: float = 0.0
    length: float = 0.0
    radius: float = 0.0


class Region:
    """A trust region. `loss` is the centre's loss: with noise, the model's estimate of it.

    It proposes steps (the model's minimisers), polls (changes of one categorical choice) and
    repairs (points that improve the geometry of the next model).
    """

    def __init__(
        self,
        cube: Cube,
        history: History,
        rng: np.random.Generator,
        centre: np.ndarray,
        loss: float,
        *,
        noisy: bool,
        radius: float = FIRST_RADIUS,
    ) -> None:
        self.centre, self.loss, self.radius = centre, loss, radius
        self.is_spent = False
        self._cube, self._history, self._rng, self._noisy = cube, history, rng, noisy
        self._misfit = Misfit()
        self.noise = 0.0
        self._has_failed = True
        self._repairs_due = 0
        self._heard_at_radius = 0
        window = 4 * (cube.axes + 1) if noisy else cube.axes + 4
        self._recent_losses: deque[float] = deque(maxlen=window)

    @property
    def recent_gain(self) -> float:
        """How much the centre's loss fell over the last few points. Infinite at first."""
        losses = self._recent_losses
        return losses[0] - self.loss if len(losses) == losses.maxlen else np.inf

    @property
    def is_rough(self) -> bool:
        """Whether the losses look noisy or have ties, or the last step failed or none was taken."""
        losses = self._history.losses[np.isfinite(self._history.losses)][-32:]
        return self._has_failed or self._misfit.noise > 0 or len(np.unique(losses)) < len(losses)

    def holds(self, point: np.ndarray, reach: float) -> bool:
        """Whether `point` is within the distance `reach` of the centre."""
        scales = np.full(self._cube.axes, reach)
        return bool(self._cube.distances(point[None], self.centre, scales)[0] < 1)

    def propose(self, count: int) -> list[Move]:
        """Up to `count` points: the model's minimisers, then points that improve the next model.

        There are fewer if the region has no more new points to offer.
        """
        moves: list[Move] = []
        while not moves and not self.is_spent:
            wants_steps = count > 1 or not self._repairs_due
            fit = self._fit() if wants_steps or self._noisy else None
            if fit and wants_steps:
                moves = self._steps(fit, count=(count + 2) // 3)
            is_stuck = wants_steps and not moves and not self._history.pending
            if is_stuck and not self._noisy and self._is_poised():
                self._shrink(_FASTEST_SHRINKAGE * self.radius)
                continue
            moves += self._polls((count - len(moves) + 2) // 3, moves)
            moves += self._repairs(count - len(moves), moves, fit)
            self._repairs_due = max(0, self._repairs_due - 1)
            self.is_spent |= not moves
        return moves

    def hear(self, outcomes: list[tuple[Move, float]]) -> None:
        """Move the centre, and resize by the best step's ratio of actual to predicted decrease."""
        steps = [(move, loss) for move, loss in outcomes if move.promised]
        before = self.loss
        self._heard_at_radius += len(outcomes)
        if not self._noisy:
            self.offer(*min(((move.point, loss) for move, loss in outcomes), key=lambda o: o[1]))
        if steps:
            self._resize(*min(steps, key=lambda step: step[1]))
        if self.loss == before and self._is_flat():
            self._widen()
        self._recent_losses.extend([before] * len(outcomes))

    def offer(self, point: np.ndarray, loss: float) -> None:
        """Move the centre to `point` if its loss is lower."""
        if loss < self.loss:
            self.centre, self.loss = point, loss

    def shift(self, change: float) -> None:
        """Account for every known loss having changed by `change`."""
        self.loss += change
        self._recent_losses.clear()

    def _resize(self, step: Move, loss: float) -> None:
        ratio = (step.base - loss) / step.promised
        self._has_failed = ratio < _POOR_RATIO
        if self._noisy:
            self._repairs_due = _NOISY_REPAIRS if abs(step.base - loss) < 3 * self.noise else 0
            if max(abs(step.base - loss), step.promised) < 3 * self.noise:
                return
        if ratio >= _POOR_RATIO:
            self._repairs_due = 0
            growth = _GROWTH if ratio >= _GOOD_RATIO else 1
            self.radius = max(_SHRINKAGE * step.radius, growth * step.length)
            diagonal = np.linalg.norm((self._cube.high - self._cube.low).clip(max=1e30))
            self.radius = min(self.radius, float(diagonal) / 2)
        elif self._is_radius_at_fault() or not np.isfinite(loss):
            wanted = min(_SHRINKAGE * step.radius, step.length)
            self._shrink(max(wanted, _FASTEST_SHRINKAGE * step.radius))
        else:
            self._repairs_due = max(self._repairs_due, 1)

    def _is_radius_at_fault(self) -> bool:
        """Whether a failed step should shrink the radius, and not first improve the geometry.

        It needs more points at this radius than there are axes, and well-poised ones. Shrinking too
        early traps the search in the nearest small local minimum.
        """
        return self._heard_at_radius > self._cube.axes and self._is_poised()

    def _shrink(self, radius: float) -> None:
        self._heard_at_radius = 0
        self.radius = min(self.radius, radius)
        widths = self._cube.cell_widths(self.centre)
        self.is_spent |= self.radius < max(_SMALLEST_RADIUS, widths.min() / 4)

    def _is_flat(self) -> bool:
        near = self._history.losses[self._distances(self._history.points) <= _REACH / 2]
        return len(near) > self._cube.axes + 1 and bool(np.all(near == near[0]))

    def _widen(self) -> None:
        """Grow the radius on a plateau. End the region if farther losses differ, or it is wide."""
        wider = self._history.losses[self._distances(self._history.points) <= 2 * _REACH]
        self.is_spent |= bool(np.any(wider != wider[0])) or self.radius > FIRST_RADIUS
        self.radius *= _GROWTH

    def _is_poised(self) -> bool:
        if not self._cube.ordered.any():
            return True
        known = self._history.points[np.isfinite(self._history.losses)]
        return poisedness(self._own_steps(known), _REACH)[0] >= _POISED

    def _fit(self) -> Fit:
        """Fit a model to the nearest points, with steps in units of the radius.

        With noise, this also moves the centre to the nearby point with the best denoised loss.
        """
        history, axes = self._history, self._cube.axes
        distances = np.where(np.isfinite(history.losses), self._distances(history.points), np.inf)
        nearest = np.argsort(distances, kind="stable")[: np.isfinite(distances).sum()]
        factor, most = _NOISY_MODEL_POINTS if self._noisy else _MODEL_POINTS
        wanted = min(factor * ((axes + 1) * (axes + 2) / 2 + 4), most)
        nearest = nearest[: max(int(wanted), 3 * axes)]
        nearest = nearest[: self._cube.embeddable(history.points[nearest], self.centre)]
        points, values = history.points[nearest], history.losses[nearest] - self.loss
        samples = Samples(self._embed(points), values)
        self._misfit = samples.likeliest_misfit(self._misfit, noisy=self._noisy)
        fit = samples.fit(self._misfit)
        self.noise = fit.noise
        if self._noisy:
            best = np.where(distances[nearest] <= _REACH, fit.smoothed, np.inf).argmin()
            self.loss += fit.smoothed[best]
            if np.any(points[best] != self.centre):
                self.centre = points[best]
                fit = Samples(self._embed(points), values).fit(self._misfit)
        return fit

    def _steps(self, fit: Fit, count: int) -> list[Move]:
        cube, ordered = self._cube, self._cube.ordered
        if not ordered.any():
            return []
        is_axis = np.arange(len(fit.model.gradient)) < ordered.sum()
        model = fit.model.along(is_axis, np.zeros(len(is_axis)))
        scales, origin = self._scales()[ordered], self.centre[ordered]
        low, high = ((bound[ordered] - origin) / scales for bound in (cube.low, cube.high))
        is_smooth = cube.cell_widths(self.centre)[ordered] == 0

        def snapped(step: np.ndarray) -> np.ndarray:
            return (self._points_at(step[None])[0, ordered] - origin) / scales

        moves: list[Move] = []
        for multiple in _STEP_RADII[: count + bool(self._history.pending)]:
            step = snapped(minimise_in_region(model, multiple, low, high))
            if is_smooth.any() and not is_smooth.all():
                # Rounding has moved the discrete axes, so minimise again over the continuous ones.
                rest = model.along(is_smooth, step)
                step[is_smooth] = minimise_in_region(
                    rest, multiple, low[is_smooth], high[is_smooth]
                )
            point, promised = self._points_at(step[None])[0], model.constant - model(step)
            length = float(np.linalg.norm(step))
            if promised > 1e-15 * abs(self.loss) and self._is_worth_trying(point, length, moves):
                moves.append(Move(point, promised, self.loss, length * self.radius, self.radius))
        return moves[:count]

    def _is_worth_trying(self, point: np.ndarray, length: float, planned: list[Move]) -> bool:
        """Whether `point` is far enough from every evaluated, pending and planned point."""
        taken = np.vstack([self._history.taken(), *(move.point for move in planned)])
        gaps = self._cube.distances(taken, point, self._scales())
        out = gaps[len(self._history.points) :]
        return gaps.min() > max(0.02 * length, 1e-3) and out.min(initial=np.inf) > 0.2 * length

    def _polls(self, count: int, planned: list[Move]) -> list[Move]:
        """Up to `count` points that change one categorical choice to one not yet tried nearby."""
        cube = self._cube
        if not (count and cube.levels.any()):
            return []
        taken, base = self._history.taken(), planned[0].point if planned else self.centre
        gaps = np.linalg.norm((taken - self.centre)[:, cube.ordered], axis=1)
        near = taken[gaps <= max(self.radius, FIRST_RADIUS / 2)]
        # An option is a choice of one axis. They are numbered through all the axes in turn.
        firsts = cube.levels.cumsum() - cube.levels
        differs = (near != base) & ~cube.ordered
        # A point has tried its choice on an axis if it differs from `base` on no other.
        has_tried = (differs.sum(axis=1, keepdims=True) == differs) & ~cube.ordered
        tried = (firsts + near * cube.levels)[has_tried].astype(int)
        options = np.delete(np.arange(cube.levels.sum()), tried)
        moves = []
        for option in options[self._rng.permutation(len(options))[:count]]:
            axis, point = np.searchsorted(firsts, option, side="right") - 1, base.copy()
            point[axis] = (option - firsts[axis] + 0.5) / cube.levels[axis]
            moves.append(Move(point))
        return moves

    def _repairs(self, count: int, planned: list[Move], fit: Fit | None) -> list[Move]:
        """Up to `count` points that improve the model's geometry around the likely next centre."""
        if not (count and self._cube.ordered.any()):
            return []
        taken = np.vstack([self._history.taken(), *(move.point for move in planned)])
        known = self._own_steps(taken)
        middle, length = np.zeros(known.shape[1]), 1.0
        if planned and planned[0].promised:
            middle = self._own_steps(planned[0].point[None])[0]
            length *= np.clip(np.linalg.norm(middle), _SHORTEST_REPAIR, 1) * _SHRINKAGE
        known = (known - middle) / length
        known = known[np.argsort((known**2).sum(axis=1))[: 4 * len(middle) + 8]]
        neglected = poisedness(known, _REACH)[1]
        drawn = self._rng.standard_normal((_OPTIONS + 2 * count, len(middle)))
        directions = np.vstack([neglected, -neglected, drawn])
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        shape = self._repair_shape(fit, length)
        options = np.unique(self._points_at(middle + directions @ shape), axis=0)
        steps = self._own_steps(options) - middle
        if self._noisy:
            steps, known = (s @ np.linalg.inv(shape) for s in (steps, known * length))
        else:
            steps /= length
        is_new = cdist(options, taken, "chebyshev").min(axis=1) > 0
        chosen = most_informative(steps[is_new], known, count)
        return [Move(point) for point in options[is_new][chosen]]

    def _repair_shape(self, fit: Fit | None, length: float) -> np.ndarray:
        """The matrix that maps unit directions to repair steps, (ordered axes, ordered axes).

        With noise, steps are longer where the curvature is low, so the loss rises above the noise.
        """
        axes = self._cube.ordered.sum()
        if not (self._noisy and fit):
            return length * np.eye(axes)
        curvatures, directions = np.linalg.eigh(fit.model.hessian[:axes, :axes])
        lengths = np.sqrt(2 * _SIGNAL * fit.noise / (np.abs(curvatures) + 1e-300))
        lengths = lengths.clip(length / 2, max(length, FIRST_RADIUS / self.radius))
        return (directions * lengths) @ directions.T

    def _scales(self) -> np.ndarray:
        """The radius along each axis, widened on a discrete axis to reach the next value."""
        return np.maximum(self.radius, self._cube.cell_widths(self.centre))

    def _distances(self, points: np.ndarray) -> np.ndarray:
        return self._cube.distances(points, self.centre, self._scales())

    def _embed(self, points: np.ndarray) -> np.ndarray:
        return self._cube.embed(points, self.centre, self._scales())

    def _own_steps(self, points: np.ndarray) -> np.ndarray:
        """Scaled steps on the ordered axes, to the points that share the centre's choices."""
        ordered = self._cube.ordered
        shares_choices = (points == self.centre)[:, ~ordered].all(axis=1)
        return ((points[shares_choices] - self.centre) / self._scales())[:, ordered]

    def _points_at(self, steps: np.ndarray) -> np.ndarray:
        points = np.tile(self.centre, (len(steps), 1))
        points[:, self._cube.ordered] += steps * self._scales()[self._cube.ordered]
        return self._cube.snap(points)
