"""DFO-TR as a Ray Tune searcher."""

import math
import secrets
from pathlib import Path
from typing import Any

from ray import cloudpickle
from ray.tune.result import DEFAULT_METRIC
from ray.tune.search import UNDEFINED_METRIC_MODE, UNDEFINED_SEARCH_SPACE, Searcher, sample
from ray.tune.search.variant_generator import assign_value, parse_spec_vars
from ray.tune.utils import flatten_dict

from rolltune.roll.errors import InputError, suggest
from rolltune.tuners.doors.journal import JournalledSearch
from rolltune.tuners.searchers.base import Budget
from rolltune.tuners.space import MOST_STEPS, Choices, Domain, Params, Range

# A normal distribution is searched within this many standard deviations of its mean.
_DEVIATIONS = 3


class DFOTRSearch(Searcher):
    """A Ray Tune searcher that runs DFO-TR, a derivative-free trust-region search.

    Any number of trials may run at once. The space may be nested. `tune.grid_search`,
    `tune.sample_from` and a domain inside a choice raise an `InputError`.

    Args:
        space: Tune's domains, such as `tune.loguniform`. By default the Tuner's `param_space`.
        metric: The result's key to optimise. By default that of the `TuneConfig`.
        mode: "min" or "max". By default that of the `TuneConfig`.
        points_to_evaluate: Configurations to try first. A parameter that is left out gets the
            middle of its range.
        seed: Makes the search reproducible, if trials run one at a time.
        noisy: Whether the metric is noisy or coarsely rounded.

    Example:
        tune.TuneConfig(search_alg=DFOTRSearch(), metric="loss", mode="min", num_samples=50)
    """

    def __init__(
        self,
        space: dict[str, Any] | None = None,
        metric: str | None = None,
        mode: str | None = None,
        points_to_evaluate: list[dict[str, Any]] | None = None,
        *,
        seed: int | None = None,
        noisy: bool = False,
    ) -> None:
        super().__init__(metric=metric, mode=mode)
        self._first_points = points_to_evaluate or []
        self._seed = secrets.randbits(32) if seed is None else seed
        self._noisy = noisy
        self._running: dict[str, Params] = {}
        self._search: JournalledSearch | None = None
        if space is not None:
            self._set_up(space)

    def set_search_properties(
        self, metric: str | None, mode: str | None, config: dict[str, Any], **spec: Any
    ) -> bool:
        """Take the metric, mode, search space and number of samples from the Tuner.

        Returns False if this searcher already has a space and `config` holds domains too.
        """
        self._metric, self._mode = metric or self._metric, mode or self._mode
        if self._search is not None:
            # Tune takes False to mean that a second space was given.
            return not parse_spec_vars(config)[1]
        self._set_up(config, spec.get("total_num_samples") or spec.get("num_samples"))
        return True

    def suggest(self, trial_id: str) -> Any:
        """The config for a new trial, or `Searcher.FINISHED` once a finite space is used up.

        Raises:
            RuntimeError: If no search space or no mode has been set.
        """
        if (params := self._ready().ask()) is None:
            return Searcher.FINISHED
        self._running[trial_id] = params
        return self._space.config(params)

    def on_trial_complete(
        self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False
    ) -> None:
        """Learn from a trial's final result. An error or a missing metric counts as a failure.

        A trial that this searcher did not suggest is ignored.
        """
        if (params := self._running.pop(trial_id, None)) is not None:
            metric = self._metric or DEFAULT_METRIC
            self._tell(params, None if error else flatten_dict(result or {}).get(metric))

    def add_evaluated_point(
        self,
        parameters: dict[str, Any],
        value: float,
        error: bool = False,
        pruned: bool = False,
        intermediate_values: list[float] | None = None,
    ) -> None:
        """Learn from a configuration that was evaluated elsewhere, with `value` as its metric.

        With `error` or `pruned` it counts as a failure. `intermediate_values` is not used.

        Raises:
            InputError: If a value in `parameters` is outside its domain.
        """
        params = self._ready().space.nearest(self._space.params(parameters))
        self._tell(params, None if error or pruned else value)

    def get_state(self) -> dict[str, Any]:
        """The searcher's state, for `set_state`. It is a shallow copy: pickle it for a snapshot."""
        return dict(vars(self))

    def set_state(self, state: dict[str, Any]) -> None:
        """Restore a state from `get_state`."""
        vars(self).update(state)

    def save(self, checkpoint_path: str) -> None:
        """Write the searcher's state to the file `checkpoint_path`, as a pickle."""
        Path(checkpoint_path).write_bytes(cloudpickle.dumps(self.get_state()))

    def restore(self, checkpoint_path: str) -> None:
        """Load the state that `save` wrote. The file is a pickle, so load only one you trust."""
        self.set_state(cloudpickle.loads(Path(checkpoint_path).read_bytes()))

    def _set_up(self, config: dict[str, Any], samples: int | None = None) -> None:
        self._space = _TuneSpace(config)
        budget = Budget(samples if samples and samples > 0 else math.inf, noisy=self._noisy)
        known = flatten_dict(config)
        for name in (name for point in self._first_points for name in flatten_dict(point)):
            if not any(f"{name}/".startswith(f"{key}/") for key in known):
                raise InputError(f"points_to_evaluate: No key {name!r}. {suggest(name, known)}")
        start = [self._space.params(point) for point in self._first_points]
        self._search = JournalledSearch(self._space.ours, budget, self._seed, start)

    def _ready(self) -> JournalledSearch:
        name = type(self).__name__
        if self._search is None:
            raise RuntimeError(UNDEFINED_SEARCH_SPACE.format(cls=name, space="space"))
        if not self._mode:
            raise RuntimeError(
                UNDEFINED_METRIC_MODE.format(cls=name, metric=self._metric, mode=None)
            )
        return self._search

    def _tell(self, params: Params, value: float | None) -> None:
        loss = None if value is None else float(value) * (-1 if self._mode == "max" else 1)
        self._ready().tell(params, loss)


class _TuneSpace:
    """A nested config of Tune's domains, as a flat space. Choices are stored as indices."""

    def __init__(self, config: dict[str, Any]) -> None:
        _, found, grids = parse_spec_vars(config)
        if grids:
            raise InputError(f"{_name(grids[0][0])}: Use tune.choice in place of tune.grid_search.")
        if not found:
            raise InputError("The space has nothing to search, such as a tune.uniform(0, 1).")
        self._config = config
        self._domains = dict(found)
        self.ours = {_name(path): _domain(_name(path), d) for path, d in found}

    def config(self, params: Params) -> dict[str, Any]:
        config = _containers_copied(self._config)
        for path, domain in self._domains.items():
            value = params[_name(path)]
            is_choice = isinstance(domain, sample.Categorical)
            value = domain.categories[value] if is_choice else domain.cast(value)
            assign_value(config, path, value)
        return config

    def params(self, config: dict[str, Any]) -> Params:
        params = {}
        for path, domain in self._domains.items():
            try:
                value: Any = config
                for key in [_name(path)] if _name(path) in config else path:
                    value = value[key]
            except LookupError:
                continue
            if not domain.is_valid(value):
                # The Tuner replaces choices that are not plain values with placeholders.
                hint = " Give this searcher the space itself." * ("__ref_ph" in domain.domain_str)
                raise InputError(f"{_name(path)}: {value!r} is not in {domain.domain_str}.{hint}")
            is_choice = isinstance(domain, sample.Categorical)
            params[_name(path)] = domain.categories.index(value) if is_choice else value
        return params


def _name(path: tuple[Any, ...]) -> str:
    return "/".join(map(str, path))


def _containers_copied(config: Any) -> Any:
    """A copy of the nested dicts, lists and tuples that shares their values, which may be large."""
    if isinstance(config, dict):
        return {key: _containers_copied(value) for key, value in config.items()}
    return (
        type(config)(map(_containers_copied, config)) if type(config) in (list, tuple) else config
    )


def _domain(name: str, domain: sample.Domain) -> Domain:
    try:
        if isinstance(domain, sample.Categorical):
            if any(parse_spec_vars({name: domain.categories})[1:]):
                raise InputError("A choice holds a domain of its own. Put that beside the choice.")
            return Choices.parse({"choices": list(range(len(domain.categories)))})
        if isinstance(domain, sample.Float | sample.Integer):
            return Range.parse(_range(domain))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    raise InputError(f"{name}: DFO-TR cannot search a {type(domain).__name__}. Give it a range.")


def _range(domain: sample.Float | sample.Integer) -> dict[str, Any]:
    sampler, low, high, step = domain.get_sampler(), domain.lower, domain.upper, None
    if isinstance(quantized := sampler, sample.Quantized):
        sampler, step = quantized.sampler, quantized.q
    if isinstance(sampler, sample.Normal):
        low, high = (sampler.mean + side * _DEVIATIONS * sampler.sd for side in (-1, 1))
    if isinstance(domain, sample.Integer) and step in (None, 1):
        # Tune excludes an integer range's upper end, unless its step is larger than 1.
        high, step = high - 1, 1 if high - low <= MOST_STEPS else None
    if step:
        # Tune's quantised values are multiples of the step, while a Range counts from `low`.
        low = float(f"{math.ceil(low / step - 1e-9) * step:.15g}")
    return {"low": low, "high": high, "log": isinstance(sampler, sample.LogUniform), "step": step}
