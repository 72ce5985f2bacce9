"""DFO-TR as an Optuna sampler."""

import logging
import threading
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from optuna import Study
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.samplers import BaseSampler, RandomSampler
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState

from rolltune.tuners.doors.journal import JournalledSearch
from rolltune.tuners.doors.optuna_space import Distributions, PresentSpace
from rolltune.tuners.searchers.base import Budget
from rolltune.tuners.space import MOST_CHOICES, MOST_STEPS, Choices, Domain, Params, Range

_DRAWS_BEFORE_WARNING = 20

logger = logging.getLogger(__name__)


class DFOTRSampler(BaseSampler):
    """An Optuna sampler that runs DFO-TR, a derivative-free trust-region search.

    It fits quadratic models over the parameters that the completed trials share, for a single
    objective. It learns from every finished trial of the study, whoever ran it, so a new sampler
    can continue a stored study. If the objective changes a range, or adds or removes a parameter,
    the search moves to the new space after three completed trials. Pickling keeps its exact state.
    It avoids the configurations of failed and pruned trials.

    Args:
        seed: Makes the search reproducible, if trials run one at a time.
        noisy: Whether the objective is noisy or coarsely rounded.
        independent_sampler: Samples the first trial, and parameters that only some trials have. The
            default is Optuna's `RandomSampler`.

    Example:
        study = optuna.create_study(sampler=DFOTRSampler(seed=0))
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        noisy: bool = False,
        independent_sampler: BaseSampler | None = None,
    ) -> None:
        self._rng = np.random.default_rng(seed)
        self._noisy = noisy
        self._independent = independent_sampler or RandomSampler(seed=seed)
        self._shared_spaces: dict[str, PresentSpace] = {}
        self._draws: Counter[tuple[str, str]] = Counter()
        self._searches: dict[str, _StudySearch] = {}
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        # The spaces are only a cache of what the trials show.
        return vars(self) | {"_lock": None, "_shared_spaces": {}, "_draws": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock(), _draws=Counter())

    def reseed_rng(self) -> None:
        """Reseed the independent sampler and any new search. Optuna calls this if `n_jobs` > 1."""
        # A running search needs no new seed: threads share it under the lock.
        self._rng = np.random.default_rng()
        self._independent.reseed_rng()

    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> Distributions:
        """The parameters that DFO-TR searches: those that the latest completed trials share.

        Parameters with one value, or with too many choices or steps, are left out.

        Raises:
            ValueError: If the study has several objectives.
        """
        self._raise_error_if_multi_objective(study)
        with self._lock:
            shared = self._present_space(study).distributions
            return {n: d for n, d in shared.items() if _is_searchable(d)}

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: Distributions
    ) -> dict[str, Any]:
        """DFO-TR's next values for the parameters in `search_space`.

        The search first learns from the trials that have finished since the last call. It is
        rebuilt if `search_space` has changed. Once a finite space is used up, the values come from
        `independent_sampler`.

        Raises:
            InputError: If the space has more than 2,000 parameters.
        """
        if not search_space:
            return {}
        with self._lock:
            search, present = self._searches.get(_identity(study)), self._present_space(study)
            fixed = {n: d for n, d in present.distributions.items() if d.single()}
            scope = search_space, fixed, present.removed
            if search is None or (search.distributions, search.fixed, search.removed) != scope:
                # Adding the trial's number separates processes that share a seed and a study.
                seed = int(self._rng.integers(2**31)) + trial.number
                search = _StudySearch(study, *scope, seed, noisy=self._noisy)
                self._searches[_identity(study)] = search
            params = search.suggest(study, trial)
        draw = self._independent.sample_independent
        return params or {n: draw(study, trial, n, d) for n, d in search_space.items()}

    def sample_independent(
        self,
        study: Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> Any:
        """A value from `independent_sampler`, for a parameter that DFO-TR did not propose.

        A warning is logged, once, for a parameter that is left to it in 20 trials.
        """
        self._raise_error_if_multi_objective(study)
        with self._lock:
            self._draws[key := (study.study_name, param_name)] += 1
            if self._draws[key] == _DRAWS_BEFORE_WARNING:
                logger.warning(
                    "DFO-TR has left %r to %s in %d trials. It does not search a parameter that "
                    "only some trials have, whose range keeps changing, or with too many values.",
                    param_name,
                    type(self._independent).__name__,
                    _DRAWS_BEFORE_WARNING,
                )
        return self._independent.sample_independent(study, trial, param_name, param_distribution)

    def before_trial(self, study: Study, trial: FrozenTrial) -> None:
        """Pass the start of a trial on to `independent_sampler`."""
        self._independent.before_trial(study, trial)

    def after_trial(self, study: Study, trial: FrozenTrial, state: TrialState, values: Any) -> None:
        """Pass the end of a trial on to `independent_sampler`.

        DFO-TR itself reads the result from the study, in the next `sample_relative`.
        """
        self._independent.after_trial(study, trial, state, values)

    def _present_space(self, study: Study) -> PresentSpace:
        present = self._shared_spaces.setdefault(_identity(study), PresentSpace())
        present.update(_every_trial(study))
        return present


class _StudySearch:
    """A search that is kept in step with a study. Categorical values are stored as indices.

    It learns from the trials that lie in its space: their values are within `distributions` and
    `fixed`, and they have no parameter that was `removed`. If the best trial lies outside, the
    nearest configuration to it is tried first.
    """

    # The pickles of version 0.1.0 lack these.
    fixed: Mapping[str, BaseDistribution] = {}
    removed: frozenset[str] = frozenset()

    def __init__(
        self,
        study: Study,
        distributions: Distributions,
        fixed: Distributions,
        removed: frozenset[str],
        seed: int,
        *,
        noisy: bool,
    ) -> None:
        self.distributions, self.fixed, self.removed = distributions, fixed, removed
        domains = {name: _domain(d) for name, d in distributions.items()}
        completed = (trial for trial in _every_trial(study) if trial.state == TrialState.COMPLETE)
        best = min(completed, key=lambda trial: _loss(study, trial), default=None)
        start = [] if best is None or self._holds(best) else [self._values(best)]
        self._search = JournalledSearch(domains, Budget(noisy=noisy), seed, start)
        self._suggested: dict[int, Params] = {}
        self._seen = 0
        self._unfinished: list[int] = []

    def suggest(self, study: Study, trial: FrozenTrial) -> dict[str, Any]:
        """The next parameters, or {} once a finite space is used up."""
        self._catch_up(study)
        if (params := self._search.ask()) is None:
            return {}
        self._suggested[trial.number] = params
        return {n: d.to_external_repr(float(params[n])) for n, d in self.distributions.items()}

    def _catch_up(self, study: Study) -> None:
        trials = _every_trial(study)
        fresh = [trials[n] for n in (*self._unfinished, *range(self._seen, len(trials)))]
        self._seen = len(trials)
        self._unfinished = [trial.number for trial in fresh if not trial.state.is_finished()]
        for trial in fresh:
            params = self._search.space.nearest(self._values(trial)) if self._holds(trial) else None
            if not trial.state.is_finished():
                if params and trial.number not in self._suggested:
                    self._search.reserve(params)
                continue
            suggested = self._suggested.pop(trial.number, None)
            loss = _loss(study, trial) if trial.state == TrialState.COMPLETE else None
            if params:
                self._search.tell(params, loss)
            if suggested and suggested != params:
                # The trial ended early or had fixed values, so release the pending suggestion.
                self._search.tell(suggested, None)

    def _holds(self, trial: FrozenTrial) -> bool:
        wanted = {**self.distributions, **self.fixed}
        return self.removed.isdisjoint(trial.params) and all(
            trial.distributions.get(name) == d
            or ((value := _value(trial, name, d)) is not None and d._contains(value))
            for name, d in wanted.items()
        )

    def _values(self, trial: FrozenTrial) -> Params:
        found = {name: _value(trial, name, d) for name, d in self.distributions.items()}
        return {name: value for name, value in found.items() if value is not None}


def _value(trial: FrozenTrial, name: str, distribution: BaseDistribution) -> float | None:
    """The trial's value in the distribution's terms, or None if it has none that fits its type."""
    try:
        return distribution.to_internal_repr(trial.params[name])
    except (KeyError, ValueError):
        return None


def _loss(study: Study, trial: FrozenTrial) -> float:
    return -trial.values[0] if study.direction == StudyDirection.MAXIMIZE else trial.values[0]


def _every_trial(study: Study) -> list[FrozenTrial]:
    # Under the Hyperband pruner, `get_trials` shows a sampler only the current bracket.
    return study._get_trials(deepcopy=False)


def _identity(study: Study) -> str:
    """A key for the study, which differs for a new study that reuses the name."""
    first = _every_trial(study)[:1]
    return f"{study.study_name} {[trial.datetime_start for trial in first]}"


def _is_searchable(distribution: BaseDistribution) -> bool:
    """Whether DFO-TR can search it. Others, such as a 62-bit seed, are sampled independently."""
    if isinstance(distribution, CategoricalDistribution):
        return 1 < len(distribution.choices) <= MOST_CHOICES
    assert isinstance(distribution, FloatDistribution | IntDistribution)
    width, step = distribution.high - distribution.low, distribution.step
    return not distribution.single() and not (step and width / step > MOST_STEPS)


def _domain(distribution: BaseDistribution) -> Domain:
    if isinstance(distribution, CategoricalDistribution):
        # Optuna maps equal choices, such as 1 and True, to the first of them.
        positions = {int(distribution.to_internal_repr(c)) for c in distribution.choices}
        return Choices(choices=[*sorted(positions)])
    assert isinstance(distribution, FloatDistribution | IntDistribution)
    return Range(
        low=distribution.low, high=distribution.high, log=distribution.log, step=distribution.step
    )
