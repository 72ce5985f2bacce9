"""Weka's ARFF, dense or sparse, and KEEL's variant of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
from scipy import sparse

from rolltune.roll.data.readers.layout import skipped
from rolltune.roll.data.readers.row import Row
from rolltune.roll.data.readers.text import Text
from rolltune.roll.data.tables.cells import is_missing
from rolltune.roll.data.tables.table import Table, column_names

_START = re.compile(r"(?:\s*+%.*+)*+\s*@(?:relation|attribute)\b", re.IGNORECASE)
# Some published files have a line of their description that is not marked as a comment.
_LATER_START = re.compile(
    r"^[ \t]*@relation\b.*+(?:\s*+%.*+)*+\s*@attribute\b", re.I | re.MULTILINE
)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"\s*({_QUOTED}|[^\s{{]+)\s*(.*)")
_VALUE = re.compile(rf"""\s*+((?:\d++\s++)?(?:{_QUOTED})|(?!['"])[^,]*+)\s*+(,|$)""")
_COMMENT = re.compile(r"""\s%[^'"]*+$""")
_WEIGHT = re.compile(r"(?:,|(?<=\}))\s*+\{\s*+([\d.eE+-]++)\s*+\}\s*+$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_MOST_PROSE = 1000
_NUMERIC = ("numeric", "real", "integer")


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    levels: list[str] | None = None


@dataclass(frozen=True)
class _Header:
    names: list[str]
    attributes: list[_Attribute]
    label: str

    def table(self, name: str, dense: dict, matrix: sparse.csc_array | None = None) -> Table:
        named = zip(self.names, self.attributes, strict=True)
        nominal = frozenset(n for n, a in named if not a.is_numeric and a.levels)
        columns = {n: pa.chunked_array([cells], pa.string()) for n, cells in dense.items()}
        return Table(name, self.names, columns, matrix, self.label, nominal, separator=",")


def recognises(head: str, suffix: str) -> bool:
    is_declared = bool(_START.match(head) or _LATER_START.search(head))
    return is_declared or (suffix == ".arff" and head.lstrip().startswith("%"))


def read(text: Text) -> Iterator[Table]:
    header, source, read_rows = _read_header(text), text.source, None
    first_weighted = 0
    for first, block in text.blocks():
        numbered = enumerate(map(str.strip, block), first)
        lines = [
            (n, _COMMENT.sub("", line).rstrip()) for n, line in numbered if line[:1] not in "%"
        ]
        for position, (number, line) in enumerate(lines):
            if line.endswith("}") and (weight := _WEIGHT.search(line)):
                lines[position] = number, line[: weight.start()]
                first_weighted = first_weighted or number * (weight[1] not in ("1", "1.0"))
        if lines:
            read_rows = read_rows or (_sparse_rows if lines[0][1].startswith("{") else _dense_rows)
            limit = "columns" if read_rows is _dense_rows else "sparse_columns"
            source.limits.check(limit, len(header.names), source.name)
            yield read_rows(lines, header, text)
    if first_weighted:
        source.notices.append(
            f"{source.name} gives rows weights, as in line {first_weighted:,}. They are not used: "
            "every row counts once."
        )


def _read_header(text: Text) -> _Header:
    attributes: list[_Attribute] = []
    outputs: list[str] = []
    prose: list[Row] = []
    for line in (line.strip() for line in text if line.strip()[:1] not in "%"):
        keyword, rest = [*line.split(None, 1), ""][:2]
        match keyword.lower():
            case "@attribute":
                attributes.append(_attribute(rest, text))
                text.source.limits.check("sparse_columns", len(attributes), text.source.name)
            case "@output" | "@outputs":
                outputs = _values(rest, text.line, text)
            case "@data" if attributes:
                if prose:
                    text.source.notices.append(skipped(prose, text.source, "above the attributes"))
                names = column_names([attribute.name for attribute in attributes])
                labels = [name for name in outputs if name in names]
                labels += [name for name in names if name.lower() == "class"]
                return _Header(names, attributes, [*labels, names[-1]][0])
            case "@relation" | "@input" | "@inputs":
                pass
            case _ if not attributes and not keyword.startswith("@") and len(prose) < _MOST_PROSE:
                prose.append(Row(text.line, [line]))
            case _:
                raise text.source.fault(text.line, f"expected @attribute, not {line[:40]!r}.")
    raise text.source.fault(text.line, "the file ends before its @data line, so it is cut off.")


def _attribute(declaration: str, text: Text) -> _Attribute:
    found = _ATTRIBUTE.fullmatch(declaration)
    name, kind = (_unquoted(found[1]), found[2]) if found else ("", "")
    if kind.startswith("{") and "}" in kind:
        levels = _values(kind[1 : kind.rindex("}")], text.line, text)
        # A {0, 1} attribute is treated as numeric, so that it can stay sparse.
        return _Attribute(name, levels == ["0", "1"], levels)
    if kind.lower().startswith((*_NUMERIC, "string", "date")):
        return _Attribute(name, kind.lower().startswith(_NUMERIC))
    raise text.source.fault(
        text.line, f"the attribute's type, {kind[:40]!r}, is not a number, text, a date or a list."
    )


def _dense_rows(lines: list[tuple[int, str]], header: _Header, text: Text) -> Table:
    rows = [_whole_row(line, number, header, text) for number, line in lines]
    columns = dict(zip(header.names, zip(*rows, strict=True), strict=True))
    return header.table(text.source.name, columns)


def _whole_row(line: str, number: int, header: _Header, text: Text) -> list[str]:
    width = len(header.names)
    # Weka also takes tabs and spaces between values.
    values = _values(line, number, text)
    values = line.split() if len(values) == 1 < width and "'" not in line else values
    if len(values) != width or line.startswith("{"):
        raise text.source.ragged_row(number, len(values), width, has_header=True)
    return values


def _sparse_rows(lines: list[tuple[int, str]], header: _Header, text: Text) -> Table:
    """Parse sparse ARFF rows. An omitted value is 0, or a nominal attribute's first level."""
    names, attributes = header.names, header.attributes
    text.source.check_size(2 * len(lines) * sum(not a.is_numeric for a in attributes))
    dense = {
        i: [a.levels[0] if a.levels else ""] * len(lines)
        for i, a in enumerate(attributes)
        if not a.is_numeric
    }
    positions = {i: n for n, i in enumerate(i for i in range(len(names)) if i not in dense)}
    rows, columns, numbers = [], [], []
    for row, (number, line) in enumerate(lines):
        for index, value in _entries(line, number, header, text).items():
            if index in dense:
                dense[index][row] = value
                continue
            try:
                numbers.append(float("nan" if is_missing(value) else value))
            except ValueError:
                cause = f"column {names[index]!r} holds numbers, but {value[:40]!r} is not one."
                raise text.source.fault(number, cause) from None
            rows.append(row)
            columns.append(positions[index])
    matrix = sparse.csc_array((numbers, (rows, columns)), (len(lines), len(positions)), float)
    return header.table(text.source.name, {names[i]: cells for i, cells in dense.items()}, matrix)


def _entries(line: str, number: int, header: _Header, text: Text) -> dict[int, str]:
    if not line.startswith("{"):
        return dict(enumerate(_whole_row(line, number, header, text)))
    if not line.endswith("}"):
        raise text.source.fault(number, "the row has no closing brace, so it is cut off.")
    entries, width = {}, len(header.names)
    for entry in _split(line[1:-1], number, text) if line[1:-1].strip() else []:
        index, value = [*entry.split(None, 1), "", ""][:2]
        if not (value and index.isdecimal() and float(index) < width) or int(index) in entries:
            cause = f"{entry[:40]!r} is not a new index below {width:,}, followed by a value."
            raise text.source.fault(number, cause)
        entries[int(index)] = _unquoted(value)
    return entries


def _values(line: str, number: int, text: Text) -> list[str]:
    return [*map(_unquoted, _split(line, number, text))]


def _split(line: str, number: int, text: Text) -> list[str]:
    if "'" not in line and '"' not in line:
        values = line.split(",")
    else:
        values, position, has_more = [], 0, True
        while has_more:
            if (found := _VALUE.match(line, position)) is None:
                raise text.source.fault(number, "a quoted value does not end properly.")
            values.append(found[1])
            position, has_more = found.end(), bool(found[2])
    if len(line) > text.source.limits.cell_length:
        place = f"{text.source.name}, line {number:,},"
        text.source.limits.check("cell_length", max(map(len, values)), place)
    return values


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1]).strip()
    return "" if value == "?" else value
