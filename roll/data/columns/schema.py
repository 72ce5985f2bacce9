"""How training read each column, and reading further tables in the same way."""

import math
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy import sparse

from rolltune.roll.data.columns.dates import parse_date, read_dates
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.notation import Notation, commonest
from rolltune.roll.data.columns.numbers import Values, read_numbers
from rolltune.roll.data.columns.strays import NOUNS, Strays, cell_shown
from rolltune.roll.data.tables.cells import read_levels
from rolltune.roll.data.tables.table import DateOrder, DecimalMark, Table
from rolltune.roll.errors import InputError, quoted

Kind = Literal["numeric", "categorical", "datetime"]


class ColumnFormat(BaseModel):
    """How one column is parsed.

    `typical` is the median magnitude of its numbers. It decides whether 12.5 in another file means
    12.5%.
    """

    name: str
    kind: Kind
    decimal: DecimalMark | None = None
    unit: str = ""
    percent: bool = False
    typical: float = 0
    date_order: DateOrder | None = None
    keeps_na: bool = False

    def read(self, table: Table, column: str) -> Values:
        """Parse a numeric or datetime column in this format."""
        if self.kind == "datetime":
            return read_dates(table.cells(column), self.date_order or "dmy")
        return read_numbers(table.cells(column), self.decimal or ".", self.unit)

    def categories(self, table: Table, column: str) -> pd.Categorical:
        return pd.Categorical.from_codes(*read_levels(table.cells(column), keeps_na=self.keeps_na))

    def for_frame(self, values: np.ndarray) -> np.ndarray:
        return (
            (values * 1e3).round().astype("datetime64[ms]") if self.kind == "datetime" else values
        )


class Schema(BaseModel):
    """The formats of the feature columns. `sparse` names those kept as one sparse matrix."""

    columns: list[ColumnFormat]
    sparse: list[str] = []

    @property
    def names(self) -> list[str]:
        return [*(column.name for column in self.columns), *self.sparse]


class FeatureReader:
    """Reads a table by a schema, whole or batch by batch. No column changes its kind.

    Training's decimal marks and date orders apply, unless the file's own cells prove different
    ones.
    """

    def __init__(self, schema: Schema) -> None:
        self._formats = {column.name: column for column in schema.columns}
        self._sparse = schema.sparse
        self._factors: dict[str, float] = {}
        self._relied_on: set[str] = set()
        self._strays = Strays()
        self._changes: list[str] = []

    def read(self, table: Table) -> Features:
        names = [*self._formats, *self._sparse]
        found = {name: column for name in names if (column := table.match(name)) is not None}
        if missing := [name for name in names if name not in found]:
            raise InputError(
                f"{table.name} lacks column(s) that the model uses: {quoted(missing)}."
            )
        notation = Notation(table)
        self._follow_notation(table, notation, found)
        columns = {n: self._column(table, notation, n, found[n]) for n in self._formats}
        matrix = read_sparse(table, [found[name] for name in self._sparse], self._strays)
        return as_features(columns, matrix, len(table))

    def notices(self) -> list[str]:
        return self._changes + self._strays.notices()

    def _follow_notation(self, table: Table, notation: Notation, found: Mapping[str, str]) -> None:
        new_mark = commonest(
            shown
            for name, known in self._formats.items()
            if known.decimal and (shown := notation.mark_shown(found[name])) != known.decimal
        )
        for name, known in self._formats.items():
            now: str | None = None
            key = "date_order" if known.kind == "datetime" else "decimal"
            if known.kind == "numeric":
                now = notation.decimal(found[name], known.unit, new_mark or known.decimal)
            elif known.kind == "datetime":
                now = notation.date_order(found[name], known.date_order)
            if now != getattr(known, key):
                if name in self._relied_on:
                    raise InputError(
                        f"{table.place(0)}: from about here, column {name!r} is written another "
                        f"way than above. Say which holds, with --{key.replace('_', '-')}."
                    )
                self._formats[name] = known.model_copy(update={key: now})
            if now and name not in self._relied_on and self._matters(notation, known, found[name]):
                self._relied_on.add(name)

    @staticmethod
    def _matters(notation: Notation, known: ColumnFormat, column: str) -> bool:
        """Whether any cell's value depends on the assumed decimal mark or date order."""
        if known.kind == "datetime":
            return any(m and m.dmy != m.mdy for m in map(parse_date, notation.sample(column)))
        return not notation.mark_shown(column, known.unit) and notation.has_doubts(column)

    def _column(self, table: Table, notation: Notation, name: str, column: str) -> Any:
        known = self._formats[name]
        if known.kind == "categorical":
            return known.categories(table, column)
        values, strays = known.read(table, column)
        if not table.rows_before and strays.sum() > max(1, 4 * np.isfinite(values).sum()):
            row = int(strays.argmax())
            raise InputError(
                f"{table.place(row)}: column {column!r} holds {cell_shown(table, column, row)!r}, "
                f"and the model needs a {NOUNS[known.kind]}. Most of the column is like that."
            )
        self._strays.add(table, column, known.kind, strays)
        if known.typical and name not in self._factors and (size := typical_size(values)):
            self._factors[name] = self._factor(known, has_percent(notation.sample(column)), size)
        if not table.rows_before and name in self._relied_on and _is_far_off(known, values):
            self._changes.append(
                f"Column {column!r} is read with {known.decimal!r} as its decimal mark, and its "
                "values are far from training's. If that is wrong, give --decimal."
            )
        return known.for_frame(values * self._factors[name] if name in self._factors else values)

    def _factor(self, known: ColumnFormat, is_percent: bool, size: float) -> float:
        """The factor that puts a column on training's scale, if only one file has percent signs.

        The file without the signs may write 12.5% as 12.5 or as 0.125.
        """
        if is_percent == known.percent:
            return 1
        factors = 1, 100 if is_percent else 0.01
        factor = min(factors, key=lambda f: abs(math.log(f * size / known.typical)))
        self._changes.append(
            f"Column {known.name!r} has percent signs {'here' if is_percent else 'in training'} "
            f"only. Going by its values, 12.5% is taken to match {0.125 if factor == 1 else 12.5}."
        )
        return factor


def _is_far_off(known: ColumnFormat, values: np.ndarray) -> bool:
    size = typical_size(values)
    return bool(known.typical and size) and not 0.01 < size / known.typical < 100


def as_features(columns: dict[str, Any], matrix: sparse.csr_array | None, rows: int) -> Features:
    return Features(pd.DataFrame(columns, index=pd.RangeIndex(rows), copy=False), matrix)


def read_sparse(table: Table, names: list[str], strays: Strays) -> sparse.csr_array | None:
    """The named columns as one CSR matrix, whether stored dense or sparse. Missing values are 0."""
    if not names:
        return None
    # An empty column is appended, and stands for every column that the file omits.
    blocks = [] if table.matrix is None else [table.matrix]
    positions, notation = dict(table.sparse_positions), Notation(table)
    for name in (name for name in names if name in table.dense):
        values, faults = read_numbers(table.cells(name), notation.decimal(name, "") or ".")
        strays.add(table, name, "numeric", faults)
        positions[name] = len(positions)
        blocks.append(sparse.csc_array(values[:, None]))
    every = sparse.hstack([*blocks, sparse.csc_array((len(table), 1))], format="csc")
    matrix = every[:, [positions.get(name, len(positions)) for name in names]]
    infinite = np.flatnonzero(np.isinf(matrix.data))
    for position in np.unique(np.searchsorted(matrix.indptr, infinite, side="right") - 1):
        name = names[position]
        strays.add(table, name, "numeric", read_numbers(table.cells(name)).strays)
    np.nan_to_num(matrix.data, copy=False, posinf=0, neginf=0)
    matrix.eliminate_zeros()
    return matrix.tocsr()


def has_percent(sample: list[str]) -> bool:
    return sum(text.endswith("%") for text in sample) > len(sample) / 2


def typical_size(values: np.ndarray) -> float:
    """The median magnitude of a sample's nonzero values, or 0 if there are none."""
    sizes = np.abs(values[:: len(values) // 1000 + 1])
    sizes = np.sort(sizes[sizes > 0])
    return float(sizes[len(sizes) // 2]) if len(sizes) else 0
