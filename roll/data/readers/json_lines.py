"""JSON lines, or one JSON array, of objects. Nested objects give columns such as card.country."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.readers.sheet_export import cell_text
from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.readers.text import Text
from rolltune.roll.data.tables.table import Table, column_names

_RECORDS_AT_ONCE = 20_000
_START = re.compile(r'(?:\s*+(?://|```).*+)*+\s*(\[\s*)?\{\s*("|\})')
_SURROGATE = re.compile("[\ud800-\udfff]")


def recognises(head: str, suffix: str) -> bool:
    is_named_json = suffix in (".json", ".jsonl", ".ndjson")
    return bool(_START.match(head)) or (is_named_json and head.lstrip()[0] in "[{")


def read(text: Text) -> Iterator[Table]:
    head = text.peek().strip()
    is_document = head[0] == "[" or head.partition("\n")[0].strip() == "{" or "\n" not in head
    records = _of_a_document(text) if is_document else _of_lines(text)
    source, keys = text.source, dict[str, None]()
    while batch := [_flat(*record, source) for record in islice(records, _RECORDS_AT_ONCE)]:
        for record in batch:
            keys.update(dict.fromkeys(record))
            source.limits.check("columns", len(keys), source.name)
        source.limits.check("bytes", 4 * len(keys) * len(batch), source.name)
        if not keys:
            raise source.fault(1, "the objects have no keys.")
        names = column_names([_SURROGATE.sub("\ufffd", key) for key in keys])
        columns = (_cells([record.get(key, "") for record in batch]) for key in keys)
        yield Table(source.name, names, dict(zip(names, columns, strict=True)))


def _of_lines(text: Text) -> Iterator[tuple[int, Any]]:
    for line in text:
        if line.strip() and not line.startswith(("//", "```")):
            yield text.line, _parsed(line.strip().removesuffix(","), text.line, text.source)


def _of_a_document(text: Text) -> Iterator[tuple[int, Any]]:
    """The records of a whole JSON document, each with line number 1.

    It may be an array of objects, perhaps under a key; pandas' {column: {row number: value}}; or a
    single object.
    """
    whole = _parsed("".join(text), 1, text.source)
    if isinstance(whole, dict):
        values = list(whole.values())
        arrays = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
        if values and all(isinstance(v, dict) and v and all(map(str.isdecimal, v)) for v in values):
            whole = [{key: column.get(row) for key, column in whole.items()} for row in values[0]]
        else:
            whole = arrays[0] if len(arrays) == 1 else [whole]
    return ((1, record) for record in (whole if isinstance(whole, list) else [whole]))


def _parsed(content: str, line: int, source: Source) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON, or it is cut off ({error.msg})."
        raise source.fault(line + error.lineno - 1, cause) from error
    except (RecursionError, ValueError) as error:
        cause = "the JSON is nested too deeply, or a number is too long."
        raise source.fault(line, cause) from error


def _flat(line: int, record: Any, source: Source) -> dict[str, str]:
    if not isinstance(record, dict):
        raise source.fault(line, "each row must be a JSON object.")
    flat = dict(_leaves(record.items(), ""))
    longest = max(map(len, flat.values()), default=0)
    if longest > source.limits.cell_length:
        raise source.limits.refusal("cell_length", f"{source.name}, line {line:,},")
    return flat


def _leaves(items: Iterable[tuple[str, Any]], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in items:
        if isinstance(value, dict) and prefix.count(".") < 8:
            yield from _leaves(value.items(), f"{prefix}{key}.")
        else:
            yield prefix + key, cell_text(value)


def _cells(texts: list[str]) -> pa.ChunkedArray:
    try:
        cells = pa.array(texts, pa.string())
    except UnicodeError:
        cells = pa.array([_SURROGATE.sub("\ufffd", text) for text in texts], pa.string())
    return pa.chunked_array([pc.utf8_trim_whitespace(cells)])
