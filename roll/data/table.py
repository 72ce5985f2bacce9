"""A table as it was read: named columns of text or numbers, not yet interpreted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from rolltune.roll.errors import InputError, quoted, suggest


@dataclass(frozen=True)
class Table:
    """Each column holds float64 with nulls, or trimmed text with "" for an empty cell.

    `name` is how messages call the table. `decimal_mark` is what its format makes of the comma in
    a number such as 1,234. `file_hash` is the SHA-256 of the file, if it came from one.
    """

    name: str
    columns: dict[str, pa.ChunkedArray]
    decimal_mark: str = "."
    file_hash: str | None = None

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def match(self, name: str) -> str | None:
        """The column of that name, or the only one that differs from it in case and spacing."""
        if name in self.columns:
            return name
        alike = [c for c in self.columns if c.casefold() == name.strip().casefold()]
        return alike[0] if len(alike) == 1 else None

    def find(self, reference: str, field: str) -> str:
        """The column that the user's `field` means: a name, or a position counted from 1."""
        if (name := self.match(reference)) is not None:
            return name
        if reference.isdecimal() and 1 <= float(reference) <= len(self.columns):
            return list(self.columns)[int(reference) - 1]
        raise InputError(
            f"{field}: {self.name} has no column {reference!r}. {suggest(reference, self.columns)}"
        )


def column_names(header: Sequence[str], table_name: str) -> list[str]:
    """Trimmed names, with pandas' name for a column that has none."""
    names = [name.strip() or f"Unnamed: {position}" for position, name in enumerate(header)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{table_name} has more than one column named {quoted(repeated)}. "
            "Its first row must give each column a name of its own."
        )
    return names


def table_from_data(data: Any, name: str, columns: Sequence[str] | None = None) -> Table:
    """A table from a DataFrame or an array. Unnamed columns become `columns`, or x1, x2, ..."""
    if not isinstance(data, pd.DataFrame):
        if hasattr(data, "toarray"):
            raise InputError(f"{name} is sparse. Make it dense with its toarray().")
        if np.ndim(data) != 2:
            raise InputError(f"{name} must have rows and columns, not the shape {np.shape(data)}.")
        data = pd.DataFrame(data)
    if isinstance(data.columns, pd.RangeIndex):
        columns = columns or [f"x{position + 1}" for position in range(data.shape[1])]
        if len(columns) != data.shape[1]:
            raise InputError(
                f"{name} has {data.shape[1]} column(s) and no names, "
                f"but {len(columns)} are needed: {quoted(columns)}."
            )
        data = data.set_axis(columns, axis=1)
    if data.empty:
        raise InputError(f"{name} has no rows or no columns.")
    names = column_names([str(column) for column in data.columns], name)
    return Table(name, {n: _cells(data.iloc[:, i]) for i, n in enumerate(names)})


def _cells(values: pd.Series) -> pa.ChunkedArray:
    if values.dtype.kind in "iuf":
        numbers = values.to_numpy(dtype=np.float64, na_value=np.nan)
        return pa.chunked_array([pa.array(numbers, from_pandas=True)])
    text = values.astype("string").fillna("").str.strip()
    return pa.chunked_array([pa.array(text.to_numpy(dtype=object), type=pa.string())])
