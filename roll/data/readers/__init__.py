"""From a file to a table. The format is detected from the content, and only then from the name."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pyarrow as pa
from scipy import sparse

from rolltune.roll.data.readers import arff, columnar, delimited, json_lines, libsvm, spreadsheet
from rolltune.roll.data.readers.source import Source, open_source
from rolltune.roll.data.readers.text import Text
from rolltune.roll.data.tables.cell_text import cell_text
from rolltune.roll.data.tables.cells import is_text
from rolltune.roll.data.tables.records import cells_of
from rolltune.roll.data.tables.table import ReadOptions, Table
from rolltune.roll.errors import InputError

_BY_SIGNATURE: dict[bytes, Callable[[Source], Iterator[Table]]] = {
    b"PAR1": columnar.read_parquet,
    b"ARROW1": columnar.read_feather,
    b"\xff\xff\xff\xff": columnar.read_arrow_stream,
    # A zip that is not a workbook has been unpacked by now.
    b"PK\x03\x04": spreadsheet.read,
    b"\xd0\xcf\x11\xe0": spreadsheet.read,
}
# Each module has `recognises` and `read`. The last is the fallback, and accepts any text.
_TEXT_FORMATS = arff, json_lines, libsvm, delimited
_FIRST_BATCH = 16 << 20


def read_table(
    path: Path,
    name: str | None = None,
    options: ReadOptions | None = None,
    *,
    expected: Sequence[str] = (),
    any_sheet: bool = False,
) -> Table:
    """Read a whole file into a table. Messages call it `name`, or by its path.

    `expected` lists column names that help to find the header row and the sheet. With `any_sheet`,
    it is no error if the file lacks `options.sheet`. If neither a sheet nor `expected` is given
    either, the largest sheet is read.
    """
    with open_source(path, name, options, expected, any_sheet=any_sheet, whole=True) as source:
        batches, size = [], 0
        for batch in _batches(source):
            batches.append(batch)
            size += size_in_bytes(batch)
            rows = batch.rows_before + len(batch)
            source.limits.check("rows", rows, source.name)
            # A column that first appears in a late batch is filled in for all the earlier rows.
            source.check_size(2 * rows * len(batch.dense))
            source.limits.check("bytes", size, source.name)
        assert source.file_hash is not None
        table = joined(batches).without_margin()
        return replace(table, file_hash=source.file_hash.result(), part=source.part)


def read_batches(
    path: Path, options: ReadOptions | None = None, *, expected: Sequence[str] = ()
) -> Generator[Table, None, None]:
    """Read a file a few megabytes at a time. The limits on total bytes and rows do not apply."""
    with open_source(path, None, options, expected, any_sheet=False, whole=False) as source:
        batches, first, size = _batches(source), [], 0
        # The first batch settles how numbers and dates are written, so it is a large one.
        while size < _FIRST_BATCH and (batch := next(batches, None)) is not None:
            first.append(batch)
            size += size_in_bytes(batch)
        yield joined(first)
        first.clear()
        yield from batches


def size_in_bytes(batch: Table) -> int:
    stored = 0 if batch.matrix is None else 12 * batch.matrix.nnz + batch.matrix.indptr.nbytes
    return stored + sum(cells.nbytes for cells in batch.dense.values())


def _batches(source: Source) -> Iterator[Table]:
    """The file's non-empty batches, with their row offsets and notices.

    Each is yielded only once the next is read, so that the last batch carries the final notices.
    """
    held, rows = None, 0
    for batch in chain((batch for batch in _parsed(source) if len(batch)), [None]):
        if held is not None:
            yield replace(held, rows_before=rows, options=source.options, notices=source.drain())
            rows += len(held)
        held = batch
    if not rows:
        raise InputError(f"{source.name} has a header but no rows.")


def _parsed(source: Source) -> Iterator[Table]:
    read = next((r for start, r in _BY_SIGNATURE.items() if source.head.startswith(start)), None)
    if read is not spreadsheet.read:
        source.refuse_sheet()
    if read:
        return read(source)
    text = Text(source)
    if not (head := text.peek()).strip():
        raise InputError(f"{source.name} is empty.")
    return next(f for f in _TEXT_FORMATS if f.recognises(head, source.suffix)).read(text)


def joined(batches: list[Table]) -> Table:
    """Concatenate batches, with the last one's columns: JSON and LIBSVM may add columns late."""
    last, matrix = batches[-1], None
    dense = {
        name: _column([batch.dense.get(name, len(batch)) for batch in batches])
        for name in last.dense
    }
    if last.matrix is not None:
        matrix = sparse.vstack([_widened(batch, last) for batch in batches], format="csc")
    notices = tuple(notice for batch in batches for notice in batch.notices)
    return replace(last, dense=dense, matrix=matrix, rows_before=0, notices=notices)


def _column(parts: list[pa.ChunkedArray | int]) -> pa.ChunkedArray:
    """Concatenate the parts of a column. An integer part stands for that many empty cells."""
    filled = [cells_of([None] * part) if isinstance(part, int) else part for part in parts]
    if len({part.type for part in filled}) > 1:
        filled = [part if is_text(part) else _spelt_out(part) for part in filled]
    return pa.chunked_array([chunk for part in filled for chunk in part.chunks])


def _spelt_out(numbers: pa.ChunkedArray) -> pa.ChunkedArray:
    return pa.chunked_array([[*map(cell_text, numbers.to_pylist())]], pa.string())


def _widened(batch: Table, last: Table) -> sparse.csc_array:
    assert batch.matrix is not None and last.matrix is not None
    if batch.matrix.shape[1] == last.matrix.shape[1]:
        return batch.matrix
    entries = batch.matrix.tocoo()
    first = last.sparse_positions[next(name for name in batch.columns if name not in batch.dense)]
    shape = len(batch), last.matrix.shape[1]
    return sparse.csc_array((entries.data, (entries.row, entries.col + first)), shape)
