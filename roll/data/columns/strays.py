"""Strays: cells of a numeric or datetime column that cannot be read as such."""

from dataclasses import dataclass

import numpy as np

from rolltune.roll.data.tables.cells import as_text
from rolltune.roll.data.tables.table import Table

NOUNS = {"numeric": "finite number", "datetime": "date"}

_SHOWN = 40


@dataclass
class _Stray:
    place: str
    text: str
    count: int = 0


class Strays:
    """Collects unreadable cells, which count as missing. A column's one notice names its first."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str], _Stray] = {}

    def add(self, table: Table, column: str, kind: str, strays: np.ndarray) -> None:
        if strays.any():
            row = int(strays.argmax())
            first = _Stray(table.place(row), cell_shown(table, column, row))
            self._found.setdefault((column, kind), first).count += int(strays.sum())

    def notices(self) -> list[str]:
        return [
            f"{stray.place}: column {column!r} holds {stray.text!r}, which is not a "
            f"{NOUNS[kind]}. {stray.count:,} such cell(s) count as missing."
            for (column, kind), stray in self._found.items()
        ]


def cell_shown(table: Table, column: str, row: int) -> str:
    return as_text(table.cells(column)[row : row + 1])[0].as_py()[:_SHOWN]
