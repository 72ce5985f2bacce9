"""How training read each column."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy import sparse

from rolltune.roll.data.columns.dates import Zone, read_dates
from rolltune.roll.data.columns.durations import read_durations
from rolltune.roll.data.columns.features import Categories, Features
from rolltune.roll.data.columns.notation import Notation
from rolltune.roll.data.columns.numbers import Values, read_numbers
from rolltune.roll.data.columns.strays import Strays
from rolltune.roll.data.columns.texts import Corpus
from rolltune.roll.data.tables.cells import FEW_CELLS, read_levels
from rolltune.roll.data.tables.table import DateOrder, DecimalMark, Table
from rolltune.roll.old_names import with_new_fields

Kind = Literal["numeric", "categorical", "datetime", "text"]

_NUMBER = "finite number"


class ColumnFormat(BaseModel):
    """How one column is parsed.

    Attributes:
        typical: The median magnitude of its numbers. It decides whether 12.5 in another file means
            12.5%.
        measure: What its numbers were written as. Times of day count in hours, and durations in
            seconds. Format 1 does not say.
        zone: How its dates gave their time zone, if they agreed.
        stray_words: Words such as "unknown" that training counted as gaps.
        optional: Whether a later table may lack it. Version 0.1.0 left such a column out, so
            programs may not send it.
    """

    name: str
    kind: Kind
    decimal: DecimalMark | None = None
    unit: str = ""
    percent: bool = False
    typical: float = 0
    date_order: DateOrder | None = None
    keeps_na: bool = False
    measure: Literal["number", "time of day", "duration"] | None = None
    zone: Zone | None = None
    stray_words: list[str] = []
    optional: bool = False

    @property
    def noun(self) -> str:
        """What a cell must hold, for messages."""
        if self.kind == "datetime":
            return "date"
        return "duration, such as 0:01:30 or PT90S" if self.measure == "duration" else _NUMBER

    def read(self, table: Table, column: str) -> Values:
        """Parse a numeric or datetime column in this format."""
        cells = table.cells(column)
        if self.kind == "datetime":
            return read_dates(cells, self.date_order or "dmy")
        if self.measure == "duration":
            return read_durations(cells)
        values, strays = read_numbers(cells, self.decimal or ".", self.unit)
        if self.measure == "number" or not strays.any():
            return Values(values, strays)
        spans = read_durations(cells).values / (3600 if self.measure else 1)
        return Values(np.where(strays, spans, values), strays & np.isnan(spans))

    def categories(self, table: Table, column: str) -> pd.Categorical:
        return self.read_categories(table, column).for_frame()

    def read_categories(self, table: Table, column: str) -> Categories:
        return Categories(*read_levels(table.cells(column), keeps_na=self.keeps_na))

    def for_frame(self, values: np.ndarray) -> np.ndarray:
        return (
            (values * 1e3).round().astype("datetime64[ms]") if self.kind == "datetime" else values
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(with_new_fields(self, state))


class Schema(BaseModel):
    """The formats of the feature columns. `sparse` names those kept as one sparse matrix."""

    columns: list[ColumnFormat]
    sparse: list[str] = []

    @property
    def names(self) -> list[str]:
        return [*(column.name for column in self.columns), *self.sparse]


def as_features(
    formats: Iterable[ColumnFormat],
    columns: dict[str, Any],
    matrix: sparse.csr_array | None,
    rows: int,
) -> Features:
    texts = {f.name: Corpus(columns[f.name].categories) for f in formats if f.kind == "text"}
    return Features(pd.DataFrame(columns, index=pd.RangeIndex(rows), copy=False), matrix, texts)


def read_sparse(table: Table, names: list[str], strays: Strays) -> sparse.csr_array | None:
    """The named columns as one CSR matrix, whether stored dense or sparse. Missing values are 0."""
    if not names:
        return None
    # An empty column is appended, and stands for every column that the file omits.
    blocks = [] if table.matrix is None else [table.matrix]
    positions, notation = dict(table.sparse_positions), Notation(table)
    for name in (name for name in names if name in table.dense):
        values, faults = read_numbers(table.cells(name), notation.decimal(name, "") or ".")
        strays.add(table, name, _NUMBER, faults)
        positions[name] = len(positions)
        blocks.append(sparse.csc_array(values[:, None]))
    every = sparse.hstack([*blocks, sparse.csc_array((len(table), 1))], format="csc")
    matrix = every[:, [positions.get(name, len(positions)) for name in names]]
    infinite = np.flatnonzero(np.isinf(matrix.data))
    for position in np.unique(np.searchsorted(matrix.indptr, infinite, side="right") - 1):
        name = names[position]
        strays.add(table, name, _NUMBER, read_numbers(table.cells(name)).strays)
    np.nan_to_num(matrix.data, copy=False, posinf=0, neginf=0)
    matrix.eliminate_zeros()
    return matrix.tocsr()


def has_percent(sample: list[str]) -> bool:
    return sum(text.endswith("%") for text in sample) > len(sample) / 2


def typical_size(values: np.ndarray) -> float:
    """The median magnitude of a sample's nonzero values, or 0 if there are none."""
    if len(values) <= FEW_CELLS:
        few = sorted(abs(value) for value in values.tolist() if abs(value) > 0)
        return few[len(few) // 2] if few else 0
    sizes = np.abs(values[:: len(values) // 1000 + 1])
    sizes = np.sort(sizes[sizes > 0])
    return float(sizes[len(sizes) // 2]) if len(sizes) else 0
