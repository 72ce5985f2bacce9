"""Optuna's tree-structured Parzen estimator."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import optuna
from optuna.trial import TrialState

from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.space import Choices, Space


class OptunaSearcher:
    def __init__(self, space: Space, budget: Budget, seed: int) -> None:
        self._space = space
        # The liar counts a batch's earlier points as poor, which spreads the batch out.
        sampler = optuna.samplers.TPESampler(seed=seed, multivariate=True, constant_liar=True)
        with _quiet():
            self._study = optuna.create_study(sampler=sampler)

    def ask(self, count: int) -> list[Candidate]:
        trials = [self._study.ask() for _ in range(count)]
        return [Candidate(self._space.at(self._point(trial)), trial) for trial in trials]

    def tell(self, observations: Sequence[Observation]) -> None:
        with _quiet():
            for observation in observations:
                # TPE ignores failed trials, and would return to them. Pruned ones rank last.
                state = TrialState.PRUNED if observation.loss is None else TrialState.COMPLETE
                self._study.tell(observation.candidate.handle, observation.loss, state)

    def _point(self, trial: optuna.Trial) -> list[float]:
        point = []
        for name, domain in self._space.free.items():
            if isinstance(domain, Choices):
                index = trial.suggest_categorical(name, range(len(domain.choices)))
                point.append((index + 0.5) / domain.size)
            else:
                point.append(trial.suggest_float(name, 0, 1))
        return point


@contextmanager
def _quiet() -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)
