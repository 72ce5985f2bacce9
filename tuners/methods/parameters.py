"""What each method tunes, and over which ranges."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from rolltune.roll.errors import suggest
from rolltune.roll.roc.target import Target
from rolltune.roll.training.shared_setup import USUAL_STEPS, USUAL_UNITS
from rolltune.tuners.space import Choices, Domain, Range, Value

_Given = TypeVar("_Given")
# With more values than this, a pack's configurations train one by one, and cannot get any slower.
_MOST_RUNS_IN_A_PACK = 16


@dataclass(frozen=True)
class Parameter:
    """A method's parameter: its default domain, and its legal values.

    Those are the `words`, and the numbers between 0 and `below`. If `below` is None, no number is.
    A parameter that sets the length of training has `most` instead, its largest legal value.
    """

    default: Domain
    below: float | None = math.inf
    words: tuple[str, ...] = ()
    may_be_zero: bool = False
    most: int | None = None

    def fault(self, domain: Domain) -> str | None:
        """An error message if the domain holds an illegal value, or else None."""
        return next(filter(None, map(self._value_fault, _extremes(domain))), None)

    def effort(self, domain: Domain) -> float:
        """How many times longer training may take with this domain than with the default."""
        return self.growth(domain)

    def growth(self, domain: Domain) -> float:
        """How many times its default a parameter with a `most` may be in this domain, or 1."""
        if self.most is None:
            return 1
        asked, usual = (max(map(float, _extremes(d))) for d in (domain, self.default))
        return max(asked / usual, 1)

    def _value_fault(self, value: Value) -> str | None:
        if value in self.words:
            return None
        if self.below is None or (self.words and isinstance(value, str)):
            return f"Unknown value {value!r}. {suggest(str(value), self.words)}"
        is_number = not isinstance(value, str | bool)
        if self.most and is_number and float(value) > self.most:
            return f"The limit is {self.most:,}, since training would take too long with {value!r}."
        if is_number and (0 < float(value) < self.below or (self.may_be_zero and value == 0)):
            return None
        limit = "above 0" if self.below == math.inf else f"between 0 and {self.below:g}"
        return f"Values must be {'0 or ' * self.may_be_zero}numbers {limit}, not {value!r}."


class Size(Parameter):
    """A whole number that a training run shares, so that a pack takes a run for each value."""

    def fault(self, domain: Domain) -> str | None:
        if fault := super().fault(domain):
            return fault
        if isinstance(domain, Range):
            is_whole = domain.low.is_integer() and domain.step and domain.step.is_integer()
            return None if is_whole else "A range needs a whole low and step, such as step: 1."
        broken = [value for value in _extremes(domain) if not float(value).is_integer()]
        return f"Values must be whole numbers, not {broken[0]!r}." if broken else None

    def effort(self, domain: Domain) -> float:
        values = domain.size if isinstance(domain, Range | Choices) else 1
        return self.growth(domain) * min(values, _MOST_RUNS_IN_A_PACK)


def _extremes(domain: Domain) -> list[Value]:
    """A range's ends, or else all of the domain's values."""
    if isinstance(domain, Range):
        return [domain.low, domain.high]
    return domain.choices if isinstance(domain, Choices) else [domain]


Parameters = dict[str, Parameter]

# A placeholder for `train_fpr` or `train_tpr`, whose name and range depend on the objective.
_TRAIN_RATE = {"train_rate": Parameter(0.5)}


def for_objective(parameters: Parameters, target: Target, metric: str) -> Parameters:
    found: Parameters = {}
    for name, parameter in parameters.items():
        if name not in _TRAIN_RATE:
            found[name] = parameter
        elif metric != "auc":
            found[f"train_{target.kind}"] = Parameter(_train_rates(target), below=1)
    return found


def _train_rates(target: Target) -> Range:
    # A looser rate than the user's puts more rows near the threshold, and often generalises better.
    strict, loose = target.tail / 4, target.looser_tail(16)
    if target.kind == "fpr":
        return Range(low=strict, high=loose, log=True)
    return Range(low=round(1 - loose, 12), high=round(1 - strict, 12))


def log_range(low: float, high: float, below: float = math.inf) -> Parameter:
    return Parameter(Range(low=low, high=high, log=True), below)


def linear_range(low: float, high: float, below: float = math.inf) -> Parameter:
    return Parameter(Range(low=low, high=high), below, may_be_zero=low == 0)


def _word(*words: str) -> Parameter:
    return Parameter(words[0], below=None, words=words)


_SURROGATES = ("hinge", "logistic", "exponential", "squared", "sigmoid")
_L2 = {"l2": log_range(1e-8, 10)}
_FLIPS = Parameter("anchors", below=0.5, words=("anchors",), may_be_zero=True)
_SCALE_AND_RATE = {"bandwidth_scale": log_range(0.05, 10)} | _TRAIN_RATE
_SMOOTHING = {
    "bandwidth_rule": _word("silverman", "fixed", "cv", "learnt"),
    "kernel": _word("logistic", "gaussian", "epanechnikov"),
}

# The parameters that version 0.1.0 lacked, each with the value that trains as it did.
ADDED_SINCE_0_1_0: dict[str, Value] = {"teacher": "none", "patience": 0, "width": 32, "steps": 150}


def less_usual_sizes(
    values: Mapping[str, _Given], of: Parameters | None = None
) -> dict[str, _Given]:
    """Without a usual width and steps, so that hashes from before those existed still match.

    What is usual depends on the method, whose parameters are `of`. By default it is the network.
    """
    usual = {name: p.default for name, p in (of or WIDTH_AND_STEPS).items() if isinstance(p, Size)}
    return {name: v for name, v in values.items() if name not in usual or v != usual[name]}


LR = {"lr": log_range(1e-4, 0.3), "pull": Parameter(15.0, may_be_zero=True)}
TEACHER = {"teacher": _word("stack", "none")}
STEPS: Parameters = {"steps": Size(USUAL_STEPS, most=5000)}
WIDTH_AND_STEPS = {"width": Size(USUAL_UNITS, most=512)} | STEPS
DEEP = {
    "lr": log_range(1e-5, 3e-3),
    "width": Size(256, most=512),
    "steps": Size(60, most=5000),
}
ENSEMBLE = {"rounds": Parameter(20, most=1000)}
WEIGHTED = {"weight": log_range(0.02, 5)} | LR

ROLL = _SCALE_AND_RATE | LR | _SMOOTHING | {"cross_entropy": Parameter(0.0, may_be_zero=True)}
ROLL_GAUSSIAN = _TRAIN_RATE | LR
# Scaling all three parameters together gives the same model, so `c_neg` is fixed.
CSLR = {"c_pos": log_range(0.05, 500), "c_neg": Parameter(1.0)} | _L2
CSLR_RATIO = _L2
RESAMPLED = {"ratio": log_range(0.05, 1, below=10)} | _L2
PAIRWISE = {"surrogate": Parameter(Choices(choices=[*_SURROGATES]), None, _SURROGATES)} | LR
AUC_DFO = {
    "evaluations": Parameter(254, most=20_000),
    "metric": _word("auc", "objective"),
    "sampling": _word("all", "growing"),
    "start": _word("logistic", "random"),
}
AUCM = LR | {"margin": linear_range(0.1, 1), "lr": log_range(1e-3, 3)}
BCE_HARD = {"share": log_range(0.01, 1), "weight": Parameter(1.0)} | LR
FOCAL = {"gamma": linear_range(0, 4)} | WEIGHTED
GCE = {"q": linear_range(0.4, 1)} | WEIGHTED
ASL = {
    "gamma": linear_range(0, 8),
    "margin": linear_range(0.001, 0.099, below=1),
    "weight": Parameter(1.0),
} | LR
AGCE = {"a": log_range(0.1, 10), "q": log_range(0.3, 4), "weight": Parameter(1.0)} | LR
CORRECTED = LR | {"positive_flips": _FLIPS, "negative_flips": _FLIPS}
COTEACHING = {"forget_rate": linear_range(0, 0.5, below=1)} | LR
DIVIDEMIX = {"clean_cutoff": linear_range(0.1, 0.9, below=1)} | LR
TREES = {
    "lr": log_range(0.01, 0.25),
    "leaves": Parameter(Range(low=2, high=64, log=True, step=1), most=32_768),
    "leaf_rows": Parameter(Range(low=2, high=100, log=True, step=1), below=1e9),
    "weight": log_range(0.02, 2),
    "l2": Parameter(1.0, may_be_zero=True),
    "feature_share": Parameter(0.5),
    "row_share": Parameter(0.8),
    "rounds": Parameter(200, most=20_000),
    "patience": Parameter(15, may_be_zero=True),
}
ROLL_TREES = (
    _SCALE_AND_RATE
    | TREES
    | {"leaf_rows": Parameter(14, below=1e9), "weight": Parameter(0.2)}
    | _SMOOTHING
)
