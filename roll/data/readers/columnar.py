"""Parquet, Feather and Arrow streams."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.tables.frames import arrow_leaves, table_from_arrow
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError

_CELLS_AT_ONCE, _FEWEST_ROWS = 1 << 21, 1024
_TEXT = pa.string(), pa.large_string()
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


def read_parquet(source: Source) -> Iterator[Table]:
    from pyarrow.parquet import ParquetFile

    with _explained(source, "Parquet"):
        file = ParquetFile(source.seekable())
        about, empty = file.metadata, file.schema_arrow.empty_table()
        source.limits.check("columns", about.num_columns, source.name)
        if source.is_whole:
            source.limits.check("rows", about.num_rows, source.name)
            source.limits.check("bytes", about.num_rows * about.num_columns * 4, source.name)
            source.check_size(about.num_rows * about.num_columns * 2)
        # Read text as dictionaries, so that its size can be checked before repeats are expanded.
        # Arrow cannot do that for delta-encoded text, which is read a few rows at a time instead.
        texts = {name for name, column in arrow_leaves(empty) if column.type in _TEXT}
        deltas = texts & _delta_encoded(about)
        file = ParquetFile(source.seekable(), read_dictionary=texts - deltas, pre_buffer=False)
        at_once = _FEWEST_ROWS if deltas else _rows_at_once(about.num_columns)
        for table in _tables(file.iter_batches(at_once, use_threads=False), source):
            yield replace(table, nominal=table.nominal - {name.strip() for name in texts})


def _delta_encoded(about: Any) -> set[str]:
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = (group.column(n) for group in groups for n in range(about.num_columns))
    return {c.path_in_schema for c in chunks if any(e.startswith("DELTA") for e in c.encodings)}


def read_feather(source: Source) -> Iterator[Table]:
    with _explained(source, "Feather"):
        file = pa.ipc.open_file(source.seekable())
        yield from _tables(map(file.get_batch, range(file.num_record_batches)), source)


def read_arrow_stream(source: Source) -> Iterator[Table]:
    with _explained(source, "Arrow"):
        yield from _tables(pa.ipc.open_stream(source.stream), source)


def _tables(batches: Iterable[pa.RecordBatch], source: Source) -> Iterator[Table]:
    size = 0
    for batch in batches:
        batch.validate(full=True)
        source.limits.check("columns", batch.num_columns, source.name)
        names = batch.column_names
        batch = batch.select([n for n, name in enumerate(names) if not _PANDAS_INDEX.match(name)])
        if not batch.num_columns:
            raise InputError(f"{source.name} has no columns.")
        at_once = _rows_at_once(batch.num_columns)
        for start in range(0, batch.num_rows, at_once):
            part = batch.slice(start, at_once)
            size = size * source.is_whole + sum(_spelt_out_size(c) for _, c in arrow_leaves(part))
            source.limits.check("bytes", size, source.name)
            yield source.with_checked_cells(table_from_arrow(part, source.name, source.expected))


def _rows_at_once(columns: int) -> int:
    return max(_CELLS_AT_ONCE // max(columns, 1), _FEWEST_ROWS)


def _spelt_out_size(column: pa.Array) -> int:
    """The bytes of text in a dictionary column once it is decoded, or 0 for other columns."""
    if not pa.types.is_dictionary(column.type) or column.type.value_type not in _TEXT:
        return 0
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0


@contextmanager
def _explained(source: Source, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"{source.name} is a damaged or cut-off {kind} file: {cause}") from error
