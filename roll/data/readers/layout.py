"""Where the table lies in a file or a sheet, and what its columns are called."""

from dataclasses import dataclass

from rolltune.roll.data.readers.head import Head, usual_width
from rolltune.roll.data.readers.row import Row
from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.tables.table import column_names, numbered_names


@dataclass(frozen=True)
class Layout:
    """A table's position and column names.

    Rows have `width` cells. The slice `kept` belongs to the table, and the rest is empty margin.
    """

    names: list[str]
    header: list[str] | None
    width: int
    kept: slice
    first_line: int
    # The columns of numbers and dates, and how many cells a row usually fills.
    figures: frozenset[int]
    usually_filled: int


def find_layout(rows: list[Row], source: Source) -> Layout:
    """Find the header row, the first data line and the margins. Adds notices to `source`.

    `rows` are the file's first non-blank rows, with trimmed cells.
    """
    width = usual_width(rows, source.expected)
    source.limits.check("columns", width, source.name)
    head = Head(rows, width, source.expected)
    start, has_header = head.start(source.options.header)
    header, first = (rows[start].cells, start + 1) if has_header else (None, start)
    notes = rows[:start]
    if header is not None:
        while first < min(len(rows) - 1, start + 3) and head.is_second_header(rows[first]):
            notes.append(rows[first])
            first += 1
        header, width = _fitted(rows[start], width, rows[first:])
    body = [row for row in rows[first:] if len(row.cells) == width]

    if notes:
        source.notices.append(skipped(notes, source, "above the table's rows"))
    if header is None and source.options.header is None:
        source.notices.append(
            f"{source.name} seems to have no header, so its columns go by position. "
            f"If line {rows[start].line:,} names them, give --header (`header` in a spec)."
        )
    kept = _within_margins(header, body, width)
    names = numbered_names(kept.stop) if header is None else column_names(header[kept])
    return Layout(
        names,
        header,
        width,
        kept,
        first_line=rows[first - 1].line + 1 if first else 1,
        figures=head.figures,
        usually_filled=head.usually_filled,
    )


def skipped(rows: list[Row], source: Source, where: str) -> str:
    more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
    return f"{source.name}: skipped {rows[0]}{more}, {where}."


def _fitted(row: Row, width: int, body: list[Row]) -> tuple[list[str], int]:
    """The header, padded or trimmed to match the rows, and the table's width.

    If they cannot be matched, the header's width wins, and the rows count as ragged.
    """
    header, full = row.cells, [other for other in body if len(other.cells) == width]
    # numpy.savetxt writes its header as a comment.
    if header[0] == "#" and len(header) > width:
        header = header[1:]
    if header[0][2:].isidentifier():
        header = [header[0].removeprefix("# "), *header[1:]]
    if len(header) > width and not any(header[width:]):
        return header[:width], width
    if len(header) == width - 1 and full:
        if not any(other.cells[-1] for other in full):
            return [*header, ""], width
        # R quotes its row names, and writes no name above them.
        names = {other.cells[0] for other in full if other.is_quoted}
        if row.is_quoted and len(names) == len(full):
            return ["", *header], width
    return header, len(header)


def _within_margins(header: list[str] | None, body: list[Row], width: int) -> slice:
    if header is None:
        return slice(0, width)
    rows = [header, *(row.cells for row in body)]
    used = [column for column in range(width) if any(cells[column] for cells in rows)] or [0]
    return slice(used[0], used[-1] + 1)
