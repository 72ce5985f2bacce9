"""CSV, TSV and similar files. Arrow parses the regular blocks, and the csv module the rest."""

import csv
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rolltune.roll.data.readers.body import Body
from rolltune.roll.data.readers.dialect import Dialect, find_dialect, take_hint
from rolltune.roll.data.readers.layout import Layout, find_layout
from rolltune.roll.data.readers.row import Row, is_figure
from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.readers.text import Lines, Text
from rolltune.roll.data.tables.cells import trimmed
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError

_ROWS_JUDGED, _BLOCKS_AHEAD = 200, 3
_MARKUP = re.compile(r"\s*(<\?xml|<!doctype|<html|<table|%PDF-)", re.IGNORECASE)


def recognises(_head: str, _suffix: str) -> bool:
    return True


def read(text: Text) -> Iterator[Table]:
    if _MARKUP.match(head := text.peek()):
        raise text.source.fault(1, "this is a web page or a document, not a table.")
    if hint := take_hint(head):
        next(text)
    if not (head := text.peek()).strip():
        raise InputError(f"{text.source.name} is empty.")
    _allow_long_cells(text.source)
    dialect = find_dialect(head, hint)
    return read_rows(text, dialect, layout_of(text, dialect), dialect.separator)


def layout_of(text: Text, dialect: Dialect) -> Layout:
    _allow_long_cells(text.source)
    # The peeked text may end within a quoted value, so quotes are not checked here.
    rows = _rows(Lines(text.peek(), text.line), dialect, text.source, checked=False)
    tidy = (row._replace(cells=[cell.strip() for cell in row.cells]) for row in rows)
    if not (first := list(islice((row for row in tidy if any(row.cells)), _ROWS_JUDGED))):
        raise InputError(f"{text.source.name} is empty.")
    return find_layout(first, text.source)


def read_rows(
    text: Text, dialect: Dialect, layout: Layout, separator: str | None
) -> Iterator[Table]:
    source, body = text.source, Body(layout, text.source, separator)
    rows = _rows(text, dialect, source, checked=True)
    while text.line < layout.first_line - 1 and next(rows, None):
        pass
    with closing(_Parser(partial(_regular, dialect, layout.width, source))) as parser:
        while blocks := text.inner_blocks(_BLOCKS_AHEAD):
            if not text.lines_left_in_block:
                regular = parser.first_of(blocks)
                if regular is not None and body.add_block(regular):
                    text.skip_block(regular.num_rows)
                elif layout.width > 1 and blocks[0].isspace():
                    text.skip_block(blocks[0].count(b"\n"))
                else:
                    body.add(next(rows))
            last = text.line + text.lines_left_in_block
            while text.line < last:
                body.add(next(rows))
            yield body.batch()
    for row in rows:
        body.add(row)
    body.finish()
    yield body.batch()


def _allow_long_cells(source: Source) -> None:
    # The csv module's limit is process-wide, so it is never lowered.
    csv.field_size_limit(max(csv.field_size_limit(), source.limits.cell_length))


class _Parser:
    """Parses upcoming blocks on threads, while the caller handles the first."""

    def __init__(self, parse: Callable[[bytes], pa.Table | None]) -> None:
        self._parse, self._threads = parse, ThreadPoolExecutor(_BLOCKS_AHEAD)
        self._begun: list[tuple[bytes, Future[pa.Table | None]]] = []

    def first_of(self, blocks: list[bytes]) -> pa.Table | None:
        begun = {id(block): future for block, future in self._begun}
        self._begun = [
            (b, begun.get(id(b)) or self._threads.submit(self._parse, b)) for b in blocks
        ]
        return self._begun[0][1].result()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


def _regular(dialect: Dialect, width: int, source: Source, block: bytes) -> pa.Table | None:
    """A block parsed by Arrow, with trimmed cells, or None unless each line is clearly one row."""
    has_quotes = dialect.quote is not None and dialect.quote.encode() in block
    if dialect.escape or dialect.separator == " " or not dialect.separator.isascii():
        return None
    if has_quotes and f" {dialect.quote}".encode() in block:
        return None
    names = [str(position) for position in range(width)]
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(
                column_names=names, block_size=len(block) + 1, use_threads=False
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote or False,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    # Give up on a multi-line value, or on a quote that is still open at the block's end.
    if has_quotes and (
        cells.num_rows != block.count(b"\n") or "\n" in cells.column(-1)[-1].as_py()
    ):
        return None
    limit = source.limits.cell_length
    if any(
        c.get_total_buffer_size() > limit and pc.max(pc.binary_length(c)).as_py() > limit
        for c in cells.columns
    ):
        return None
    return pa.table([*map(trimmed, cells.columns)], names)


def _rows(lines: Text | Lines, dialect: Dialect, source: Source, *, checked: bool) -> Iterator[Row]:
    raw: list[str] = []

    def recorded() -> Iterator[str]:
        # The extra line makes a quote left open at the end span lines, so it is checked too.
        for line in chain(lines, ["\n"]):
            raw.append(line)
            yield line

    reader, limit = dialect.reader(recorded()), source.limits.cell_length
    while True:
        line = lines.line + 1
        raw.clear()
        try:
            row = Row(line, next(reader), is_quoted=raw[0].startswith('"'))
        except StopIteration:
            return
        except csv.Error as error:
            if len(raw) > 1:
                raise source.fault(line, "a quoted value does not end.") from error
            raise source.limits.refusal("cell_length", f"{source.name}, line {line:,},") from error
        if len(raw) > 1 or len(raw[0]) > limit:
            longest = max(map(len, row.cells), default=0)
            source.limits.check("cell_length", longest, f"{source.name}, line {line:,},")
        if len(raw) > 1 and checked:
            _check_quotes(raw, row, dialect, source)
        yield row


def _check_quotes(raw: list[str], row: Row, dialect: Dialect, source: Source) -> None:
    """Reject a multi-line row that comes from a stray quote swallowing the rows after it."""
    space_after = re.compile(f"(?<={dialect.quote}) +(?=[{re.escape(dialect.separator)}\n])")
    lines = raw if dialect.separator == " " else [space_after.sub("", line) for line in raw]
    try:
        list(dialect.reader(lines, strict=True))
    except csv.Error as error:
        raise source.fault(row.line, f"a quoted value does not end properly ({error}).") from error
    for cell in row.cells:
        first, *rest = cell.split("\n")
        counts = [line.count(dialect.separator) for line in rest]
        is_rows = len(row.cells) > 1 and all(count == len(row.cells) - 1 for count in counts[:-1])
        # Swallowed rows leave exactly their number of delimiters in the cell.
        has_all = cell.count(dialect.separator) == len(rest) * (len(row.cells) - 1)
        parts = re.split(f"[{re.escape(dialect.separator)}\n]", cell)
        has_figures = sum(map(is_figure, parts[:50])) > 1
        if rest and is_rows and (len(rest) > 2 or (has_all and has_figures)):
            raise source.fault(
                row.line,
                f"the quote before {first[:40]!r} encloses the next {len(rest):,} row(s). "
                "Remove it, or close it.",
            )
