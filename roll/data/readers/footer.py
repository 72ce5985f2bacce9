"""Tells the totals and notes below a table from its last rows of data."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.columns.numbers import parse_number, read_numbers
from rolltune.roll.data.readers.layout import Layout
from rolltune.roll.data.readers.row import Row, is_figure, is_thin
from rolltune.roll.data.tables.cells import is_missing
from rolltune.roll.data.tables.table import DecimalMark

_RECURRING = 4
_MARKS: tuple[DecimalMark, ...] = ".", ","
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt\w*)( ?[(:].{0,30})?", re.IGNORECASE)
_SUMMARY = re.compile(
    r"total .{1,30}|(opening|closing) balance"
    r"|(all|mean|median|average|count|std|m(in|ax)(imum)?):?",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"(sources?|notes?|totals?|generated|exported|printed|copyright|confidential|trailer|end of)\b"
    r"|[©*]|page \d|\(?\d+ (rows?|records?)\b",
    re.IGNORECASE,
)


class Held(NamedTuple):
    row: Row
    blanks_before: int


class Footer:
    """Judges a table's last rows.

    `earlier` are the rows before those. They are the first rows only, unless `has_every_row`.
    """

    def __init__(self, layout: Layout, earlier: list[pa.Table], *, has_every_row: bool) -> None:
        self._layout, self._earlier, self._has_every_row = layout, earlier, has_every_row

    def start(self, held: list[Held]) -> int:
        """The index in `held` where the footer starts, or its length if there is no footer."""
        start = len(held)
        while start > 1 and self._layout.width > 1:
            if self._is_a_note(held[start - 1].row, [h.row for h in held[: start - 1]]):
                start -= 1
                continue
            # Rows below a blank line are a footer if each is mostly empty or looks like totals.
            gap = next((n for n in range(start - 1, 0, -1) if held[n].blanks_before), None)
            is_double_spaced = all(h.blanks_before for h in held[1:])
            if gap is None or is_double_spaced:
                break
            above, below = held[gap - 1].row, [h.row for h in held[gap:start]]
            if not all(self._is_thin(row) or self._are_sums(row, above) for row in below):
                break
            start = gap
        return start

    def doubtful(self, rows: list[Row]) -> list[Row]:
        """Those of the last rows of data that could be a total or a note all the same."""
        doubtful: list[Row] = []
        while len(rows) > 1 and self._layout.width > 1:
            *rows, row = rows
            first = row.filled[0]
            is_lone = len(row.filled) == 1 and self._is_thin(row) and not is_figure(first)
            if not (is_lone or _TOTAL.fullmatch(first)) or self._recurs(row, rows):
                break
            doubtful.insert(0, row)
        return doubtful

    def _is_a_note(self, row: Row, above: list[Row]) -> bool:
        """Whether a row at the end is a total, a summary or a note, and not data."""
        filled, is_short = row.filled, len(row.cells) < self._layout.kept.stop
        column = _first_filled(row)
        if self._recurs(row, above):
            return row.is_comment and is_short
        if _TOTAL.fullmatch(filled[0]) or _SUMMARY.fullmatch(filled[0]):
            # A data row for a customer called Max has its other text columns filled, if any exist.
            has_words = not all(is_figure(text) or text == "-" for text in filled[1:])
            if column in self._layout.figures or has_words:
                return column in self._layout.figures
            kept = enumerate(row.cells[self._layout.kept], self._layout.kept.start)
            gaps = {n for n, cell in kept if not cell.strip(" -")}
            if is_short or len(gaps) > 1 or not _TOTAL.fullmatch(filled[0]):
                return is_short or bool(gaps)
            # A category may be called total too, as a total loss is.
            is_numeric = gaps <= self._layout.figures
            return not (is_numeric and self._has_every_row) or self._adds_up(row, above)
        if len(filled) == 1 and _NOTE.match(filled[0]):
            return True
        if not is_short and not self._is_thin(row):
            return False
        is_prose = len(" ".join(filled).split()) > 2 and not any(map(is_figure, filled))
        if len(filled) == 1 and not is_short and self._is_out_of_place(row, above):
            return True
        is_sentence = is_prose and (len(filled) == 1 or is_short)
        return is_sentence or row.is_comment or bool(_NOTE.match(filled[0]))

    def _recurs(self, row: Row, above: list[Row]) -> bool:
        """Whether the row's first value is also in the rows above, as data is."""
        cells = self._cells(_first_filled(row), above)
        return pc.any(pc.equal(cells, row.filled[0])).as_py()

    def _is_out_of_place(self, row: Row, above: list[Row]) -> bool:
        """Whether the row starts with a new word, in a column of numbers or of a few categories."""
        column, text = _first_filled(row), row.filled[0]
        if is_figure(text) or is_missing(text):
            return False
        cells = self._cells(column, above)
        return column in self._layout.figures or len(cells.unique()) * _RECURRING <= len(cells)

    def _is_thin(self, row: Row) -> bool:
        if len(row.cells) < self._layout.kept.stop:
            return not is_figure(row.filled[0])
        return is_thin(row, self._layout.usually_filled)

    def _are_sums(self, row: Row, above: Row) -> bool:
        """Whether a row looks like totals: only numbers or dates, below a row that has text too."""
        return all(map(is_figure, row.filled)) and not all(
            is_figure(text) or is_missing(text) for text in above.filled
        )

    def _adds_up(self, row: Row, above: list[Row]) -> bool:
        """Whether at least half of the row's numbers are their columns' sums or means."""
        above = [other for other in above if not _TOTAL.fullmatch(other.filled[0])]
        matches = []
        for column in sorted(self._layout.figures):
            if (number := parse_number(row.cells[column].strip())) and number.value:
                cells = self._cells(column, above)
                readings = ((number.given(m), read_numbers(cells, m).values) for m in _MARKS)
                matches.append(any(_sums_up(*reading) for reading in readings))
        return 2 * sum(matches) >= len(matches) > 0

    def _cells(self, column: int, above: list[Row]) -> pa.ChunkedArray:
        kept = range(self._layout.width)[self._layout.kept]
        blocks = self._earlier if column in kept else []
        chunks = [chunk for block in blocks for chunk in block[column - kept.start].chunks]
        last = [row.cells[column].strip() for row in above if column < len(row.cells)]
        return pa.chunked_array([*chunks, last], pa.string())


def _sums_up(total: float, values: np.ndarray) -> bool:
    values = values[~np.isnan(values)]
    return len(values) > 0 and any(np.isclose(total, [values.sum(), values.mean()], 0.01))


def _first_filled(row: Row) -> int:
    return next(position for position, cell in enumerate(row.cells) if cell.strip())
