"""A saved model and new labelled rows: check it on them, or set its threshold anew."""

from dataclasses import replace

from rolltune.roll.data.columns.labels import read_later_labels
from rolltune.roll.data.columns.rows import Rows, amount_notices, read_rows, unlabelled_notices
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.model import Model
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import Threshold, calibrate, calibration_minimum, on_average
from rolltune.tuners.preparation import cautions
from rolltune.tuners.results import Evaluation
from rolltune.tuners.spec import Objective, Reading, Share, Text, ThresholdKind
from rolltune.tuners.verdict.expectations import with_new_summary
from rolltune.tuners.verdict.figures import model_figures
from rolltune.tuners.verdict.new_probabilities import with_new_probabilities


class EvaluationSpec(Reading):
    """`weight` and `value` name columns. By default they are the model's own."""

    weight: Text | None = None
    value: Text | None = None
    by: Text | None = None
    prevalence: Share | None = None


class RecalibrationSpec(Reading):
    """A new threshold. An omitted target, confidence, prevalence or weight keeps the model's."""

    weight: Text | None = None
    fpr: Share | None = None
    tpr: Share | None = None
    confidence: Share | None = None
    threshold: ThresholdKind = "guaranteed"
    prevalence: Share | None = None

    def target(self, model: Model) -> Target:
        given = self.model_dump(include={"fpr", "tpr"}, exclude_none=True)
        if model.value is not None and self.tpr is not None:
            raise InputError(
                "tpr: The model ranks by value, within a false-alarm budget. Give fpr."
            )
        return Objective.parse(given).target if given else model.target


def evaluate_model(model: Model, table: Table, spec: EvaluationSpec) -> Evaluation:
    rows, warnings = _labelled_rows(
        model, table, spec.weight, value := spec.value or model.value, spec.by
    )
    for positive in (True, False):
        _require(positive, "Evaluating", rows, model, table)
    cautions.check_values(value, table.name, rows)
    if seen := _seen_part(model, table, rows):
        warnings.append(f"The model was tuned on {seen}, so these figures are too good.")
    elif table.origin is not None and table.origin == model.recalibrated_on:
        warnings.append(f"The threshold was set on {table.name}, so these rows cannot check it.")
    warnings += filter(None, [cautions.interval_shortfall(model.target, rows)])
    warnings += cautions.few_test_rows(rows)

    scores = model.predictor.scores(rows.features)
    figures = model_figures(model, scores, rows, prevalence=spec.prevalence, seed=0)
    delivered = figures.test_intervals[model.target.kind]
    errors = delivered.low, delivered.high
    least, most = errors if model.target.kind == "fpr" else (1 - errors[1], 1 - errors[0])
    tail = model.target.tail
    return Evaluation(
        **dict(figures),
        method=model.method,
        rows=len(rows),
        positive_label=model.positive_label,
        target=model.target,
        keeps_target="no" if least > tail else "yes" if most <= tail else "unclear",
        warnings=warnings,
    )


def recalibrate_model(
    model: Model, table: Table, spec: RecalibrationSpec
) -> tuple[Model, list[str]]:
    """The model with a threshold from the table's rows of the limited class, and any warnings.

    If the table has both classes, its probabilities may be new too.
    """
    target, confidence = spec.target(model), spec.confidence or model.confidence
    limited = target.limits_positives
    rows, warnings = _labelled_rows(model, table, spec.weight)
    _require(limited, f"A threshold for {target}", rows, model, table)
    were_seen = bool(_seen_part(model, table, rows))
    model, doubts = with_new_probabilities(
        model, rows, table.name, spec.prevalence, were_seen=were_seen
    )
    every_row, rows = rows, rows.take(rows.positive == limited)
    scores = model.predictor.scores(rows.features)
    if spec.threshold == "average":
        threshold = Threshold(on_average(scores, target, rows.weights), guaranteed=False)
    elif not rows.has_even_weights(limited):
        threshold = calibrate(scores, target, confidence, rows.groups, rows.weights)
        warnings.append(cautions.uneven_weights(target, confidence, rows))
    elif not (threshold := calibrate(scores, target, confidence, rows.groups)).guaranteed:
        warnings.append(
            f"To guarantee {target} with {confidence * 100:g}% confidence takes "
            f"{calibration_minimum(target.tail, confidence):,} {cautions.class_name(limited, rows)}"
            f", and {table.name} has {rows.units(limited):,}. The threshold is a plain quantile."
        )
    if seen := _seen_part(model, table, rows):
        warnings.append(f"The model was tuned on {seen}, so the threshold has no guarantee.")
    lacks_groups = model.group is not None and rows.groups is None
    guaranteed = threshold.guaranteed and not seen and not lacks_groups
    model = replace(model, target=target, confidence=confidence, threshold=threshold.value)
    model, more = with_new_summary(
        model, every_row, spec.prevalence, were_seen=were_seen, weight=spec.weight
    )
    doubts += more
    return replace(model, guaranteed=guaranteed, recalibrated_on=table.origin), warnings + doubts


def _labelled_rows(
    model: Model, table: Table, weight: str | None, value: str | None = None, by: str | None = None
) -> tuple[Rows, list[str]]:
    table = table.named_like(model.columns_in(table, has_label=True), model.label)
    column = table.find(model.label, "label")
    labels = read_later_labels(table, column, model.positive_label, frozenset(model.classes))
    group = model.group and table.match(model.group)
    weight = weight or (model.weight and table.match(model.weight))
    for key, name in (("weight", weight), ("value", value)):
        if name and table.find(name, key) == column:
            raise InputError(f"{key}: {column!r} is the label. Name another column.")
    reader = model.reader()
    rows = read_rows(
        table, reader.read(table), labels, group=group, by=by, weight=weight, value=value
    )
    warnings = [*table.notices, *reader.notices(), *unlabelled_notices(table, labels)]
    warnings += model.surprises().add(rows.features).notices()
    warnings += amount_notices(table, labels, rows, value)
    if model.weight and not weight:
        warnings.append(
            f"The model was tuned with weights, and {table.name} has no column {model.weight!r}. "
            "Its rows count equally, which is right if they were not sampled."
        )
    if model.group and not group:
        warnings.append(
            f"The model was tuned with groups, and {table.name} has no column {model.group!r}. "
            "Its rows count as independent, so no interval or guarantee is sure to hold."
        )
    return rows, warnings


def _require(positive: bool, purpose: str, rows: Rows, model: Model, table: Table) -> None:
    if not rows.units(positive):
        wanted = f"positives ({model.positive_label!r})" if positive else "negatives"
        raise InputError(f"{purpose} needs {wanted}, and {table.name} has none.")


def _seen_part(model: Model, table: Table, rows: Rows) -> str | None:
    """The part of the table that the model was tuned on, in words, if there is one."""
    if model.dataset is not None and model.dataset == table.origin:
        return table.name
    count = model.seen_rows.count_in(rows.features) if model.seen_rows else 0
    return f"about {count:,} of the rows of {table.name}" if count else None
