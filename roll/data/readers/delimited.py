"""CSV with a header row, in the common encodings and with the common separators."""

import codecs
import csv
import io
import re
from itertools import islice
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rolltune.roll.data.cells import guess_decimal_mark
from rolltune.roll.data.table import Table, column_names
from rolltune.roll.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ",;\t|"
_SAMPLED_ROWS = 50
_LEADING_BLANK_LINES = re.compile(rb"(?:[ \t,;]*(?:\r\n|\n|\r))*")


def read_delimited(content: bytes, name: str) -> Table:
    content = _as_utf8(content, name)
    blank = _LEADING_BLANK_LINES.match(content)
    assert blank is not None
    # Blank lines are kept, as empty ones, so that messages give the file's own line numbers.
    content = b"\n" * len(blank.group().splitlines()) + content[blank.end() :]
    if not content or content.isspace():
        raise InputError(f"{name} is empty.")
    if not content.endswith(b"\n"):
        content += b"\n"

    separator = max(_SEPARATORS, key=lambda candidate: _fit(content, candidate))
    try:
        width = len(next(filter(None, _rows(content, separator))))
        cells = _parse(content, separator, width)
    except (pa.ArrowInvalid, csv.Error) as error:
        _raise_first_fault(content, separator, name)
        raise InputError(f"{name} cannot be read as CSV: {error}") from error

    if b'"' in content and (spanning := _cells_of_several_lines(cells)):
        # Arrow lets a stray quote swallow the rows up to the next one, or to the end.
        _raise_first_fault(content, separator, name)
        _raise_for_swallowed_rows(spanning, separator, width, name)

    trimmed = [pc.utf8_trim_whitespace(column) for column in cells.columns]
    names = column_names([column[0].as_py() for column in trimmed], name)
    if cells.num_rows < 2:
        raise InputError(f"{name} has a header but no rows.")
    columns = {name: column[1:] for name, column in zip(names, trimmed, strict=True)}
    return Table(name, columns, guess_decimal_mark(columns.values()) if separator == ";" else ".")


def _as_utf8(content: bytes, name: str) -> bytes:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_utf16 else ("utf-8-sig", "cp1252"):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.encode()
    raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252, so it is not CSV.")


def _rows(content: bytes, separator: str, *, strict: bool = False) -> "Reader":
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    return csv.reader(text, delimiter=separator, strict=strict)


def _fit(content: bytes, separator: str) -> tuple[bool, int, int]:
    """How well the separator explains the first rows: it splits the header, and the rest alike."""
    try:
        sample = islice(filter(None, _rows(content, separator)), _SAMPLED_ROWS)
        widths = [len(row) for row in sample]
    except csv.Error:
        return False, 0, 0
    return widths[0] > 1, widths.count(widths[0]), widths[0]


def _parse(content: bytes, separator: str, width: int) -> pa.Table:
    """Every cell as text, the header's too."""
    if width == 1:
        # With one column, an empty line between rows is a row with a gap.
        content = content.strip() + b"\n"
    positions = [str(position) for position in range(width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(content),
        read_options=pyarrow.csv.ReadOptions(column_names=positions, block_size=1 << 24),
        parse_options=pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=width > 1,
            invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
        ),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(positions, pa.string())
        ),
    )


def _cells_of_several_lines(cells: pa.Table) -> list[str]:
    spanning = (column.filter(pc.match_substring_regex(column, "[\r\n]")) for column in cells)
    return [cell for column in spanning for cell in column.to_pylist()]


def _raise_for_swallowed_rows(cells: list[str], separator: str, width: int, name: str) -> None:
    for cell in cells:
        first, *rest = cell.splitlines()
        inner = rest[:-1]
        if width > 1 and len(inner) > 1 and all(r.count(separator) == width - 1 for r in inner):
            raise InputError(
                f"{name}: the quote before {first[:40]!r} encloses {len(inner):,} whole rows. "
                "Remove it, or close it."
            )


def _raise_first_fault(content: bytes, separator: str, name: str) -> None:
    """Walk the file slowly, to name the line of a ragged row or a broken quote."""
    reader = _rows(content, separator, strict=True)
    width, line = 0, 1
    try:
        for row in reader:
            if len(row) > 1 or "".join(row).strip():
                width = width or len(row)
                if len(row) != width:
                    raise InputError(
                        f"{name}, line {line:,}: found {len(row)} value(s), "
                        f"but the header names {width} column(s)."
                    )
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line:,}: a quoted value does not end properly ({error})."
        ) from error
