"""Parquet, Feather and Arrow streams."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.tables.cells import is_text
from rolltune.roll.data.tables.frames import table_from_arrow
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError

_CELLS_AT_ONCE = 1 << 21
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


def read_parquet(source: Source) -> Iterator[Table]:
    from pyarrow.parquet import ParquetFile

    with _explained(source, "Parquet"):
        file = ParquetFile(source.seekable())
        schema, rows = file.schema_arrow, file.metadata.num_rows
        source.limits.check("columns", len(schema), source.name)
        if source.is_whole:
            source.limits.check("rows", rows, source.name)
            source.limits.check("bytes", rows * len(schema) * 4, source.name)
        # Read text as dictionaries, so that its size can be checked before repeats are expanded.
        texts = [f.name for f in schema if f.type in (pa.string(), pa.large_string())]
        file = ParquetFile(source.seekable(), read_dictionary=texts, pre_buffer=False)
        batches = file.iter_batches(_rows_at_once(len(schema)), use_threads=False)
        for table in _tables(batches, source):
            yield replace(table, nominal=table.nominal - {name.strip() for name in texts})


def read_feather(source: Source) -> Iterator[Table]:
    with _explained(source, "Feather"):
        file = pa.ipc.open_file(source.seekable())
        yield from _tables(map(file.get_batch, range(file.num_record_batches)), source)


def read_arrow_stream(source: Source) -> Iterator[Table]:
    with _explained(source, "Arrow"):
        yield from _tables(pa.ipc.open_stream(source.stream), source)


def _tables(batches: Iterable[pa.RecordBatch], source: Source) -> Iterator[Table]:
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
            source.limits.check("bytes", sum(map(_spelt_out_size, part.columns)), source.name)
            table = table_from_arrow(part, source.name)
            for name, cells in table.dense.items():
                longest = pc.max(pc.utf8_length(cells)).as_py() if is_text(cells) else 0
                source.limits.check("cell_length", longest, f"{source.name}, column {name!r},")
            yield table


def _rows_at_once(columns: int) -> int:
    return max(_CELLS_AT_ONCE // max(columns, 1), 1024)


def _spelt_out_size(column: pa.Array) -> int:
    """The bytes of text in a dictionary column once it is decoded, or 0 for other columns."""
    if not pa.types.is_dictionary(column.type):
        return 0
    if column.type.value_type not in (pa.string(), pa.large_string()):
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
