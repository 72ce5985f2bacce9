"""The spec: everything that decides a job, checked before any data is read."""

import codecs
import re
from collections import ChainMap
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    WrapValidator,
    field_validator,
    model_validator,
)

from rolltune.roll.errors import suggest
from rolltune.roll.roc.metrics import METRICS, VALUE_AT_FPR
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.weights import ClassWeights, by_class
from rolltune.tuners.methods import BLEND, COMBINERS, METHOD_SETS, METHODS, OWN_LOSS
from rolltune.tuners.searchers import SEARCHER_NAMES
from rolltune.tuners.space import Domain, Params, Space
from rolltune.tuners.space.strict_model import STORED, StrictModel

if TYPE_CHECKING:
    from rolltune.roll.data.tables.table import ReadOptions

_DEFAULT_RATES = {"fpr": 0.01, "tpr": 0.9}
_FINEST_RATE = 1e-9
# `best` owes its lead to the ensemble, which more tuning of its members hardly improves.
BEST_TRIALS = 12
# The validation context of a spec that comes with the user's own loss.
WITH_LOSS = "with a loss"
# A parameter is a column of trials.csv, beside these.
_TRIAL_COLUMNS = "method", "number", "value", "state"


def _as_text(value: Any) -> Any:
    """Turn a label such as 1 or true, parsed as a number or a boolean, back into text."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _between_zero_and_one(value: float) -> float:
    if not 0 < value < 1:
        hint = f" For {value:g}%, give {value / 100:g}." if 1 <= value < 100 else ""
        raise ValueError(f"Must be between 0 and 1, exclusive, not {value:g}.{hint}")
    if min(value, 1 - value) < _FINEST_RATE:
        raise ValueError(f"{value!r} is within {_FINEST_RATE:g} of 0 or 1, too fine to measure.")
    return value


def _none_or_a_share(value: float) -> float:
    return value and _between_zero_and_one(value)


def _of_text(encoding: str) -> str:
    with suppress(LookupError, UnicodeError):
        # This rules out the codecs for bytes and for host names, which are no file's encoding.
        if codecs.lookup(encoding).name != "punycode" and ("a," * 40).encode(encoding):
            return encoding
    raise ValueError(f"{encoding!r} is not a text encoding, such as utf-8, cp1251 or shift_jis.")


def _none_or_enough(gpus: float) -> float:
    if 0 < gpus < 0.01:
        raise ValueError(f"Give 0, or at least 0.01 of a GPU, not {gpus:g}.")
    return gpus


def _registrable(name: str) -> str:
    if not re.fullmatch(r"\w([\w .-]{0,198}\w)?", name):
        raise ValueError(
            "Give up to 200 letters and digits, with any spaces, dots and hyphens between them."
        )
    return name


def _one_of(known: Collection[str], what: str) -> AfterValidator:
    def check(name: str, info: ValidationInfo) -> str:
        if name not in known and (info.context != STORED or known is METRICS):
            raise ValueError(f"Unknown {what} {name!r}. {suggest(name, known)}")
        return name

    return AfterValidator(check)


Text = Annotated[str, Field(max_length=1000), BeforeValidator(_as_text)]
Share = Annotated[float, AfterValidator(_between_zero_and_one)]
MethodName = Annotated[str, _one_of(ChainMap[str, Any](METHODS, METHOD_SETS), "method")]
SearcherName = Annotated[str, _one_of(SEARCHER_NAMES, "searcher")]
Gpus = Annotated[float, Field(ge=0, le=1), AfterValidator(_none_or_enough)]
ModelName = Annotated[Text, AfterValidator(_registrable)]
Encoding = Annotated[Text, AfterValidator(_of_text)]
ThresholdKind = Literal["guaranteed", "average"]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Reading(StrictModel):
    """Options for a file that could be read in more than one way."""

    sheet: Text | None = None
    header: bool | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    encoding: Encoding | None = None

    @property
    def read_options(self) -> "ReadOptions":
        from rolltune.roll.data.tables.table import ReadOptions

        return ReadOptions(self.sheet, self.header, self.decimal, self.date_order, self.encoding)


class Split(StrictModel):
    """How the rows are divided. The fractions and `outer_folds` follow the table if left out.

    A job's own spec has them filled in. `gap` is in days if `time` holds dates.
    """

    test_fraction: Share | None = None
    calibration_fraction: Annotated[float, AfterValidator(_none_or_a_share)] | None = None
    folds: int = Field(default=3, ge=2, le=20)
    group: Text | None = None
    time: Text | None = None
    outer_folds: int | None = Field(default=None, ge=1, le=20)
    gap: float = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.gap and self.time is None:
            raise ValueError("gap is the time between training and the test, so it needs time.")
        return self


class Objective(StrictModel):
    """The metric to tune, and the target FPR or TPR.

    If `metric` is left out, it is the one that fits the given rate. If both rates are left out, the
    metric's default rate is used.
    """

    metric: Annotated[str, _one_of(METRICS, "metric")] = "tpr_at_fpr"
    fpr: Share | None = None
    tpr: Share | None = None

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        filled = {"metric": "tpr_at_fpr" if given.get("tpr") is None else "fpr_at_tpr"} | given
        metric = METRICS.get(str(filled["metric"]))
        if metric and given.get("fpr") is None and given.get("tpr") is None:
            filled[metric.targets[0]] = _DEFAULT_RATES[metric.targets[0]]
        return filled

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.fpr is not None and self.tpr is not None:
            raise ValueError("Give fpr or tpr, not both.")
        if self.target.kind not in METRICS[self.metric].targets:
            wanted = METRICS[self.metric].targets[0]
            raise ValueError(
                f"The metric {self.metric} goes with {wanted}, not {self.target.kind}."
            )
        return self

    @property
    def target(self) -> Target:
        if self.tpr is not None:
            return Target("tpr", self.tpr)
        assert self.fpr is not None
        return Target("fpr", self.fpr)

    def measure(
        self, negatives: np.ndarray, positives: np.ndarray, weights: ClassWeights | None = None
    ) -> float:
        return METRICS[self.metric].measure(negatives, positives, self.target.rate, weights)

    def of_rows(self, scores: np.ndarray, positive: np.ndarray, stakes: np.ndarray | None) -> float:
        """The metric of rows in any order. `stakes` are as in `Rows`."""
        return self.measure(scores[~positive], scores[positive], by_class(stakes, positive))

    def as_loss(self, value: float) -> float:
        """The value with the sign that makes lower better."""
        return -value if METRICS[self.metric].higher_is_better else value

    @property
    def title(self) -> str:
        return METRICS[self.metric].title.format(self.target.rate)


class ThresholdRule(StrictModel):
    confidence: Share = 0.95
    require_guarantee: bool = False
    kind: ThresholdKind = "guaranteed"

    @model_validator(mode="before")
    @classmethod
    def _from_its_kind(cls, given: Any) -> Any:
        return {"kind": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.require_guarantee and self.kind == "average":
            raise ValueError("The kind average has no guarantee. Leave out require_guarantee.")
        return self


class LabelNoise(StrictModel):
    """Labels to flip on purpose, for experiments.

    With the kind `asymmetric`, positives flip at `rate` and negatives at `negative_rate`.
    """

    kind: Annotated[str, _one_of(("symmetric", "asymmetric", "instance"), "kind of noise")]
    rate: float = Field(ge=0, lt=0.5)
    negative_rate: float | None = Field(default=None, ge=0, lt=0.5)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.negative_rate is not None and self.kind != "asymmetric":
            raise ValueError(f"negative_rate goes with the kind asymmetric, not {self.kind}.")
        return self

    @property
    def rates(self) -> tuple[float, float]:
        """The flip rates of (positives, negatives)."""
        return self.rate, (self.negative_rate or 0) if self.kind == "asymmetric" else self.rate


class Resources(StrictModel):
    """The CPUs and GPU share for each pack: a set of configurations that train together.

    `gpus` is for every pack. While that is 0, `gpus_by_need` is for those that gain from a GPU. If
    both are left out, a job's own spec has `gpus_by_need` filled in, by what the cluster has.
    """

    cpus: int = Field(default=1, ge=1, le=1024)
    gpus: Gpus = 0
    gpus_by_need: Gpus = 0

    @property
    def gpu_share(self) -> float:
        """The share of a GPU that a task has, if it has any."""
        return self.gpus or self.gpus_by_need

    @property
    def leaves_gpus_open(self) -> bool:
        return not self.model_fields_set & {"gpus", "gpus_by_need"}


class Extends(StrictModel):
    """Where an extension's first trials came from. Only extending a job sets it.

    `job` is the earlier job's id on a server, or else a digest of its result. `trials` are those
    that the first job asked for, and each extension since. `version` is the rolltune that ran the
    earlier job, and `partial` says that its output had no search.json.
    """

    job: Text
    trials: list[int] = Field(min_length=1)
    version: Text | None = None
    partial: bool = False


class Spec(Reading):
    format_version: Literal[1] = 1
    name: Text | None = None
    dataset: Text | None = None
    test_dataset: Text | None = None
    test_sheet: Text | None = None
    label: Text
    positive: Text | None = None
    ignore: list[Text] = Field(default=[])
    kinds: dict[Text, Literal["numeric", "categorical", "datetime", "text"]] = Field(default={})
    split: Split = Split()
    objective: Objective = Objective.model_validate({})
    methods: list[MethodName] = Field(default=["roll", "roll-linear", "cslr"], min_length=1)
    searcher: SearcherName = "dfo-tr"
    trials: int = Field(default=48, ge=1, le=100_000)
    space: dict[str, dict[str, Domain]] = Field(default={})
    start: dict[str, list[Params]] = Field(default={})
    start_from: Text | None = None
    # By method, the digests of the configurations that earlier jobs tried. `start_from` sets it.
    tried: dict[str, Annotated[str, Field(pattern="^[0-9a-f]*$", max_length=80_000)]] = Field(
        default={}
    )
    extends: Extends | None = None
    threshold: ThresholdRule = ThresholdRule()
    baseline_score: Text | None = None
    weight: Text | None = None
    value: Text | None = None
    prevalence: Share | None = None
    by: Text | None = None
    label_noise: LabelNoise | None = None
    early_stopping: bool = False
    track_test: bool = False
    seed: Seed = 0
    time_limit_s: float | None = Field(default=None, gt=0)
    resources: Resources = Resources()
    register_as: ModelName | None = None
    priority: int = Field(default=0, ge=-100, le=100)

    @model_validator(mode="before")
    @classmethod
    def _fewer_trials_for_best(cls, given: Any) -> Any:
        methods = given.get("methods") if isinstance(given, dict) else None
        is_best = "best" in (methods if isinstance(methods, list | tuple) else [methods])
        return {"trials": BEST_TRIALS} | given if is_best else given

    @model_validator(mode="before")
    @classmethod
    def _metric_for_a_value(cls, given: Any) -> Any:
        if not isinstance(given, dict) or given.get("value") is None:
            return given
        objective = given.get("objective", {})
        objective = dict(objective) if isinstance(objective, Objective) else objective
        if not isinstance(objective, dict) or objective.get("tpr") is not None:
            return given
        if objective.get("metric", "tpr_at_fpr") != "tpr_at_fpr":
            return given
        return given | {"objective": objective | {"metric": VALUE_AT_FPR}}

    @field_validator("methods", mode="before")
    @classmethod
    def _as_list(cls, methods: Any) -> Any:
        return [methods] if isinstance(methods, str) else methods

    @field_validator("methods")
    @classmethod
    def _spell_out(cls, names: list[str]) -> list[str]:
        methods = list(dict.fromkeys(m for name in names for m in METHOD_SETS.get(name, [name])))
        if BLEND in methods and len(set(methods) - set(COMBINERS)) < 2:
            raise ValueError(f"{BLEND} combines the job's other methods. Name two or more of them.")
        return methods

    @model_validator(mode="after")
    def _check_guarantee(self) -> Self:
        if self.threshold.require_guarantee and self.voids_guarantee:
            cause = "label_noise" if self.flips_labels else "split.time"
            raise ValueError(f"threshold.require_guarantee: With {cause} there is no guarantee.")
        return self

    @model_validator(mode="after")
    def _check_value(self) -> Self:
        metric, target = self.objective.metric, self.objective.target
        if self.value is None and metric == VALUE_AT_FPR:
            raise ValueError(f"value: The metric {metric} needs a column of values. Name it.")
        if self.value is not None and metric != VALUE_AT_FPR:
            other = "tpr" if target.limits_positives else f"the metric {metric}"
            raise ValueError(
                f"value: It asks for the most value within a false-alarm budget ({VALUE_AT_FPR}), "
                f"so it goes with fpr, and not with {other}."
            )
        return self

    @model_validator(mode="after")
    def _check_methods(self, info: ValidationInfo) -> Self:
        if info.context != STORED:
            unable = [m for m in self.methods if not METHODS[m].takes_weights]
            if self.weight is not None and unable:
                raise ValueError(
                    f"weight: {', '.join(unable)} cannot take row weights. Name other methods."
                )
            if OWN_LOSS in self.methods and info.context != WITH_LOSS:
                raise ValueError(
                    f"methods: {OWN_LOSS} trains by your own torch loss, which only Python can "
                    "give: tune(X, y, loss=...)."
                )
            self._check_space()
            self._check_start()
        return self

    def _check_space(self) -> None:
        for method, overrides in self.space.items():
            if method not in METHODS:
                raise ValueError(f"space: Unknown method {method!r}. {suggest(method, METHODS)}")
            parameters = METHODS[method].parameters(self.objective.target, self.objective.metric)
            for name, domain in overrides.items():
                if name not in parameters and method == OWN_LOSS:
                    # It is the loss's own, and is checked with the loss.
                    if name in _TRIAL_COLUMNS:
                        raise ValueError(f"space.{method}: {name!r} cannot be tuned. Rename it.")
                    continue
                if name not in parameters:
                    hint = suggest(name, parameters)
                    raise ValueError(f"space.{method}: Unknown parameter {name!r}. {hint}")
                if fault := parameters[name].fault(domain):
                    raise ValueError(f"space.{method}.{name}: {fault}")

    def _check_start(self) -> None:
        for method, points in self.start.items():
            if method not in METHODS:
                raise ValueError(f"start: Unknown method {method!r}. {suggest(method, METHODS)}")
            space = Space(self.domains(method))
            for index, params in enumerate(points):
                if fault := space.fault(params):
                    raise ValueError(f"start.{method}.{index}: {fault}")

    @classmethod
    def stored(cls, given: Any) -> Self:
        """Read the spec of an earlier job, even if this version would refuse to run it."""
        return cls.model_validate(given, context=STORED)

    def domains(self, method: str) -> dict[str, Domain]:
        """The method's search space: its default ranges, with this spec's overrides."""
        overrides = self.space.get(method, {})
        if method not in METHODS:
            return overrides
        return METHODS[method].domains(self.objective.target, self.objective.metric, overrides)

    @property
    def test_read_options(self) -> "ReadOptions":
        return replace(self.read_options, sheet=self.test_sheet or self.sheet)

    @property
    def combines(self) -> bool:
        """Whether a method combines others. If so, the job has an extra fold to judge it on."""
        return any(method in COMBINERS for method in self.methods)

    @property
    def voids_guarantee(self) -> bool:
        return self.flips_labels or self.split.time is not None

    @property
    def flips_labels(self) -> bool:
        return self.label_noise is not None and any(self.label_noise.rates)


StoredSpec = Annotated[Spec, WrapValidator(lambda given, _strictly: Spec.stored(given))]
