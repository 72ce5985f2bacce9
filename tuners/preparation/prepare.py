"""Checking a spec against its tables and preparing its rows, so that a bad job fails early."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rolltune.roll import fused
from rolltune.roll.data.columns.inference import Understanding, understand
from rolltune.roll.data.columns.labels import read_labels
from rolltune.roll.data.columns.rows import Rows, unlabelled_notices
from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.roc.metrics import auc
from rolltune.roll.roc.weights import by_class
from rolltune.tuners.preparation import cautions
from rolltune.tuners.preparation.division import baseline_scores, divide
from rolltune.tuners.preparation.problem import OuterFolds, Problem, set_aside, to_learn_from
from rolltune.tuners.results import DataSummary
from rolltune.tuners.spec import Spec


@dataclass(frozen=True)
class PreparedJob:
    """A checked job: the `problem` to tune on, and the rows and facts that its conclusion needs.

    `test` holds the test rows of all the outer folds, in the table's order. `current_scores` are
    their values in the column that `baseline_score` names, and `has_dates` says whether their times
    are dates. `may_guarantee` is false if no number of rows could give a guarantee.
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
    has_dates: bool
    has_test_table: bool
    may_guarantee: bool
    data: DataSummary
    warnings: list[str]

    @property
    def spec(self) -> Spec:
        """The spec with every default filled in."""
        return self.problem.spec


def read_and_prepare(
    spec: Spec, read: Callable[..., Table], read_test: Callable[..., Table] | None, file_name: str
) -> PreparedJob:
    return prepare_job(spec, *read_tables(spec, read, read_test), file_name)


def read_tables(
    spec: Spec, read: Callable[..., Table], read_test: Callable[..., Table] | None
) -> tuple[Table, Table | None]:
    """Read a job's table and its test table. Both readers take `read_table`'s keyword arguments."""
    table, test = read(options=spec.read_options, expected=[spec.label] if spec.label else []), None
    if read_test:
        options, any_sheet = spec.test_read_options, not spec.test_sheet
        test = read_test(options=options, expected=table.columns, any_sheet=any_sheet)
    return table, test


def prepare_job(
    spec: Spec, table: Table, test_table: Table | None = None, file_name: str | None = None
) -> PreparedJob:
    spec, test_table = matched(spec, table, test_table)
    labels = read_labels(table, spec.label, spec.positive)
    spec = spec.model_copy(update={"positive": labels.positive_label})
    found = understand_features(spec, table)
    if not set(found.schema.names) - set_aside(spec).keys():
        raise InputError(" ".join([f"{table.name} has no column to learn from.", *found.notices]))
    parts = divide(spec, table, test_table, found, labels)
    layout, test, limited = parts.layout, parts.test, spec.objective.target.limits_positives
    spec = spec.model_copy(update={"split": layout.split})
    tuning = layout.rows.take(layout.delivered.tuning)
    warnings = [*table.notices, *found.notices, *unlabelled_notices(table, labels)]
    warnings += [*parts.notices, *parts.shortfalls]
    preprocessor = Preprocessor.fit(to_learn_from(spec, tuning).features, tuning.positive)
    outer = (
        OuterFolds(layout.rows, dict(enumerate(layout.outer, start=1))) if layout.outer else None
    )
    if outer:
        known, tested = map(layout.rows.take, (layout.outer[-1].tuning, layout.outer[-1].test))
        encoding = Preprocessor.fit(known.features, known.positive)
        warnings += cautions.of_test_rows(known, tested, encoding, "the last fold's ")
    else:
        warnings += cautions.of_test_rows(tuning, test, preprocessor)
    warnings += cautions.giveaway_columns(tuning)
    if not fused.available() and not spec.resources.gpus:
        warnings.append(fused.MISSING)
    return PreparedJob(
        problem=Problem(
            spec,
            tuning,
            layout.delivered.fold,
            preprocessor,
            has_calibration_rows=bool(len(parts.calibration)),
            outer=outer,
            table=layout.rows,
        ),
        table_name=file_name or table.name,
        columns=table.columns,
        origin=table.origin,
        inputs=found.schema,
        classes=sorted(labels.classes),
        calibration=parts.calibration,
        test=test,
        current_scores=_current_scores(spec, test_table or table, test, warnings),
        has_dates=parts.has_dates,
        has_test_table=test_table is not None,
        may_guarantee=not spec.voids_guarantee and layout.rows.has_even_weights(limited),
        data=DataSummary(
            rows=len(labels.rows),
            features=len(table.columns) - 1,
            used_features=len(found.schema.names),
            positives=int(labels.positive.sum()),
            positive_label=labels.positive_label,
            tuning_rows=len(tuning),
            calibration_rows=len(parts.calibration),
            test_rows=len(test),
            judged_rows=len(test),
        ),
        warnings=warnings,
    )


def matched(spec: Spec, table: Table, test_table: Table | None) -> tuple[Spec, Table | None]:
    """The spec and the test table, with their columns named as the table's are."""
    if test_table is not None:
        test_table = test_table.named_like(table.columns, table.find(spec.label, "label"))
    return _filled_in(spec, table, test_table), test_table


def understand_features(spec: Spec, table: Table) -> Understanding:
    unused, kinds = {spec.label, *set_aside(spec)} - {spec.value}, dict(spec.kinds)
    if spec.value is not None and kinds.setdefault(spec.value, "numeric") != "numeric":
        raise InputError(f"kinds: {spec.value!r} is the value, so it must be numeric.")
    return understand(table, [name for name in table.columns if name not in unused], kinds)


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
        "weight": column(spec.weight, "weight"),
        "value": column(spec.value, "value"),
        "by": column(spec.by, "by", is_for_the_test=True),
        "space": {method: spec.domains(method) for method in spec.methods},
    }
    if spec.value is not None and filled_in["value"] == filled_in["weight"]:
        raise InputError(f"value: {filled_in['value']!r} is the weight. Name another column.")
    return spec.model_copy(update=filled_in)


def _current_scores(spec: Spec, table: Table, test: Rows, warnings: list[str]) -> np.ndarray | None:
    if (scores := baseline_scores(spec, table, test.numbers)) is None:
        return None
    weights = by_class(test.weights, test.positive)
    if auc(scores[~test.positive], scores[test.positive], weights) < 0.4:
        warnings.append(
            f"Column {spec.baseline_score!r} is mostly lower for positives, and higher must mean "
            "positive. If it runs the other way, negate it."
        )
    return scores
