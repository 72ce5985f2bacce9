"""Checking a spec against its tables and splitting the rows, so that a bad job fails early."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from rolltune.roll import fused
from rolltune.roll.data.columns.inference import read_figures, understand
from rolltune.roll.data.columns.labels import Labels, read_labels, read_test_labels
from rolltune.roll.data.columns.rows import Rows, read_rows, unlabelled_notices
from rolltune.roll.data.columns.schema import FeatureReader, Schema
from rolltune.roll.data.encoding.preprocessing import Preprocessor, Surprises
from rolltune.roll.data.splits.by_group import split_groups
from rolltune.roll.data.splits.by_time import split_by_time
from rolltune.roll.data.splits.label_noise import flip_labels
from rolltune.roll.data.splits.plan import SplitPlan, Splits
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.roc.metrics import auc
from rolltune.tuners.methods import BLEND
from rolltune.tuners.preparation import cautions
from rolltune.tuners.results import DataSummary
from rolltune.tuners.spec import Spec

if TYPE_CHECKING:
    from rolltune.roll.scorers.own_scorer import OwnScorer


@dataclass(frozen=True)
class Problem:
    """All that workers are given: the spec, the tuning rows and each row's fold, but no test row.

    `preprocessor` is fitted on all the tuning rows. Its width is used to size the packs.
    """

    spec: Spec
    rows: Rows
    fold: np.ndarray
    preprocessor: Preprocessor
    own_scorer: "OwnScorer | None" = None


@dataclass(frozen=True)
class PreparedJob:
    """A checked job: the `problem` to tune on, and the rows and facts that its conclusion needs.

    `can_compare` says whether there are enough test rows for a valid confidence interval.
    `current_scores` are the test rows' values in the column that `baseline_score` names.
    """

    problem: Problem
    table_name: str
    columns: list[str]
    origin: str | None
    inputs: Schema
    classes: list[str]
    calibration: Rows
    test: Rows
    current_scores: np.ndarray | None
    can_compare: bool
    data: DataSummary
    warnings: list[str]

    @property
    def spec(self) -> Spec:
        """The spec with every default filled in."""
        return self.problem.spec


def read_and_prepare(
    spec: Spec, read: Callable[..., Table], read_test: Callable[..., Table] | None, file_name: str
) -> PreparedJob:
    """Read a job's tables and prepare it. Both readers take `read_table`'s keyword arguments."""
    table, test = read(options=spec.read_options, expected=[spec.label]), None
    if read_test:
        options, any_sheet = spec.test_read_options, not spec.test_sheet
        test = read_test(options=options, expected=table.columns, any_sheet=any_sheet)
    return prepare_job(spec, table, test, file_name)


def prepare_job(
    spec: Spec, table: Table, test_table: Table | None = None, file_name: str | None = None
) -> PreparedJob:
    if test_table is not None:
        test_table = test_table.named_like(table.columns, table.find(spec.label, "label"))
    spec = _filled_in(spec, table, test_table)
    labels = read_labels(table, spec.label, spec.positive)
    spec = spec.model_copy(update={"positive": labels.positive_label})
    no_features = {spec.label, spec.split.group, spec.split.time, spec.baseline_score, *spec.ignore}
    found = understand(table, [c for c in table.columns if c not in no_features], spec.kinds)
    if not found.schema.names:
        raise InputError(" ".join([f"{table.name} has no column to learn from.", *found.notices]))
    by = spec.by if test_table is None else None
    rows = read_rows(
        table, found.features, labels, group=spec.split.group, by=by, time=spec.split.time
    )
    warnings = [*table.notices, *found.notices, *unlabelled_notices(table, labels)]

    plan = split_plan(spec, has_test_table=test_table is not None)
    splits = _split(plan, rows, spec.seed)
    if test_table is None:
        test = rows.take(splits.test)
    else:
        test = _test_rows(spec, test_table, found.schema, labels, warnings)
        warnings += cautions.early_test_rows(rows, test)
    given = rows
    if spec.flips_labels:
        units = np.arange(len(rows)) if rows.groups is None else rows.groups
        given = _with_noise(spec, rows.take(~np.isin(units, units[splits.test])))
        splits = _split(replace(plan, test_fraction=0), given, spec.seed)
    tuning, calibration = given.take(splits.tuning), given.take(splits.calibration)

    warnings += guarantee_warnings(spec, plan, rows, calibration)
    if spec.split.time and spec.split.group:
        unused = len(given) - len(tuning) - len(calibration) - len(splits.test)
        warnings.append(
            f"To keep both the groups and the periods apart, {unused:,} rows go unused."
        )
    shortfall = cautions.interval_shortfall(plan.target, test)
    can_compare = shortfall is None or spec.objective.metric == "auc"
    if shortfall:
        warnings.append(shortfall + " No winner is claimed." * (not can_compare))
    preprocessor = Preprocessor.fit(tuning.features, tuning.positive)
    warnings += [
        f"Test rows: {notice}" for notice in Surprises(preprocessor).add(test.features).notices()
    ]
    warnings += cautions.few_test_rows(test)
    warnings += [*cautions.repeated_rows(tuning, test), *cautions.giveaway_columns(tuning)]
    if not fused.available() and not spec.resources.gpus:
        warnings.append(fused.MISSING)
    return PreparedJob(
        problem=Problem(spec, tuning, splits.fold, preprocessor),
        table_name=file_name or table.name,
        columns=table.columns,
        origin=table.origin,
        inputs=found.schema,
        classes=sorted(labels.classes),
        calibration=calibration,
        test=test,
        current_scores=_current_scores(spec, test_table or table, test, warnings),
        can_compare=can_compare,
        data=DataSummary(
            rows=len(rows),
            features=len(table.columns) - 1,
            positives=int(rows.positive.sum()),
            positive_label=labels.positive_label,
            tuning_rows=len(tuning),
            calibration_rows=len(calibration),
            test_rows=len(test),
        ),
        warnings=warnings,
    )


def split_plan(spec: Spec, *, has_test_table: bool) -> SplitPlan:
    return SplitPlan(
        target=spec.objective.target,
        confidence=spec.threshold.confidence,
        test_fraction=0 if has_test_table else spec.split.test_fraction,
        calibration_fraction=spec.split.calibration_fraction,
        folds=spec.split.folds + (BLEND in spec.methods),
    )


def _test_rows(
    spec: Spec, table: Table, schema: Schema, training: Labels, warnings: list[str]
) -> Rows:
    labels = read_test_labels(table, table.find(spec.label, "label"), training)
    reader = FeatureReader(schema)
    rows = read_rows(table, reader.read(table), labels, group=spec.split.group, by=spec.by)
    # The test rows' times are used only for a warning, so unreadable ones are not an error.
    with suppress(InputError):
        if time := spec.split.time and table.match(spec.split.time):
            rows = replace(rows, times=read_figures(table, time)[labels.rows])
    warnings += [*table.notices, *reader.notices(), *unlabelled_notices(table, labels)]
    return rows


def _filled_in(spec: Spec, table: Table, test_table: Table | None) -> Spec:
    """The spec with its default search ranges written out, and its column references resolved."""
    label = table.find(spec.label, "label")

    def column(reference: str | None, field: str, *, is_for_the_test: bool = False) -> str | None:
        if reference is None:
            return None
        source = table
        if is_for_the_test and test_table and not table.match(reference):
            source = test_table if test_table.match(reference) else table
        name = source.find(reference, field)
        if name == label:
            raise InputError(f"{field}: {name!r} is the label. Name another column.")
        return name

    filled_in = {
        # These are the ids that an upload gives, so a stored spec can be posted to a server.
        "dataset": table.file_hash,
        "test_dataset": None if test_table is None else test_table.file_hash,
        "label": label,
        "ignore": [table.find(name, "ignore") for name in spec.ignore],
        "kinds": {table.find(name, "kinds"): kind for name, kind in spec.kinds.items()},
        "split": spec.split.model_copy(
            update={
                key: column(getattr(spec.split, key), f"split.{key}") for key in ("group", "time")
            }
        ),
        "baseline_score": column(spec.baseline_score, "baseline_score", is_for_the_test=True),
        "by": column(spec.by, "by", is_for_the_test=True),
        "space": {method: spec.domains(method) for method in spec.methods},
    }
    return spec.model_copy(update=filled_in)


def _split(plan: SplitPlan, rows: Rows, seed: int) -> Splits:
    if rows.times is not None:
        return split_by_time(plan, rows.positive, rows.times, rows.groups)
    if rows.groups is None:
        return plan.split(rows.positive, seed)
    return split_groups(plan, rows.positive, rows.groups, seed)


def _with_noise(spec: Spec, rows: Rows) -> Rows:
    assert spec.label_noise is not None
    positive_rate, negative_rate = spec.label_noise.rates
    flipped = flip_labels(
        rows.features,
        rows.positive,
        positive_rate=positive_rate,
        negative_rate=negative_rate,
        by_instance=spec.label_noise.kind == "instance",
        seed=spec.seed,
    )
    return replace(rows, positive=flipped)


def guarantee_warnings(spec: Spec, plan: SplitPlan, rows: Rows, calibration: Rows) -> list[str]:
    if spec.flips_labels:
        return ["label_noise flips labels outside the test, so the threshold has no guarantee."]
    limited = plan.target.limits_positives
    if spec.split.time is not None:
        return [
            "Later rows may differ from earlier ones, so the threshold has no guarantee. It rests "
            f"on {calibration.units(limited):,} {cautions.class_name(limited, rows)}."
        ]
    if calibration.units(limited) >= plan.calibration_minimum:
        return []
    name = cautions.class_name(limited, rows)
    shortfall = (
        f"To guarantee {plan.target} with {plan.confidence * 100:g}% confidence takes "
        f"{plan.calibration_minimum:,} calibration {name}, and so {plan.rows_for_guarantee():,} "
        f"{name} in all; the table has {rows.units(limited):,}."
    )
    if rows.units(limited) >= plan.rows_for_guarantee():
        shortfall += " Setting so many aside would leave too little to train on."
    if spec.threshold.require_guarantee:
        raise InputError(f"threshold.require_guarantee: {shortfall}")
    return [f"{shortfall} The threshold is a plain quantile, with no guarantee."]


def _current_scores(spec: Spec, table: Table, test: Rows, warnings: list[str]) -> np.ndarray | None:
    if spec.baseline_score is None:
        return None
    name = table.find(spec.baseline_score, "baseline_score")
    scores = read_figures(table, name)[test.numbers - 1]
    if len(faults := test.numbers[~np.isfinite(scores)]):
        raise InputError(
            f"baseline_score: {table.name}, row {faults[0]:,}: column {name!r} has no finite "
            f"number ({len(faults):,} such test row(s)). The comparison needs a score for each."
        )
    if auc(scores[~test.positive], scores[test.positive]) < 0.4:
        warnings.append(
            f"Column {name!r} is mostly lower for positives, and higher must mean positive. "
            "If it runs the other way, negate it."
        )
    return scores
