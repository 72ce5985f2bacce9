"""Tables from typed data: pandas, polars, Arrow, NumPy and scipy.sparse."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from rolltune.roll.data.tables.table import Table, column_names, numbered_names
from rolltune.roll.errors import InputError

_LARGEST_EXACT = 2**53


def table_from_data(data: Any, name: str) -> Table:
    """Convert in-memory data to a table. Unnamed columns are called x1, x2, ..."""
    try:
        table = _converted(data, name)
    except InputError:
        raise
    except (ValueError, pa.ArrowException) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from error
    if not table.columns or not len(table):
        raise InputError(f"{name} has no rows or no columns.")
    return table


def _converted(data: Any, name: str) -> Table:
    if not isinstance(data, pd.DataFrame | pd.Series) and hasattr(data, "__arrow_c_stream__"):
        return table_from_arrow(pa.table(data), name)
    if np.ndim(data) != 2:
        raise InputError(f"{name} must have rows and columns, not the shape {np.shape(data)}.")
    if sparse.issparse(data):
        matrix = sparse.csc_array(data, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        return Table(name, numbered_names(data.shape[1]), {}, matrix, has_names=False)
    return _from_pandas(pd.DataFrame(data), name)


def table_from_arrow(data: pa.Table | pa.RecordBatch, name: str) -> Table:
    names = column_names(data.column_names)
    columns = dict(zip(names, data.columns, strict=True))
    nominal = frozenset(n for n, c in columns.items() if pa.types.is_dictionary(c.type))
    return Table(name, names, {n: _cells(c) for n, c in columns.items()}, nominal=nominal)


def _from_pandas(frame: pd.DataFrame, name: str) -> Table:
    has_names = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    given = [str(column) for column in frame.columns]
    names = column_names(given) if has_names else numbered_names(len(given))
    columns = dict(zip(names, (column for _, column in frame.items()), strict=True))
    thin = {n: c.array for n, c in columns.items() if _omits_zeros(c.dtype)}
    dense = {n: _typed(c) for n, c in columns.items() if n not in thin}
    table = table_from_arrow(pa.table(dense), name)
    matrix = _matrix(list(thin.values()), len(frame)) if thin else None
    return replace(table, columns=names, matrix=matrix, has_names=has_names)


def _omits_zeros(dtype: Any) -> bool:
    return isinstance(dtype, pd.SparseDtype) and dtype.kind in "biuf" and dtype.fill_value == 0


def _matrix(columns: list[pd.arrays.SparseArray], rows: int) -> sparse.csc_array:
    values = np.concatenate([column.sp_values for column in columns], dtype=np.float64)
    indices = np.concatenate([column.sp_index.to_int_index().indices for column in columns])
    starts = np.cumsum([0, *(column.npoints for column in columns)])
    return sparse.csc_array((values, indices, starts), shape=(rows, len(columns)))


def _typed(column: pd.Series) -> pa.Array | pa.ChunkedArray:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    try:
        typed = pa.array(column, from_pandas=True)
        values = getattr(typed.type, "value_type", typed.type)
        if not isinstance(values, pa.BaseExtensionType):
            return typed
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    # Mixed types, and those that only pandas knows, such as periods and intervals.
    return pa.array(column.astype(object).map(str).where(column.notna(), ""), pa.string())


def _cells(column: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    column = column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
    if pa.types.is_dictionary(column.type):
        parts = (_cells(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
        return _cells(pa.chunked_array([c for part in parts for c in part.chunks] or [[]]))
    kind = column.type
    if pa.types.is_duration(kind):
        return pa.chunked_array([pa.array(column.to_pandas().dt.total_seconds(), pa.float64())])
    if pa.types.is_floating(kind):
        return column.cast(pa.float64())
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        numbers = column.cast(pa.string()) if pa.types.is_decimal(kind) else column
        numbers = numbers.cast(pa.float64(), safe=False)
        # Long identifiers stay text, which keeps their last digits.
        if (pc.max(pc.abs(numbers)).as_py() or 0) < _LARGEST_EXACT:
            return numbers
    if pa.types.is_boolean(kind):
        column = pc.if_else(column, "True", "False")
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp("us"), safe=False)
    try:
        text = column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        texts = [None if value is None else str(value) for value in column.to_pylist()]
        text = pa.chunked_array([texts], "utf8")
    return pc.utf8_trim_whitespace(text.fill_null(""))
