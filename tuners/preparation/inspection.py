"""How a job would read a table, and whether the table has enough rows."""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import BaseModel

from rolltune.roll.data.columns.inference import Understanding
from rolltune.roll.data.columns.labels import Labels, guess_label, labelled_rows, read_labels
from rolltune.roll.data.columns.rows import unlabelled_notices
from rolltune.roll.data.tables.cells import is_missing, read_text
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.roc.target import Target
from rolltune.tuners.preparation.division import divide
from rolltune.tuners.preparation.prepare import matched, understand_features
from rolltune.tuners.preparation.problem import set_aside
from rolltune.tuners.spec import Spec


class ColumnSummary(BaseModel):
    """A column's inferred kind and count of missing cells. If it is ignored, `reason` says why."""

    name: str
    kind: Literal["numeric", "categorical", "datetime", "text", "ignored"]
    missing: int
    reason: str | None = None


class Enough(BaseModel):
    """Whether there are enough rows for each purpose, under this `split`.

    `shortfalls` say what is lacking.
    """

    target: Target
    split: Literal["random", "group", "time"]
    to_train: bool
    to_guarantee: bool
    to_compare: bool
    shortfalls: list[str]


class Inspection(BaseModel):
    """What `rolltune inspect` reports. Its counts mean what those of `DataSummary` do.

    If the positive label is unclear, `positive_label`, `positives` and `enough` are null. `enough`
    is also null if no feature can be used.
    """

    format_version: Literal[1] = 1
    rows: int
    features: int
    used_features: int
    label: str
    positive_label: str | None
    positives: int | None
    columns: list[ColumnSummary]
    enough: Enough | None
    warnings: list[str]


def inspect_table(
    table: Table, spec: Spec, test_table: Table | None = None, *, guesses_label: bool
) -> Inspection:
    """Describe the tables as a job with this spec would read and divide them."""
    warnings = list(table.notices)
    if guesses_label:
        label, why = guess_label(table)
        warnings.append(f"Took {label!r} for the label: {why}. Name another if that is wrong.")
        spec = spec.model_copy(update={"label": label})
    spec, test_table = matched(spec, table, test_table)
    try:
        labels = read_labels(table, spec.label, spec.positive)
        warnings += unlabelled_notices(table, labels)
    except InputError as error:
        if spec.positive is not None:
            raise
        labels = None
        warnings.append(str(error))
    rows = labels.rows if labels else labelled_rows(table, spec.label)

    found, enough = understand_features(spec, table), None
    warnings += found.notices
    if labels and found.schema.names:
        enough = _enough(spec, table, test_table, found, labels, warnings)
    columns = _columns(spec, table, found, rows if len(rows) else np.arange(len(table)))
    return Inspection(
        rows=len(rows) or len(table),
        features=len(columns),
        used_features=len(found.schema.names),
        label=spec.label,
        positive_label=labels.positive_label if labels else None,
        positives=int(labels.positive.sum()) if labels else None,
        columns=columns,
        enough=enough,
        warnings=warnings,
    )


def _columns(
    spec: Spec, table: Table, found: Understanding, rows: np.ndarray
) -> list[ColumnSummary]:
    kinds = {column.name: column.kind for column in found.schema.columns}
    left_out = found.left_out | {name: f"named by {key}" for name, key in set_aside(spec).items()}

    def missing(name: str) -> int:
        if name in kinds:
            values = found.features.frame[name].array
            gaps = values == "" if kinds[name] in ("categorical", "text") else values.isna()
            return int(gaps[rows].sum())
        if name in table.dense:
            codes, texts = read_text(table.cells(name))
            return int(np.array([*map(is_missing, texts)])[codes[rows]].sum())
        assert table.matrix is not None
        position = table.sparse_positions[name]
        stored = slice(*table.matrix.indptr[position : position + 2])
        return int(np.isnan(table.matrix.data[stored]).sum())

    return [
        ColumnSummary(
            name=name,
            kind="ignored" if name in left_out else kinds.get(name, "numeric"),
            missing=missing(name),
            reason=left_out.get(name),
        )
        for name in table.columns
        if name != spec.label
    ]


def _enough(
    spec: Spec,
    table: Table,
    test_table: Table | None,
    found: Understanding,
    labels: Labels,
    warnings: list[str],
) -> Enough:
    enough = partial(
        Enough,
        target=spec.objective.target,
        split="time" if spec.split.time else "group" if spec.split.group else "random",
    )
    try:
        parts = divide(spec, table, test_table, found, labels)
    except InputError as error:
        return enough(to_train=False, to_guarantee=False, to_compare=False, shortfalls=[str(error)])
    warnings += parts.notices
    return enough(
        to_train=True,
        to_guarantee=parts.is_guaranteed,
        to_compare=parts.can_compare,
        shortfalls=parts.shortfalls,
    )
