"""The rows below the header: drops blank rows and the footer, and rejects ragged rows."""

import math
from collections import deque

import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.readers.footer import Footer, Held
from rolltune.roll.data.readers.layout import Layout, skipped
from rolltune.roll.data.readers.row import Row, is_figure
from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.tables.table import Table

_LONGEST_FOOTER = 30
# So much of a streamed file is kept to check a row of totals against.
_MOST_BYTES_KEPT = 64 << 20


class Body:
    """Collects data rows into batches. The latest rows are held back in case they are a footer."""

    def __init__(self, layout: Layout, source: Source, separator: str | None) -> None:
        self._layout, self._source, self._separator = layout, source, separator
        self._held: deque[Held] = deque()
        self._rows: list[list[str]] = []
        self._blocks: list[pa.Table] = []
        self._blanks = self._bare_rows = self._aside = 0
        self._others: list[Row] = []
        self._earlier: list[pa.Table] = []
        self._room = math.inf if source.is_whole else _MOST_BYTES_KEPT

    def add(self, row: Row) -> None:
        # With one column, a quoted empty cell is a row.
        if not "".join(row.cells).strip() and not (row.is_quoted and self._layout.width == 1):
            self._blanks += 1
            self._bare_rows += len(row.cells) > 1
            return
        self._held.append(Held(row, self._blanks))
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
        if self._room > 0:
            self._earlier += blocks
            self._room -= sum(block.get_total_buffer_size() for block in blocks)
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
        self._pack()
        footer = Footer(self._layout, self._earlier + self._blocks, has_every_row=self._room > 0)
        if notes := [self._held.pop().row for _ in held[footer.start(held) :]]:
            source.notices.append(skipped(notes[::-1], source, "below the table"))
        if doubtful := footer.doubtful([row for row, _ in self._held]):
            source.notices.append(
                f"{source.name}: {doubtful[0]} and what follows are read as data. "
                "If they are totals or notes, remove them."
            )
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

    def _accept(self, held: Held) -> None:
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


def _has_row(columns: list[pa.ChunkedArray], cells: list[str]) -> bool:
    matches = pc.equal(columns[-1], cells[-1])
    for column, cell in zip(columns[:-1], cells, strict=False):
        if not pc.any(matches).as_py():
            return False
        matches = pc.and_(matches, pc.equal(column, cell))
    return pc.any(matches).as_py()
