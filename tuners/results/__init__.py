"""What a job records: its trials, and its result."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from rolltune.roll.roc.target import Target
from rolltune.tuners.space import Params
from rolltune.tuners.spec import StoredSpec

Verdict = Literal["better", "worse", "no_detectable_difference"]

# The name, among the methods, of the scores that the user's present model gave.
CURRENT_MODEL = "baseline-score"


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Trial(_Record):
    """One configuration. `value` (the objective), `auc` and `nearby` are means over all the folds.

    `nearby` is the area under the ROC curve around the target.

    One that early stopping has stopped has none of them, but the `fold_values` that it got to.

    `node` and `device` say where it ran, and are no part of what makes two trials equal.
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

    def __eq__(self, other: object) -> bool:
        anywhere = {"node": None, "device": None}
        return isinstance(other, Trial) and vars(self) | anywhere == vars(other) | anywhere


class BestSoFar(_Record):
    """The best validation value among a job's trials."""

    method: str
    value: float


class DataSummary(_Record):
    rows: int
    features: int
    positives: int
    positive_label: str
    tuning_rows: int
    calibration_rows: int
    test_rows: int


class Rate(_Record):
    """`flagged` of a class's test `rows`, with the exact 95% binomial interval of that rate."""

    flagged: int
    rows: int
    low: float
    high: float


class Interval(_Record):
    low: float
    high: float


class Slice(_Record):
    """The rows with one value of the `by` column. A rate is null with no row of its class."""

    value: str
    tpr: float | None
    fpr: float | None
    positives: Rate
    negatives: Rate


class AtPrevalence(_Record):
    """`precision` is null if no row was flagged. The intervals span those of the two rates."""

    prevalence: float
    precision: float | None
    precision_interval: Interval
    alerts_per_1000: float
    alerts_interval: Interval


class RankingFigures(_Record):
    test: dict[str, float]
    test_intervals: dict[str, Interval]


class Figures(RankingFigures):
    """The metrics, and what the threshold does."""

    threshold: float
    guaranteed: bool
    test_positives: Rate
    test_negatives: Rate
    at_prevalence: AtPrevalence | None = None
    by: list[Slice] | None = None


class MethodResult(Figures):
    """`members` are the methods that a blend combines."""

    trials: int
    failed_trials: int
    stopped_trials: int = 0
    best_params: Params
    validation: float
    members: list[str] | None = None


class Evaluation(Figures):
    """A saved model on new rows. `keeps_target` goes by the interval of the limited rate."""

    format_version: Literal[1] = 1
    method: str
    rows: int
    positive_label: str
    target: Target
    keeps_target: Literal["yes", "no", "unclear"]
    warnings: list[str]


class Comparison(_Record):
    """The method's test metric less the baseline's, with its interval."""

    method: str
    baseline: str
    difference: float
    low: float
    high: float
    verdict: Verdict


class MlflowLink(_Record):
    experiment_id: str
    run_id: str
    url: str | None = None


class Result(_Record):
    format_version: Literal[1] = 1
    spec: StoredSpec
    data: DataSummary
    best_method: str
    methods: dict[str, MethodResult]
    baseline_score: RankingFigures | None = None
    comparisons: list[Comparison]
    warnings: list[str]
    versions: dict[str, str] = {}
    mlflow: MlflowLink | None = None
