"""The methods: what each tunes, and where its training is. Nothing heavy is imported here."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rolltune.roll.errors import suggest
from rolltune.roll.target import Target
from rolltune.tuners.space import Choices, Domain, Range, Space, Value

BASELINE = "cslr"
_SURROGATES = ("hinge", "logistic", "exponential", "squared", "sigmoid")


@dataclass(frozen=True)
class Parameter:
    """Its legal values are `words` if there are any, and else numbers above 0 and `below`."""

    default: Domain
    below: float = math.inf
    words: tuple[str, ...] = ()

    def fault(self, domain: Domain) -> str | None:
        """Why the domain holds an illegal value, if it does."""
        values: list[Value]
        if isinstance(domain, Range):
            values = [domain.low, domain.high]
        else:
            values = domain.choices if isinstance(domain, Choices) else [domain]
        return next(filter(None, map(self._value_fault, values)), None)

    def _value_fault(self, value: Value) -> str | None:
        if self.words:
            known = value in self.words
            return None if known else f"Unknown value {value!r}. {suggest(str(value), self.words)}"
        if isinstance(value, str | bool) or not 0 < value < self.below:
            limit = "above 0" if self.below == math.inf else f"between 0 and {self.below:g}"
            return f"Values must be numbers {limit}, not {value!r}."
        return None


@dataclass(frozen=True)
class Shape:
    """A fold's training and validation rows, the rows of a batch, and the encoded width."""

    training: int
    validation: int
    batch: int
    width: int


@dataclass(frozen=True)
class Method:
    """`fit` names a function from a fold and a list of configurations to a fitted pack.

    `seconds` (on a CPU) and `memory` (in bytes, with or without the fused kernels) guess what one
    more configuration adds to a pack on one fold. They size packs, so they are never measurements.
    """

    parameters: Callable[[Target], dict[str, Parameter]]
    fit: str
    seconds: Callable[[Shape], float]
    memory: Callable[[Shape], float]
    has_network: bool = False

    def is_tuned(self, target: Target) -> bool:
        return Space(self.domains(target, {})).size > 1

    def domains(self, target: Target, overrides: Mapping[str, Domain]) -> dict[str, Domain]:
        defaults = {name: p.default for name, p in self.parameters(target).items()}
        return defaults | dict(overrides)


_LR = Parameter(Range(low=1e-4, high=0.3, log=True))
_L2 = Parameter(Range(low=1e-8, high=10, log=True))


def _roll_parameters(target: Target) -> dict[str, Parameter]:
    # A looser rate than the user's puts more rows near the threshold, and often generalises better.
    strict, loose = target.tail / 4, min(target.tail * 16, (1 + target.tail) / 2)
    if target.kind == "fpr":
        rate = Range(low=strict, high=loose, log=True)
    else:
        rate = Range(low=round(1 - loose, 12), high=round(1 - strict, 12))
    return {
        "bandwidth_scale": Parameter(Range(low=0.05, high=10, log=True)),
        f"train_{target.kind}": Parameter(rate, below=1),
        "lr": _LR,
        "bandwidth_rule": Parameter("silverman", words=("silverman", "fixed")),
        "kernel": Parameter("logistic", words=("logistic",)),
    }


def _cslr_parameters(_target: Target) -> dict[str, Parameter]:
    return {
        "c_pos": Parameter(Range(low=0.05, high=500, log=True)),
        # Only the ratios of the three matter, so one is fixed.
        "c_neg": Parameter(1.0),
        "l2": _L2,
    }


def _resampling_parameters(_target: Target) -> dict[str, Parameter]:
    return {"ratio": Parameter(Range(low=0.05, high=1, log=True), below=10), "l2": _L2}


def _pairwise_parameters(_target: Target) -> dict[str, Parameter]:
    return {"surrogate": Parameter(Choices(choices=[*_SURROGATES]), words=_SURROGATES), "lr": _LR}


def _auc_dfo_parameters(_target: Target) -> dict[str, Parameter]:
    return {
        "evaluations": Parameter(254, below=100_000),
        "metric": Parameter("auc", words=("auc", "objective")),
        "sampling": Parameter("all", words=("all", "growing")),
        "start": Parameter("logistic", words=("logistic", "random")),
    }


def _newton_seconds(s: Shape) -> float:
    return s.training * (3e-8 + s.width**2 * 1.6e-10) + s.width**3 * 3e-10


def _newton_memory(s: Shape) -> float:
    return s.validation * 4 + s.width * (s.width * 32 + 2048)


def _network_seconds(s: Shape) -> float:
    return (s.batch * 2e-7 + s.validation * 8e-10) * (s.width + 6)


METHODS = {
    "roll": Method(
        _roll_parameters,
        "rolltune.roll.fitting.roll:roll_network",
        seconds=_network_seconds,
        memory=lambda s: s.batch * 512 + s.validation * 8 + s.width * 1024,
        has_network=True,
    ),
    "roll-linear": Method(
        _roll_parameters,
        "rolltune.roll.fitting.roll:roll_linear",
        seconds=lambda s: (s.batch * 1e-8 + s.validation * 1.2e-10) * (s.width + 60),
        memory=lambda s: s.batch * 64 + s.validation * 4 + s.width * 32,
    ),
    "cslr": Method(
        _cslr_parameters, "rolltune.roll.fitting.cslr:cslr", _newton_seconds, _newton_memory
    ),
    "cslr-ratio": Method(
        lambda _target: {"l2": _L2},
        "rolltune.roll.fitting.cslr:cslr_ratio",
        _newton_seconds,
        _newton_memory,
    ),
    "lr-undersample": Method(
        _resampling_parameters,
        "rolltune.roll.fitting.cslr:lr_undersample",
        _newton_seconds,
        _newton_memory,
    ),
    "lr-oversample": Method(
        _resampling_parameters,
        "rolltune.roll.fitting.cslr:lr_oversample",
        seconds=lambda s: 2 * _newton_seconds(s),
        memory=_newton_memory,
    ),
    "pairwise": Method(
        _pairwise_parameters,
        "rolltune.roll.fitting.pairwise:pairwise_network",
        seconds=lambda s: _network_seconds(s) + s.batch * 8e-6,
        memory=lambda s: s.batch * 768 + s.validation * 8 + s.width * 1024,
        has_network=True,
    ),
    "pairwise-linear": Method(
        _pairwise_parameters,
        "rolltune.roll.fitting.pairwise:pairwise_linear",
        seconds=lambda s: s.batch * (8e-6 + s.width * 1e-8),
        memory=lambda s: s.batch * 320 + s.validation * 4 + s.width * 32,
    ),
    "auc-dfo": Method(
        _auc_dfo_parameters,
        "rolltune.tuners.auc_dfo:auc_dfo",
        seconds=lambda s: 0.4 + s.training * (s.width + 100) * 1e-7,
        memory=lambda s: s.validation * 4 + s.width * 8,
    ),
}
