"""Tables from typed data: pandas, polars, Arrow, NumPy, scipy.sparse and records."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from rolltune.roll.data.tables.cells import FEW_CELLS, LARGEST_EXACT, is_text
from rolltune.roll.data.tables.records import cells_of, flattened, keys_of, table_from_records
from rolltune.roll.data.tables.table import Table, column_names, numbered_names
from rolltune.roll.errors import InputError

# Arrow converts any other mix of objects to its first value's type, which can lose information.
_UNIFORM_OBJECTS = {"string", "floating", "integer", "mixed-integer-float", "boolean", "empty"}
_PLAIN = {np.dtype(kind) for kind in (np.float64, np.int64, bool)}


def table_from_data(data: Any, name: str, expected: Collection[str] = ()) -> Table:
    """Convert in-memory data to a table. Unnamed columns are called x1, x2, ...

    `expected` holds the names that a model needs. A data frame's default labels 0, 1, ... count as
    names only if those are among them.
    """
    try:
        table = _converted(data, name, frozenset(expected))
    except InputError:
        raise
    except (ValueError, TypeError, pa.ArrowException) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from error
    if not table.columns or not len(table):
        raise InputError(f"{name} has no rows or no columns.")
    return table


def as_json_records(data: Any) -> list[dict[str, Any]]:
    """Named rows as records of numbers and text, which are read back as the same table."""
    labels = [*map(str, data.columns)] if isinstance(data, pd.DataFrame) else []
    table = table_from_data(data, "rows", labels)
    if not table.has_names:
        raise InputError("rows: These need column names. Give a data frame or a list of dicts.")

    def values(cells: pa.ChunkedArray) -> list[Any]:
        found = cells.to_pylist()
        if is_text(cells):
            return found
        # JSON has no infinity and no NaN.
        return [str(v) if v is not None and not np.isfinite(v) else v for v in found]

    rows = zip(*(values(table.cells(name)) for name in table.columns), strict=True)
    return [dict(zip(table.columns, row, strict=True)) for row in rows]


def table_from_arrow(
    data: pa.Table | pa.RecordBatch, name: str, expected: Collection[str] = ()
) -> Table:
    leaves = list(arrow_leaves(data, expected))
    names = column_names([leaf_name for leaf_name, _ in leaves])
    columns = {n: column for n, (_, column) in zip(names, leaves, strict=True)}
    nominal = frozenset(n for n, c in columns.items() if pa.types.is_dictionary(c.type))
    return Table(name, names, {n: _cells(c) for n, c in columns.items()}, nominal=nominal)


def arrow_leaves(
    data: pa.Table | pa.RecordBatch, whole: Collection[str] = ()
) -> Iterator[tuple[str, Any]]:
    """The named columns. A struct gives columns such as card.country, unless it is in `whole`."""

    def leaves(name: str, column: Any) -> Iterator[tuple[str, Any]]:
        if not pa.types.is_struct(column.type) or name in whole:
            yield name, column
            return
        for field, values in zip(column.type, column.flatten(), strict=True):
            yield from leaves(f"{name}.{field.name}", values)

    for name, column in zip(data.column_names, data.columns, strict=True):
        yield from leaves(name, column)


def _converted(data: Any, name: str, expected: frozenset[str]) -> Table:
    if isinstance(data, Mapping):
        is_columns = all(np.ndim(values) == 1 for values in data.values())
        data = (
            pd.DataFrame({str(k): pd.Series(v) for k, v in data.items()}) if is_columns else [data]
        )
    if isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        records = [flattened(row, expected) for row in data]
        return table_from_records(records, keys_of(records), name)
    if isinstance(data, pd.DataFrame):
        return _from_pandas(data, name, expected)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return _from_pandas(pd.DataFrame(data), name, expected)
    if not isinstance(data, pd.Series) and hasattr(data, "__arrow_c_stream__"):
        return table_from_arrow(pa.table(data), name, expected)
    if np.ndim(data) != 2:
        raise InputError(f"{name} must have rows and columns, not the shape {np.shape(data)}.")
    if sparse.issparse(data):
        matrix = sparse.csc_array(data, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        return Table(name, numbered_names(data.shape[1]), {}, matrix, has_names=False)
    # Left to itself, pandas makes floats of whole numbers that have a gap among them.
    frame = pd.DataFrame(data, dtype=object if isinstance(data, list | tuple) else None)
    return _from_pandas(frame, name, frozenset())


def _from_pandas(frame: pd.DataFrame, name: str, expected: frozenset[str]) -> Table:
    labels = frame.columns.tolist()
    given = [*map(str, labels)]
    is_unlabelled = not any(isinstance(label, str) for label in labels) and frame.columns.equals(
        pd.RangeIndex(len(labels))
    )
    has_names = not is_unlabelled or bool(expected and expected.issubset(given))
    names = column_names(given) if has_names else numbered_names(len(given))
    if len(frame) <= FEW_CELLS and all(map(_is_plain, kinds := frame.dtypes.tolist())):
        # Taking each column out of a frame takes far longer than converting a few cells.
        listed = zip(names, kinds, frame.to_numpy(object).T.tolist(), strict=True)
        return Table(name, names, {n: _listed(k, v) for n, k, v in listed}, has_names=has_names)
    columns = dict(zip(names, (column for _, column in frame.items()), strict=True))
    thin = {n: c.array for n, c in columns.items() if _omits_zeros(c.dtype)}
    dense = {n: _typed(c, is_whole=n in expected) for n, c in columns.items() if n not in thin}
    table = table_from_arrow(pa.table(dense), name, expected)
    if table.columns != list(dense):
        names = column_names([*table.columns, *thin])
    matrix = _matrix(list(thin.values()), len(frame)) if thin else None
    return replace(table, columns=names, matrix=matrix, has_names=has_names)


def _is_plain(dtype: Any) -> bool:
    return isinstance(dtype, pd.StringDtype) or (isinstance(dtype, np.dtype) and dtype in _PLAIN)


def _listed(dtype: Any, values: list[Any]) -> pa.ChunkedArray:
    if isinstance(dtype, pd.StringDtype):
        values = [value if isinstance(value, str) else "" for value in values]
    return cells_of(values)


def _omits_zeros(dtype: Any) -> bool:
    return isinstance(dtype, pd.SparseDtype) and dtype.kind in "biuf" and dtype.fill_value == 0


def _matrix(columns: list[pd.arrays.SparseArray], rows: int) -> sparse.csc_array:
    values = np.concatenate([column.sp_values for column in columns], dtype=np.float64)
    indices = np.concatenate([column.sp_index.to_int_index().indices for column in columns])
    starts = np.cumsum([0, *(column.npoints for column in columns)])
    return sparse.csc_array((values, indices, starts), shape=(rows, len(columns)))


def _typed(column: pd.Series, *, is_whole: bool) -> pa.Array | pa.ChunkedArray:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if column.dtype != object or pd.api.types.infer_dtype(column) in _UNIFORM_OBJECTS:
        with suppress(pa.ArrowException, OverflowError, TypeError, UnicodeError):
            typed = pa.array(column, from_pandas=True)
            # Periods and intervals are known only to pandas.
            if not isinstance(getattr(typed.type, "value_type", typed.type), pa.BaseExtensionType):
                return typed
    values = column.astype(object).where(column.notna(), None).tolist()
    if is_whole or not all(isinstance(value, dict | None) for value in values):
        return cells_of(values)
    records = [flattened(value or {}) for value in values]
    fields = table_from_records(records, keys_of(records), "").dense
    return pa.table(fields).to_struct_array() if fields else cells_of(values)


def _cells(column: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    column = column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
    if pa.types.is_dictionary(column.type):
        parts = (_cells(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
        return _cells(pa.chunked_array([c for part in parts for c in part.chunks] or [[]]))
    kind = column.type
    if pa.types.is_duration(kind):
        # As in ISO 8601. A bare number would not say that it is a duration, or in what unit.
        seconds = pa.array(column.to_pandas().dt.total_seconds(), pa.float64()).cast(pa.string())
        column = pa.chunked_array([pc.binary_join_element_wise("PT", seconds, "S", "")])
    if pa.types.is_floating(kind):
        return column.cast(pa.float64())
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        numbers = column.cast(pa.string()) if pa.types.is_decimal(kind) else column
        numbers = numbers.cast(pa.float64(), safe=False)
        # Long identifiers stay text, which keeps their last digits.
        if (pc.max(pc.abs(numbers)).as_py() or 0) < LARGEST_EXACT:
            return numbers
    if pa.types.is_boolean(kind):
        column = pc.if_else(column, "True", "False")
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp("us", kind.tz), safe=False)
    try:
        text = column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return cells_of(column.to_pylist())
    return pc.utf8_trim_whitespace(text.fill_null(""))
