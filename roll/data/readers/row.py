"""A row of a delimited file or a sheet, and what it looks like."""

import re
from typing import NamedTuple

from rolltune.roll.data.columns.dates import parse_date
from rolltune.roll.data.columns.durations import is_duration
from rolltune.roll.data.columns.numbers import parse_number

_COMMENT = re.compile(r"#(?!\d)|%|//|\||```")


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_quoted: bool = False

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.cells[0].lstrip()))

    def __str__(self) -> str:
        return f"line {self.line:,} ({' '.join(self.filled[:20])[:40]!r})"


def is_figure(text: str) -> bool:
    """Whether the text is a number, a date or a duration."""
    return text.isdecimal() or bool(parse_number(text) or parse_date(text)) or is_duration(text)


def is_thin(row: Row, usually_filled: int) -> bool:
    """Whether the row has too few filled cells to be a data row."""
    filled = len(row.filled)
    return filled < usually_filled / 2 or filled == 1 < usually_filled - 1
