"""The rows below the header: drops blank rows and the footer, and rejects ragged rows."""

import re
from collections import deque
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.readers.layout import Layout, skipped
from rolltune.roll.data.readers.row import Row, is_figure, is_thin
from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.tables.cells import is_missing
from rolltune.roll.data.tables.table import Table

_LONGEST_FOOTER = 30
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


class _Held(NamedTuple):
    row: Row
    blanks_before: int


class Body:
    """Collects data rows into batches. The latest rows are held back in case they are a footer."""

    def __init__(self, layout: Layout, source: Source, separator: str | None) -> None:
        self._layout, self._source, self._separator = layout, source, separator
        self._held: deque[_Held] = deque()
        self._rows: list[list[str]] = []
        self._blocks: list[pa.Table] = []
        self._blanks = self._bare_rows = self._aside = 0
        self._others: list[Row] = []

    def add(self, row: Row) -> None:
        # With one column, a quoted empty cell is a row.
        if not "".join(row.cells).strip() and not (row.is_quoted and self._layout.width == 1):
            self._blanks += 1
            self._bare_rows += len(row.cells) > 1
            return
        self._held.append(_Held(row, self._blanks))
        self._blanks = 0
        if len(self._held) > _LONGEST_FOOTER:
            self._accept(self._held.popleft())

    def add_block(self, block: pa.Table) -> bool:
        """Add a block of trimmed rows of the right width. False if it must be read row by row."""
        kept, header = self._layout.kept, self._layout.header
        columns = block.columns
        margins = columns[: kept.start] + columns[kept.stop :]
        if self._blanks or any(pc.max(pc.binary_length(c)).as_py() for c in margins):
            return False
        for unwanted in ([""] * len(columns), header):
            if unwanted and _has_row(columns, unwanted):
                return False
        self._release()
        self._blocks.append(pa.table(columns[kept], self._layout.names))
        return True

    def batch(self) -> Table:
        """The rows accepted since the last batch."""
        self._pack()
        names, blocks, self._blocks = self._layout.names, self._blocks, []
        no_rows = [pa.chunked_array([], "utf8")] * len(names)
        columns = pa.concat_tables(blocks).columns if blocks else no_rows
        return Table(
            self._source.name,
            names,
            dict(zip(names, columns, strict=True)),
            separator=self._separator,
            has_names=self._layout.header is not None,
        )

    def finish(self) -> None:
        held, source = list(self._held), self._source
        if footer := [self._held.pop().row for _ in held[self._footer_start(held) :]]:
            source.notices.append(skipped(footer[::-1], source, "below the table"))
        self._release()
        if self._others:
            source.notices.append(skipped(self._others, source, "as a comment or a second header"))
        if self._aside:
            source.notices.append(
                f"{source.name}: skipped what lies beside the table, as in line {self._aside:,}."
            )
        if self._bare_rows:
            source.notices.append(f"{source.name}: skipped {self._bare_rows:,} empty row(s).")

    def _release(self) -> None:
        while self._held:
            self._accept(self._held.popleft())
        self._pack()

    def _pack(self) -> None:
        if self._rows:
            columns = (pa.array(cells, pa.string()) for cells in zip(*self._rows, strict=True))
            trimmed = [*map(pc.utf8_trim_whitespace, columns)]
            self._blocks.append(pa.table(trimmed, self._layout.names))
            self._rows = []

    def _accept(self, held: _Held) -> None:
        layout, row = self._layout, held.row
        cells, kept = row.cells, layout.kept
        if len(cells) not in (layout.width, kept.stop):
            if row.is_comment and len(cells) <= layout.width / 2:
                self._others.append(row)
                return
            has_header = bool(layout.header)
            raise self._source.ragged_row(row.line, len(cells), layout.width, has_header=has_header)
        has_margins = len(layout.names) < len(cells)
        if has_margins and "".join(cells[: kept.start] + cells[kept.stop :]).strip():
            self._aside = self._aside or row.line
            if not "".join(cells[kept]).strip():
                return
        if self._is_the_header(cells):
            self._others.append(row)
            return
        if layout.width == 1:
            # With one column, an empty line between rows is a row with a missing value.
            self._rows += [[""]] * held.blanks_before
        self._rows.append(cells[kept])

    def _is_the_header(self, cells: list[str]) -> bool:
        """Whether the row repeats the header, as in concatenated files.

        A header of only numbers or dates never matches, since a data row could equal it.
        """
        header = self._layout.header
        if not header or len(header) == 1 or cells[-1].strip() != header[-1]:
            return False
        return [cell.strip() for cell in cells] == header and not all(map(is_figure, header))

    def _footer_start(self, held: list[_Held]) -> int:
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

    def _is_a_note(self, row: Row, above: list[Row]) -> bool:
        """Whether a row at the end is a total, a summary or a note, and not data."""
        filled, is_short = row.filled, len(row.cells) < self._layout.kept.stop
        column = next(position for position, cell in enumerate(row.cells) if cell.strip())
        if any(other.cells[column : column + 1] == [row.cells[column]] for other in above):
            return row.is_comment and is_short
        if _TOTAL.fullmatch(filled[0]) or _SUMMARY.fullmatch(filled[0]):
            # A data row for a customer called Max has its other text columns filled, if any exist.
            is_gap = [not cell.strip(" -") for n, cell in enumerate(row.cells) if n != column]
            has_words = not all(is_figure(text) or text == "-" for text in filled[1:])
            is_sure = _TOTAL.fullmatch(filled[0]) or any(is_gap) or is_short
            return column in self._layout.figures or bool(is_sure and not has_words)
        if len(filled) == 1 and _NOTE.match(filled[0]):
            return True
        if not is_short and not self._is_thin(row):
            return False
        is_prose = len(" ".join(filled).split()) > 2 and not any(map(is_figure, filled))
        is_sentence = is_prose and (len(filled) == 1 or is_short)
        return is_sentence or row.is_comment or bool(_NOTE.match(filled[0]))

    def _is_thin(self, row: Row) -> bool:
        if len(row.cells) < self._layout.kept.stop:
            return not is_figure(row.filled[0])
        return is_thin(row, self._layout.usually_filled)

    def _are_sums(self, row: Row, above: Row) -> bool:
        """Whether a row looks like totals: only numbers or dates, below a row that has text too."""
        return all(map(is_figure, row.filled)) and not all(
            is_figure(text) or is_missing(text) for text in above.filled
        )


def _has_row(columns: list[pa.ChunkedArray], cells: list[str]) -> bool:
    matches = pc.equal(columns[-1], cells[-1])
    for column, cell in zip(columns[:-1], cells, strict=False):
        if not pc.any(matches).as_py():
            return False
        matches = pc.and_(matches, pc.equal(column, cell))
    return pc.any(matches).as_py()
