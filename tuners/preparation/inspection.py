"""How a job would read a table, and whether the table has enough rows."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.inference import Understanding, understand
from rolltune.roll.data.columns.labels import guess_label, labelled_rows, read_labels
from rolltune.roll.data.columns.rows import Rows, unlabelled_notices
from rolltune.roll.data.tables.cells import is_missing, read_text
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.roc.target import Target
from rolltune.tuners.preparation import cautions
from rolltune.tuners.preparation.prepare import guarantee_warnings, split_plan
from rolltune.tuners.spec import Spec


class ColumnSummary(BaseModel):
    """A column's inferred kind and count of missing cells. If it is ignored, `reason` says why."""

    name: str
    kind: Literal["numeric", "categorical", "datetime", "ignored"]
    missing: int
    reason: str | None = None


class Enough(BaseModel):
    """Whether there are enough rows for each purpose. `shortfalls` say what is lacking."""

    target: Target
    to_train: bool
    to_guarantee: bool
    to_compare: bool
    shortfalls: list[str]


class Inspection(BaseModel):
    """What `rolltune inspect` reports. `rows` counts the labelled rows.

    If the positive label is unclear, `positive_label`, `positives` and `enough` are null. `enough`
    is also null if no column can be a feature.
    """

    format_version: Literal[1] = 1
    rows: int
    features: int
    label: str
    positive_label: str | None
    positives: int | None
    columns: list[ColumnSummary]
    enough: Enough | None
    warnings: list[str]


def inspect_table(table: Table, spec: Spec, *, guesses_label: bool) -> Inspection:
    warnings = list(table.notices)
    if guesses_label:
        label, why = guess_label(table)
        warnings.append(f"Took {label!r} for the label: {why}. --label names another.")
    else:
        label = table.find(spec.label, "label")
    try:
        labels = read_labels(table, label, spec.positive)
        warnings += unlabelled_notices(table, labels)
    except InputError as error:
        if spec.positive is not None:
            raise
        labels = None
        warnings.append(str(error))
    rows = labels.rows if labels else labelled_rows(table, label)

    names = [name for name in table.columns if name != label]
    found = understand(table, names, {})
    return Inspection(
        rows=len(rows) or len(table),
        features=len(names),
        label=label,
        positive_label=labels.positive_label if labels else None,
        positives=int(labels.positive.sum()) if labels else None,
        columns=_columns(table, names, found, rows if len(rows) else np.arange(len(table))),
        enough=_enough(spec, labels.positive) if labels and found.schema.names else None,
        warnings=warnings + found.notices,
    )


def _columns(
    table: Table, names: list[str], found: Understanding, rows: np.ndarray
) -> list[ColumnSummary]:
    kinds = {column.name: column.kind for column in found.schema.columns}

    def missing(name: str) -> int:
        if name in kinds:
            column = found.features.frame[name].iloc[rows]
            return int((column == "" if kinds[name] == "categorical" else column.isna()).sum())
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
            kind="ignored" if name in found.left_out else kinds.get(name, "numeric"),
            missing=missing(name),
            reason=found.left_out.get(name),
        )
        for name in names
    ]


def _enough(spec: Spec, positive: np.ndarray) -> Enough:
    plan, target = split_plan(spec, has_test_table=False), spec.objective.target
    try:
        splits = plan.split(positive, spec.seed)
    except InputError as error:
        return Enough(
            target=target,
            to_train=False,
            to_guarantee=False,
            to_compare=False,
            shortfalls=[str(error)],
        )
    numbers = np.arange(len(positive))
    rows = Rows(Features(pd.DataFrame(index=numbers)), positive, numbers)
    unguaranteed = guarantee_warnings(spec, plan, rows, rows.take(splits.calibration))
    test = rows.take(splits.test)
    shortfall = cautions.interval_shortfall(target, test)
    return Enough(
        target=target,
        to_train=True,
        to_guarantee=not unguaranteed,
        to_compare=shortfall is None,
        shortfalls=[*unguaranteed, *filter(None, [shortfall]), *cautions.few_test_rows(test)],
    )
