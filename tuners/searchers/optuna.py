"""Optuna's samplers: the tree-structured Parzen estimator, a Gaussian process, and CMA-ES."""

import math
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count as count_up

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution
from optuna.trial import FrozenTrial, TrialState, create_trial

from rolltune.roll.training.threads import torch_threads
from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.searchers.warm_start import warm_start
from rolltune.tuners.space import Choices, Params, Space

_BEST_SHOWN, _PENDING_SHOWN = 25, 32
_ASKS_PER_STUDY = 64
# With Optuna's default of 10, a second batch of 8 would be random too.
_RANDOM_TRIALS = 8
_CMA_FIRST_STEP = 1 / 6


class _OptunaSearcher:
    """An Optuna sampler as a searcher.

    Sampling slows down as a study grows, so the sampler sees only the best and the latest trials.
    """

    _recent_shown = 225
    # Past this many choices in all, a parameter's choices are intervals of a continuous axis.
    _most_choices = math.inf

    def __init__(self, space: Space, budget: Budget, sampler: optuna.samplers.BaseSampler) -> None:
        self._space, self._budget = space, budget
        self._sampler = sampler
        axes = zip(space.free.items(), space.levels_within(self._most_choices), strict=True)
        self._distributions: dict[str, BaseDistribution] = {
            name: CategoricalDistribution(domain.choices)
            if isinstance(domain, Choices) and levels
            else FloatDistribution(0, 1)
            for (name, domain), levels in axes
        }
        self._serials = count_up()
        self._pending: dict[int, FrozenTrial] = {}
        self._best: list[tuple[float, int, FrozenTrial]] = []
        self._recent: deque[tuple[float, int, FrozenTrial]] = deque(maxlen=self._recent_shown)

    def ask(self, count: int) -> list[Candidate]:
        candidates = []
        with _quiet():
            for asked in self._budget.turns(count):
                if asked % _ASKS_PER_STUDY == 0:
                    study = self._study()
                study.ask(self._distributions)
                serial, trial = next(self._serials), study.get_trials(deepcopy=False)[-1]
                self._pending[serial] = trial
                candidates.append(Candidate(self._space.at(self._point(trial)), serial))
        return candidates

    def tell(self, observations: Sequence[Observation]) -> None:
        for observation in observations:
            serial, loss = observation.candidate.handle, observation.loss
            if serial is None:
                serial, trial = next(self._serials), self._trial_at(observation.candidate.params)
            else:
                trial = self._pending.pop(serial)
            self._recent.append((math.inf if loss is None else loss, serial, trial))
            self._best = sorted([*self._best, self._recent[-1]])[:_BEST_SHOWN]

    def _study(self) -> optuna.Study:
        told = {serial: (loss, trial) for loss, serial, trial in (*self._best, *self._recent)}
        losses = [loss for loss, _ in told.values() if loss < math.inf] or [0]
        # Samplers ignore failed trials and would propose them again, so give those the worst loss.
        penalty = max(losses) + ((max(losses) - min(losses)) / 10 or 1)
        study = optuna.create_study(sampler=self._sampler)
        study.add_trials(
            create_trial(
                value=min(loss, penalty),
                params=trial.params,
                distributions=self._distributions,
                system_attrs=trial.system_attrs,
            )
            for _, (loss, trial) in sorted(told.items())
        )
        study.add_trials(list(self._pending.values())[-_PENDING_SHOWN:])
        return study

    def _trial_at(self, params: Params) -> FrozenTrial:
        axes = zip(self._distributions.items(), self._space.locate(params), strict=True)
        values = {
            name: params[name] if isinstance(distribution, CategoricalDistribution) else unit
            for (name, distribution), unit in axes
        }
        return create_trial(
            state=TrialState.RUNNING, params=values, distributions=self._distributions
        )

    def _point(self, trial: FrozenTrial) -> list[float]:
        return [
            self._space.free[name].locate(trial.params[name])
            if isinstance(distribution, CategoricalDistribution)
            else trial.params[name]
            for name, distribution in self._distributions.items()
        ]


class TPESearcher(_OptunaSearcher):
    def __init__(self, space: Space, budget: Budget, seed: int) -> None:
        # The constant liar treats pending points as poor, which spreads a batch out.
        sampler = optuna.samplers.TPESampler(
            seed=seed, n_startup_trials=_RANDOM_TRIALS, multivariate=True, constant_liar=True
        )
        super().__init__(space, budget, sampler)


class GPSearcher(_OptunaSearcher):
    _recent_shown = 100
    # Each step of its local search scores every choice.
    _most_choices = 1000

    def __init__(self, space: Space, budget: Budget, seed: int) -> None:
        with _quiet():
            sampler = optuna.samplers.GPSampler(seed=seed, n_startup_trials=_RANDOM_TRIALS)
        super().__init__(space, budget, sampler)

    def ask(self, count: int) -> list[Candidate]:
        with torch_threads(1):
            return super().ask(count)


class CMASearcher(_OptunaSearcher):
    """Optuna's CMA-ES. Each categorical choice is an interval of a continuous axis.

    The sampler stores its state in the latest trials.
    """

    _most_choices = 0

    def __init__(self, space: Space, budget: Budget, seed: int) -> None:
        usual = 4 + int(3 * math.log(len(space)))
        population = max(usual, min(budget.batch, self._recent_shown) // 2)
        self._new_sampler = partial(optuna.samplers.CmaEsSampler, seed=seed, popsize=population)
        super().__init__(space, budget, self._new_sampler())

    def tell(self, observations: Sequence[Observation]) -> None:
        if not self._pending and not self._recent:
            centre, spread = warm_start(self._space, observations, _CMA_FIRST_STEP)
            with _quiet():
                first = dict(zip(self._distributions, centre.tolist(), strict=True))
                self._sampler = self._new_sampler(x0=first, sigma0=spread)
        super().tell(observations)


@contextmanager
def _quiet() -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        optuna.logging.set_verbosity(before)
