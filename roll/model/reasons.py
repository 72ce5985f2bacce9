"""Reasons: the columns that raised a row's score most, each with the row's own value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.schema import Schema, as_features
from rolltune.roll.data.tables.cells import as_text
from rolltune.roll.data.tables.table import Table
from rolltune.roll.model.contributions import Explainer

_MOST_CHARACTERS = 100
# A contribution below this share of the row's largest is only rounding.
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Evidence:
    """What reasons need of some rows: their features, and each dense column's cells as text."""

    inputs: Schema
    features: Features
    cells: list[np.ndarray]

    @classmethod
    def of(cls, inputs: Schema, table: Table, features: Features, rows: np.ndarray) -> Self:
        cells = [cells_at(table, table.match(column.name), rows) for column in inputs.columns]
        return cls(inputs, features.take(rows), cells)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The parts' rows in turn. Nothing is kept of the batches that they came from."""
        inputs, features, columns = parts[0].inputs, [part.features for part in parts], {}
        for column in inputs.columns:
            values = np.concatenate([part.frame[column.name].to_numpy() for part in features])
            has_levels = column.kind in ("categorical", "text")
            columns[column.name] = pd.Categorical(values) if has_levels else values
        matrix = sparse.vstack([part.sparse for part in features], "csr") if inputs.sparse else None
        cells = [np.concatenate(same) for same in zip(*(p.cells for p in parts), strict=True)]
        whole = as_features(inputs.columns, columns, matrix, sum(map(len, features)))
        return cls(inputs, whole, cells)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.inputs, self.features.take(rows), [c[rows] for c in self.cells])

    def reasons(self, explainer: Explainer, count: int) -> list[list[str]]:
        """For each row, up to `count` of `NAME=VALUE`, the largest contribution first."""
        values, found = explainer.contributions(self.features).values, []
        values.sum_duplicates()
        for row in range(len(self.features)):
            stored = slice(*values.indptr[row : row + 2])
            columns, sizes = values.indices[stored], values.data[stored]
            largest = np.argsort(-sizes, kind="stable")[:count]
            largest = largest[sizes[largest] > _NEGLIGIBLE * np.abs(sizes).max(initial=0)]
            found.append([f"{explainer.names[c]}={self._value(row, c)}" for c in columns[largest]])
        return found

    def _value(self, row: int, column: int) -> str:
        if column >= len(self.cells):
            assert self.features.sparse is not None
            return f"{self.features.sparse[row, column - len(self.cells)]:.15g}"
        text = self.cells[column][row] or "(empty)"
        is_long = len(text) > _MOST_CHARACTERS
        return text[: _MOST_CHARACTERS - 1] + "\N{HORIZONTAL ELLIPSIS}" if is_long else text


def cells_at(table: Table, column: str | None, rows: np.ndarray) -> np.ndarray:
    """Some of a column's cells as text. They are all empty if the table has no such column."""
    if column is None:
        return np.full(len(rows), "", object)
    return np.array(as_text(table.cells(column).take(rows)).to_pylist(), object)
