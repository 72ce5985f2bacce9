"""What a job records: its trials, and its result."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from rolltune.roll.roc.target import Target
from rolltune.tuners.space import Params
from rolltune.tuners.spec import StoredSpec, ThresholdKind

Verdict = Literal["better", "worse", "no_detectable_difference"]

# The method name under which the scores of the user's current model are compared.
CURRENT_MODEL = "baseline-score"
# No user is sent for more rows to find a smaller difference than this.
LEAST_DIFFERENCE = 0.01


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        # A record that an earlier version pickled lacks the fields that were added since.
        fields = type(self).model_fields.items()
        defaults = {name: field.get_default() for name, field in fields if not field.is_required()}
        super().__setstate__(state | {"__dict__": defaults | state["__dict__"]})


class Trial(_Record):
    """One configuration and its cross-validation scores.

    `value` (the objective), `auc` and `nearby` (a partial AUC around the target rate) are means
    over all the folds. A trial that was stopped early has none of these, only the `fold_values` of
    the folds that it completed.

    `node` and `device` say where the trial ran, and `inherited` that it ran in an earlier job,
    which this one extends. The three are ignored when trials are compared.
    """

    method: str
    number: int
    params: Params
    state: Literal["succeeded", "failed", "stopped"]
    value: float | None = None
    auc: float | None = None
    nearby: float | None = None
    error: str | None = None
    fold_values: list[float] | None = None
    node: str | None = None
    device: str | None = None
    inherited: bool = False

    def __eq__(self, other: object) -> bool:
        anywhere = {"node": None, "device": None, "inherited": None}
        return isinstance(other, Trial) and vars(self) | anywhere == vars(other) | anywhere


class BestSoFar(_Record):
    """The best validation value among a job's trials."""

    method: str
    value: float


class DataSummary(_Record):
    """`rows` counts the labelled rows, and `features` the table's columns other than the label.

    `used_features` counts those that the models read. `judged_rows` counts the rows that the
    verdict rests on: the test rows of all the outer folds, as `test_rows` does. Both are null in a
    result of version 0.1.0. The tuning and calibration rows are those of the delivered models.
    """

    rows: int
    features: int
    used_features: int | None = None
    positives: int
    positive_label: str
    tuning_rows: int
    calibration_rows: int
    test_rows: int
    judged_rows: int | None = None


class ValueCaught(_Record):
    """How much of the positives' `total` value was `caught`, with that share's 95% interval."""

    caught: float
    total: float
    low: float
    high: float

    @property
    def share(self) -> float:
        return min(self.caught / self.total, 1)


class Rate(_Record):
    """How many of a class's test `rows` were `flagged`, with the exact binomial 95% interval.

    If their weights differ, `weighted` is the flagged share of those, and the interval is its own.
    Positives that have values also get their `value`.
    """

    flagged: int
    rows: int
    low: float
    high: float
    weighted: float | None = None
    value: ValueCaught | None = None

    @property
    def share(self) -> float:
        return self.flagged / self.rows if self.weighted is None else self.weighted


class Interval(_Record):
    low: float
    high: float


class Slice(_Record):
    """TPR and FPR for one value of the `by` column. A rate is null if its class has no rows."""

    value: str
    tpr: float | None
    fpr: float | None
    positives: Rate
    negatives: Rate


class OuterFold(Slice):
    """What the best method's threshold did in one outer fold, and the fold's own `best_method`.

    `value` is the fold's period, or else its number.
    """

    number: int
    best_method: str


class OperatingPoint(_Record):
    """What the best model does on the test rows with this `kind` of threshold for this `rate`.

    `threshold` is null for a `guaranteed` one if the model trained on every row. The counts then
    show what a guarantee's margin would cost.
    """

    kind: ThresholdKind
    rate: float
    threshold: float | None
    test_positives: Rate
    test_negatives: Rate


class AtPrevalence(_Record):
    """Precision and alerts per 1,000 rows at a given prevalence.

    `precision` is null if no row was flagged. The intervals are computed from the ends of the TPR
    and FPR intervals.
    """

    prevalence: float
    precision: float | None
    precision_interval: Interval
    alerts_per_1000: float
    alerts_interval: Interval


class RankingFigures(_Record):
    test: dict[str, float]
    test_intervals: dict[str, Interval]


class Figures(RankingFigures):
    """A model's test metrics, and the positives and negatives that its threshold flags."""

    threshold: float
    guaranteed: bool
    test_positives: Rate
    test_negatives: Rate
    at_prevalence: AtPrevalence | None = None
    by: list[Slice] | None = None


class Checkpoint(_Record):
    """After so many `trials`: the best `validation` value, and the chosen model's `test` figure."""

    trials: int
    validation: float
    test: float


class MethodResult(Figures):
    """One method's best model and its figures. `members` are the models that it combines.

    `by_trial` is there if the spec has `track_test`, in order of trials. A combiner has none.
    `device` trained the final model, and `member_devices` each of the members.
    """

    trials: int
    failed_trials: int
    stopped_trials: int = 0
    best_params: Params
    validation: float
    members: list[str] | None = None
    device: str | None = None
    member_devices: list[str | None] | None = None
    by_trial: list[Checkpoint] | None = None


class Evaluation(Figures):
    """A saved model's figures on new labelled rows.

    `keeps_target` is `yes` or `no` if the interval of the target's rate (FPR or TPR) lies wholly on
    one side of the target, and otherwise `unclear`.
    """

    format_version: Literal[1] = 1
    method: str
    rows: int
    positive_label: str
    target: Target
    keeps_target: Literal["yes", "no", "unclear"]
    warnings: list[str]


class Comparison(_Record):
    """The method's test metric minus the baseline's, with its interval.

    If there is no verdict, about `more_positives` would give one, four times in five. That takes
    the difference as true, and as 0.01 at least, and the negatives as growing in proportion.
    """

    method: str
    baseline: str
    difference: float
    low: float
    high: float
    verdict: Verdict
    more_positives: int | None = None


class Advice(_Record):
    """What to do with the chosen `method`'s model, going by the test rows."""

    action: Literal["deploy", "keep_baseline", "not_ready"]
    method: str
    reason: str


class ReliabilityBin(_Record):
    """Test rows of similar `probability`, and their `observed` share of positives, with its 95%
    interval."""

    rows: int
    probability: float
    observed: float
    low: float
    high: float


class LinearWeight(_Record):
    """What a `term` of a column, such as "each 1 more" or "is DE", adds to the score."""

    column: str
    term: str
    weight: float


class Explanation(_Record):
    """The best model's `reliability` and leading `columns`, each with its share of the
    contributions. `weights` are the leading ones of `linear_method`, if the job has one."""

    reliability: list[ReliabilityBin]
    columns: dict[str, float]
    linear_method: str | None
    weights: list[LinearWeight]


class MlflowLink(_Record):
    experiment_id: str
    run_id: str
    url: str | None = None


class Result(_Record):
    """With `outer_folds`, the test figures describe the procedure, not the delivered models.

    `chosen_in_folds` are then the figures of each fold's own best method, taken together.
    With a value, `value_alone` is the `value_at_fpr` of ranking the test rows by nothing else.
    """

    format_version: Literal[1] = 1
    spec: StoredSpec
    data: DataSummary
    best_method: str
    # It is null in a result of version 0.1.0. `advise` gives it for any result.
    advice: Advice | None = None
    methods: dict[str, MethodResult]
    baseline_score: RankingFigures | None = None
    comparisons: list[Comparison]
    operating_points: list[OperatingPoint] = []
    outer_folds: list[OuterFold] = []
    chosen_in_folds: Figures | None = None
    explanation: Explanation | None = None
    value_alone: float | None = None
    warnings: list[str]
    versions: dict[str, str] = {}
    mlflow: MlflowLink | None = None
