"""Tables from records, as JSON has them. Nested records give columns such as card.country."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.tables.cell_text import cell_text
from rolltune.roll.data.tables.cells import LARGEST_EXACT
from rolltune.roll.data.tables.table import Table, column_names

_DEEPEST = 8
_SURROGATE = re.compile("[\ud800-\udfff]")


def flattened(record: Mapping[Any, Any], whole: Collection[str] = ()) -> dict[str, Any]:
    """A record with no nesting, but for the keys in `whole`."""
    return dict(_leaves(record, "", whole))


def table_from_records(records: list[dict[str, Any]], keys: Collection[str], name: str) -> Table:
    """A table of flat records, with a column for each key."""
    names = column_names([_SURROGATE.sub("\ufffd", key) for key in keys])
    columns = (cells_of([record.get(key) for record in records]) for key in keys)
    return Table(name, names, dict(zip(names, columns, strict=True)))


def keys_of(records: Iterable[dict[str, Any]]) -> dict[str, None]:
    return dict.fromkeys(key for record in records for key in record)


def cells_of(values: list[Any]) -> pa.ChunkedArray:
    """A column of any Python values: numbers if they all are, and otherwise text."""
    if all(map(_fits_a_float, values)):
        return pa.chunked_array([pa.array(values, pa.float64(), from_pandas=True)])
    texts = [*map(cell_text, values)]
    try:
        cells = pa.array(texts, pa.string())
    except UnicodeError:
        cells = pa.array([_SURROGATE.sub("\ufffd", text) for text in texts], pa.string())
    return pa.chunked_array([pc.utf8_trim_whitespace(cells)])


def _fits_a_float(value: Any) -> bool:
    is_exact = type(value) is int and abs(value) < LARGEST_EXACT
    return is_exact or value is None or isinstance(value, float)


def _leaves(
    record: Mapping[Any, Any], prefix: str, whole: Collection[str]
) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        name = f"{prefix}{key}"
        if isinstance(value, dict) and name not in whole and prefix.count(".") < _DEEPEST:
            yield from _leaves(value, f"{name}.", whole)
        else:
            yield name, value
