"""Optuna's tree-structured Parzen estimator."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count as count_up

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution
from optuna.trial import FrozenTrial, TrialState, create_trial

from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.space import Choices, Space

# An ask takes time in proportion to the study, so TPE is shown only this much of a long history.
# It models its best 25 trials as the good ones, and weighs the others by how recent they are.
_BEST_SHOWN, _RECENT_SHOWN, _PENDING_SHOWN = 25, 225, 32
_ASKS_PER_STUDY = 64


class OptunaSearcher:
    def __init__(self, space: Space, budget: Budget, seed: int) -> None:
        self._space = space
        self._distributions: dict[str, BaseDistribution] = {
            name: CategoricalDistribution(range(len(domain.choices)))
            if isinstance(domain, Choices)
            else FloatDistribution(0, 1)
            for name, domain in space.free.items()
        }
        # The liar counts a batch's earlier points as poor, which spreads the batch out.
        self._sampler = optuna.samplers.TPESampler(seed=seed, multivariate=True, constant_liar=True)
        self._serials = count_up()
        self._pending: dict[int, FrozenTrial] = {}
        self._best: list[tuple[float, int, FrozenTrial]] = []
        self._recent: deque[tuple[float, int, FrozenTrial]] = deque(maxlen=_RECENT_SHOWN)

    def ask(self, count: int) -> list[Candidate]:
        candidates = []
        for asked in range(count):
            if asked % _ASKS_PER_STUDY == 0:
                study = self._study()
            params, serial = study.ask(self._distributions).params, next(self._serials)
            self._pending[serial] = self._trial(params, TrialState.RUNNING)
            candidates.append(Candidate(self._space.at(self._point(params)), serial))
        return candidates

    def tell(self, observations: Sequence[Observation]) -> None:
        for observation in observations:
            serial, loss = observation.candidate.handle, observation.loss
            # TPE ignores failed trials, and would return to them. Pruned ones rank last.
            state = TrialState.PRUNED if loss is None else TrialState.COMPLETE
            trial = self._trial(self._pending.pop(serial).params, state, loss)
            self._recent.append((math.inf if loss is None else loss, serial, trial))
            self._best = sorted([*self._best, self._recent[-1]])[:_BEST_SHOWN]

    def _study(self) -> optuna.Study:
        told = {serial: trial for _, serial, trial in (*self._best, *self._recent)}
        with _quiet():
            study = optuna.create_study(sampler=self._sampler)
        study.add_trials(told[serial] for serial in sorted(told))
        study.add_trials(list(self._pending.values())[-_PENDING_SHOWN:])
        return study

    def _trial(
        self, params: dict[str, float], state: TrialState, loss: float | None = None
    ) -> FrozenTrial:
        return create_trial(
            state=state, value=loss, params=params, distributions=self._distributions
        )

    def _point(self, params: dict[str, float]) -> list[float]:
        return [
            (params[name] + 0.5) / domain.size if isinstance(domain, Choices) else params[name]
            for name, domain in self._space.free.items()
        ]


@contextmanager
def _quiet() -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)
