"""Nevergrad's optimisers. NGOpt picks one to suit the space, the budget and the batch."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import nevergrad as ng
import numpy as np

from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.space import Choices, Range, Space

# Nevergrad must be told of some budget.
_OPEN_BUDGET = 1000
_GLOBAL_GENERATOR = threading.Lock()


class NevergradSearcher:
    def __init__(self, space: Space, budget: Budget, seed: int, optimiser: str = "NGOpt") -> None:
        self._space = space
        self._worst_loss: float | None = None
        self._global_state = np.random.RandomState(seed).get_state()
        with self._isolated():
            axes = ng.p.Tuple(*map(_axis, space.free.values()))
            axes.random_state = np.random.RandomState(seed)
            axes.function.deterministic = not budget.noisy
            # For a single worker NGOpt picks solvers that run in threads, which outlive the job.
            self._optimiser = ng.optimizers.registry[optimiser](
                axes,
                budget=_OPEN_BUDGET if budget.trials == np.inf else int(budget.trials),
                num_workers=max(2, budget.batch),
            )

    def ask(self, count: int) -> list[Candidate]:
        with self._isolated():
            asked = [self._optimiser.ask() for _ in range(count)]
        return [Candidate(self._space.at(point.value), point) for point in asked]

    def tell(self, observations: Sequence[Observation]) -> None:
        losses = [o.loss for o in observations if o.loss is not None]
        if self._worst_loss is not None:
            losses.append(self._worst_loss)
        self._worst_loss = max(losses, default=None)
        # Nevergrad has no failed state, and an infinite loss would wreck its quadratic models.
        penalty = 1e9 if self._worst_loss is None else self._worst_loss + abs(self._worst_loss) + 1
        with self._isolated():
            for observation in observations:
                loss = penalty if observation.loss is None else observation.loss
                point = observation.candidate.handle
                if point is None:
                    value = tuple(self._space.locate(observation.candidate.params).tolist())
                    point = self._optimiser.parametrization.spawn_child(new_value=value)
                with suppress(ng.errors.TellNotAskedNotSupportedError):
                    self._optimiser.tell(point, loss)

    @contextmanager
    def _isolated(self) -> Iterator[None]:
        """Some of its optimisers draw from NumPy's global generator, so lend them our own."""
        with _GLOBAL_GENERATOR, warnings.catch_warnings(action="ignore"):
            outer = np.random.get_state()
            np.random.set_state(self._global_state)
            try:
                yield
            finally:
                self._global_state = np.random.get_state()
                np.random.set_state(outer)


def _axis(domain: Range | Choices) -> ng.p.Parameter:
    if isinstance(domain, Choices):
        return ng.p.Choice([(index + 0.5) / domain.size for index in range(len(domain.choices))])
    # With Nevergrad's own step of a sixth, small budgets never leave the middle of the range.
    return ng.p.Scalar(init=0.5).set_bounds(0.0, 1.0).set_mutation(sigma=0.5)
