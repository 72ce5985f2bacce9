"""A table as it was read: named columns of text or numbers, not yet interpreted."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from rolltune.roll.errors import InputError, quoted, suggest

DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices for a file that can be read in several ways. None means to infer it."""

    sheet: str | None = None
    header: bool | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Table:
    """Named columns of cells, stored dense or in one sparse matrix.

    A `dense` column holds float64 with nulls, or trimmed text with "" for an empty cell. The other
    `columns` are those of `matrix`, in order.
    """

    name: str
    columns: list[str]
    dense: dict[str, pa.ChunkedArray]
    matrix: sparse.csc_array | None = None
    # Declared by the file format: which column is the label, and which are categorical.
    label: str | None = None
    nominal: frozenset[str] = frozenset()
    separator: str | None = None
    has_names: bool = True
    # A LIBSVM file does not mention the columns that are zero throughout.
    omits_zeros: bool = False
    # Where this is one batch of a file, the number of rows before it.
    rows_before: int = 0
    options: ReadOptions = field(default_factory=ReadOptions)
    notices: tuple[str, ...] = ()
    file_hash: str | None = None
    # The sheet or the archive's member, where the file has several.
    part: str | None = None

    def __len__(self) -> int:
        if self.matrix is not None:
            return self.matrix.shape[0]
        return len(next(iter(self.dense.values())))

    @property
    def origin(self) -> str | None:
        """An id of the rows' source: the file's hash, plus the sheet or archive member if any."""
        return self.file_hash and "/".join(filter(None, (self.file_hash, self.part)))

    @cached_property
    def sparse_positions(self) -> dict[str, int]:
        return {n: i for i, n in enumerate(n for n in self.columns if n not in self.dense)}

    def cells(self, name: str) -> pa.ChunkedArray:
        if name in self.dense:
            return self.dense[name]
        values = np.zeros(len(self))
        if self.matrix is not None and (position := self.sparse_positions.get(name)) is not None:
            stored = slice(*self.matrix.indptr[position : position + 2])
            values[self.matrix.indices[stored]] = self.matrix.data[stored]
        return pa.chunked_array([pa.array(values, from_pandas=True)])

    def place(self, row: int) -> str:
        """How a message names the row at this position."""
        return f"{self.name}, row {self.rows_before + row + 1:,}"

    def match(self, name: str) -> str | None:
        """The column of that name, or the only one that differs from it in case and spacing."""
        if name in self.dense or name in self.sparse_positions:
            return name
        if self.omits_zeros and re.fullmatch(r"x\d+", name):
            return name
        return self._by_loose_name.get(loose_name(name))

    def find(self, reference: str, field: str) -> str:
        """The column that `reference` means: a name, or a position counted from 1.

        `field` is the option that gave the reference, for the error message.
        """
        if (name := self.match(reference)) is not None:
            return name
        if reference.isdecimal() and 1 <= float(reference) <= len(self.columns):
            return self.columns[int(reference) - 1]
        if not self.has_names:
            hint = f"It has no header, so give a position from 1 to {len(self.columns):,}."
        elif all(self.match(f"{reference}.{number}") for number in (1, 2)):
            hint = f"Several have that name, so give one as {reference + '.1'!r}, or its position."
        else:
            hint = suggest(reference, self.columns[:10_000])
        raise InputError(f"{field}: {self.name} has no column {reference!r}. {hint}")

    def named_like(self, columns: Sequence[str], label: str) -> "Table":
        """Name a headerless table after training's `columns`, with or without the label column."""
        if self.has_names:
            return self._numbered_like(columns, label)
        if len(self.columns) > len(columns) and (trimmed := self.without_margin()) is not self:
            return trimmed.named_like(columns, label)
        unlabelled = [name for name in columns if name != label]
        names = list(columns) if len(self.columns) == len(columns) else unlabelled
        if len(names) != len(self.columns):
            raise InputError(
                f"{self.name} has {len(self.columns):,} column(s) and no names, "
                f"but {len(names):,} are needed: {quoted(names)}."
            )
        return self._renamed(names)

    def without_margin(self) -> "Table":
        """Drop the empty last column that trailing delimiters give a file with no header."""
        last = self.columns[-1]
        if self.has_names or not self.separator or len(self.columns) == 1:
            return self
        if pc.max(pc.binary_length(self.dense[last])).as_py():
            return self
        dense = {name: cells for name, cells in self.dense.items() if name != last}
        return replace(self, columns=self.columns[:-1], dense=dense)

    def _numbered_like(self, columns: Sequence[str], label: str) -> "Table":
        """If training's `columns` had no names, take those called 0, 1, ... for x1, x2, ...

        That is how pandas saves a data frame whose columns have no names.
        """
        if "0" not in self.columns and "1" not in self.columns:
            return self
        names = {str(position): name for position, name in enumerate(columns)}
        features = {old: new for old, new in names.items() if new != label}
        is_numbered = all(new == f"x{int(old) + 1}" for old, new in features.items())
        if (
            not is_numbered
            or not all(map(self.match, features))
            or any(map(self.match, features.values()))
        ):
            return self
        return self._renamed(column_names([names.get(name, name) for name in self.columns]))

    def _renamed(self, names: list[str]) -> "Table":
        renamed = zip(self.columns, names, strict=True)
        dense = {new: self.dense[old] for old, new in renamed if old in self.dense}
        return replace(self, columns=names, dense=dense, has_names=True)

    @cached_property
    def _by_loose_name(self) -> dict[str, str | None]:
        found: dict[str, str | None] = {}
        for name in self.columns:
            key = loose_name(name)
            found[key] = None if key in found else name
        return found


def loose_name(name: str) -> str:
    """What stays of a name when files are saved again: a spreadsheet writes 400.0 as 400."""
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())
    return name[:-2] if name.endswith(".0") and name[:-2].isdecimal() else name


def numbered_names(count: int) -> list[str]:
    return [f"x{position + 1}" for position in range(count)]


def column_names(header: Sequence[str]) -> list[str]:
    """Unique, trimmed names. Blanks become "Unnamed: N" as in pandas, and repeats get numbers."""
    names = [name.strip() or f"Unnamed: {position}" for position, name in enumerate(header)]
    counts, numbers = Counter(names), Counter[str]()
    for position, name in enumerate(names):
        while counts[names[position]] > (names[position] == name):
            numbers[name] += 1
            names[position] = f"{name}.{numbers[name]}"
    return names
