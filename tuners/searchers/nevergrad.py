"""Nevergrad's optimisers. NGOpt picks one to suit the space, the budget and the batch."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import nevergrad as ng
import numpy as np

from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.searchers.warm_start import warm_start
from rolltune.tuners.space import Space

# Nevergrad requires a budget, so this one is used when there is none.
_OPEN_BUDGET = 1000
# With Nevergrad's default step of a sixth, small budgets never leave the middle of the range.
_FIRST_STEP = 0.5
# Each choice is a dimension to Nevergrad. Past this many, choices are intervals of an ordered axis.
_MOST_CHOICES = 200
_GLOBAL_GENERATOR = threading.Lock()


class NevergradSearcher:
    def __init__(self, space: Space, budget: Budget, seed: int, optimiser: str = "NGOpt") -> None:
        self._space, self._budget, self._seed, self._name = space, budget, seed, optimiser
        self._levels = space.levels_within(_MOST_CHOICES)
        self._worst_loss: float | None = None
        self._global_state = np.random.RandomState(seed).get_state()
        self._optimiser: Any = None

    def ask(self, count: int) -> list[Candidate]:
        with self._isolated():
            asked = [self._started([]).ask() for _ in self._budget.turns(count)]
        return [Candidate(self._space.at(self._point(each.value)), each) for each in asked]

    def tell(self, observations: Sequence[Observation]) -> None:
        losses = [o.loss for o in observations if o.loss is not None]
        if self._worst_loss is not None:
            losses.append(self._worst_loss)
        self._worst_loss = max(losses, default=None)
        # Nevergrad has no failed state, and an infinite loss would wreck its quadratic models.
        penalty = 1e9 if self._worst_loss is None else self._worst_loss + abs(self._worst_loss) + 1
        with self._isolated():
            optimiser = self._started(observations)
            for observation in observations:
                loss = penalty if observation.loss is None else observation.loss
                asked = observation.candidate.handle
                if asked is None:
                    value = self._value(self._space.locate(observation.candidate.params))
                    asked = optimiser.parametrization.spawn_child(new_value=value)
                with suppress(ng.errors.TellNotAskedNotSupportedError):
                    optimiser.tell(asked, loss)

    def _started(self, known: Sequence[Observation]) -> Any:
        if self._optimiser is None:
            centre, spread = warm_start(self._space, known, _FIRST_STEP)
            ordered = self._value(centre)[: int(not self._levels.all())]
            axes = ng.p.Tuple(
                *(ng.p.Array(init=o).set_bounds(0, 1).set_mutation(sigma=spread) for o in ordered),
                *(ng.p.Choice(range(levels)) for levels in self._levels if levels),
            )
            axes.random_state = np.random.RandomState(self._seed)
            axes.function.deterministic = not self._budget.noisy
            trials = self._budget.trials
            self._optimiser = ng.optimizers.registry[self._name](
                axes,
                budget=_OPEN_BUDGET if trials == np.inf else int(trials),
                # For a single worker NGOpt picks solvers that run in threads and outlive the job.
                num_workers=max(2, self._budget.batch),
            )
        return self._optimiser

    def _value(self, point: np.ndarray) -> tuple[Any, ...]:
        """A point in Nevergrad's form: the ordered axes as one array, then the choice indices."""
        ordered = point[self._levels == 0]
        # Nevergrad's CMA needs two dimensions, so a single axis gets a dummy second one.
        arrays = [np.resize(ordered, max(2, len(ordered)))] if len(ordered) else []
        return *arrays, *(point * self._levels)[self._levels > 0].astype(int).tolist()

    def _point(self, value: tuple[Any, ...]) -> np.ndarray:
        point, is_choice = np.empty(len(self._levels)), self._levels > 0
        if not is_choice.all():
            point[~is_choice], value = value[0][: np.sum(~is_choice)], value[1:]
        point[is_choice] = (np.array(value) + 0.5) / self._levels[is_choice]
        return point

    @contextmanager
    def _isolated(self) -> Iterator[None]:
        """Swap in this searcher's state for NumPy's global generator, which some optimisers use."""
        with _GLOBAL_GENERATOR, warnings.catch_warnings(action="ignore"):
            outer = np.random.get_state()
            np.random.set_state(self._global_state)
            try:
                yield
            finally:
                self._global_state = np.random.get_state()
                np.random.set_state(outer)
