"""JSON lines, or one JSON document, of objects."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from rolltune.roll.data.readers.source import Source
from rolltune.roll.data.readers.text import Text
from rolltune.roll.data.tables.records import flattened, keys_of, table_from_records
from rolltune.roll.data.tables.table import Table, loose_name

_RECORDS_AT_ONCE = 20_000
# A parsed document takes about this many times the memory of its text.
_SWELLING = 8
_START = re.compile(r'(?:\s*+(?://|```).*+)*+\s*(\[\s*)?\{\s*("|\})')
_LINES = ".jsonl", ".ndjson"


def recognises(head: str, suffix: str) -> bool:
    is_named_json = suffix in (".json", *_LINES)
    return bool(_START.match(head)) or (is_named_json and head.lstrip()[0] in "[{")


def read(text: Text) -> Iterator[Table]:
    source, head, keys = text.source, text.peek().strip(), dict[str, None]()
    is_document = head[0] == "[" or head.partition("\n")[0].strip() == "{"
    is_document |= "\n" not in head and source.suffix not in _LINES
    records = _of_a_document(text) if is_document else _of_lines(text)
    while batch := [_flat(*record, source) for record in islice(records, _RECORDS_AT_ONCE)]:
        if not (keys := keys | keys_of(batch)):
            raise source.fault(1, "the objects have no keys.")
        source.limits.check("columns", len(keys), source.name)
        source.check_size(8 * len(keys) * len(batch))
        yield source.with_checked_cells(table_from_records(batch, keys, source.name))


def _of_lines(text: Text) -> Iterator[tuple[int, Any]]:
    for line in text:
        if line.strip() and not line.startswith(("//", "```")):
            yield text.line, _parsed(line.strip().removesuffix(","), text.line, text.source)


def _of_a_document(text: Text) -> Iterator[tuple[int, Any]]:
    """The records of a whole JSON document, each with line number 1."""
    source, blocks, size = text.source, [], 0
    for _, lines in text.blocks():
        blocks.append("\n".join(lines) + "\n")
        size += len(blocks[-1])
        source.limits.check("bytes", _SWELLING * size, source.name)
    whole = _parsed("".join(blocks), 1, source)
    records = _of_an_object(whole, source) if isinstance(whole, dict) else whole
    return ((1, record) for record in (records if isinstance(records, list) else [records]))


def _of_an_object(whole: dict[str, Any], source: Source) -> list[Any]:
    """The object may be one record, hold the records under a key, or be a table from pandas."""
    values = list(whole.values())
    if values and all(isinstance(v, dict) and v and all(map(str.isdecimal, v)) for v in values):
        source.check_size(8 * len(values) * len(values[0]))
        return [{key: column.get(row) for key, column in whole.items()} for row in values[0]]
    if values and all(key.isdecimal() and isinstance(v, dict) for key, v in whole.items()):
        return values
    names, rows = whole.get("columns"), whole.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
            raise source.fault(1, "each row of 'data' must have a value for each of 'columns'.")
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]

    arrays = [k for k, v in whole.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(arrays) != 1:
        return [whole]
    records = whole[arrays[0]]
    if _expected_in(whole, source) > _expected_in(records[0], source):
        return [whole]
    if not source.expected and any(not isinstance(value, dict | list) for value in values):
        source.notices.append(f"{source.name}: read the rows under the key {arrays[0]!r}.")
    return records


def _expected_in(record: dict[str, Any], source: Source) -> int:
    return len(source.expected.intersection(map(loose_name, flattened(record))))


def _parsed(content: str, line: int, source: Source) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON, or it is cut off ({error.msg})."
        raise source.fault(line + error.lineno - 1, cause) from error
    except (RecursionError, ValueError) as error:
        cause = "the JSON is nested too deeply, or a number is too long."
        raise source.fault(line, cause) from error


def _flat(line: int, record: Any, source: Source) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise source.fault(line, "each row must be a JSON object.")
    return flattened(record)
