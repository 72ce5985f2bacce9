"""Strays: cells of a numeric or datetime column that cannot be read as such."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.tables.cells import as_text
from rolltune.roll.data.tables.table import Table

_SHOWN, _WORDS_KEPT = 40, 10


class Doubt(str):
    """A notice that a value may have been misread. Where no warning is seen, it is an error."""


@dataclass
class _Stray:
    place: str
    text: str
    count: int = 0
    has_digits: bool = False


class Strays:
    """Collects unreadable cells, which count as missing. A column's one notice names its first."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str], _Stray] = {}

    def add(self, table: Table, column: str, noun: str, strays: np.ndarray) -> None:
        if strays.any():
            row = int(strays.argmax())
            first = _Stray(table.place(row), cell_shown(table, column, row))
            found = self._found.setdefault((column, noun), first)
            found.count += int(strays.sum())
            found.has_digits |= pc.any(_has_digits(_texts(table, column, strays))).as_py()

    def notices(self) -> list[str]:
        # A word such as "unknown" does mean a gap. Digits mean a value that could not be read.
        return [
            (Doubt if stray.has_digits else str)(
                f"{stray.place}: column {column!r} holds {stray.text!r}, which is not a "
                f"{noun}. {stray.count:,} such cell(s) count as missing."
            )
            for (column, noun), stray in self._found.items()
        ]


def cell_shown(table: Table, column: str, row: int) -> str:
    return as_text(table.cells(column)[row : row + 1])[0].as_py()[:_SHOWN]


def stray_words(table: Table, column: str, strays: np.ndarray) -> list[str]:
    """The first few distinct strays that have no digit."""
    texts = _texts(table, column, strays).unique()
    words = texts.filter(pc.invert(_has_digits(texts)))[:_WORDS_KEPT].to_pylist()
    return [word for word in words if len(word) <= _SHOWN]


def other_strays(table: Table, column: str, strays: np.ndarray, words: list[str]) -> np.ndarray:
    """The rows of the strays that are not among `words`."""
    is_known = pc.is_in(_texts(table, column, strays), pa.array(words, pa.string()))
    return np.flatnonzero(strays)[~is_known.to_numpy()]


def _texts(table: Table, column: str, strays: np.ndarray) -> pa.ChunkedArray:
    return as_text(table.cells(column).filter(strays))


def _has_digits(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.match_substring_regex(texts, r"\d")
