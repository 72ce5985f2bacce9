"""Writing a model's answers as CSV, batch by batch."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TextIO

from rolltune.roll.data.tables.table import Table
from rolltune.roll.model import Model, reviews
from rolltune.roll.model.review import Asked

_FORMULA_START = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")
_NUMBER = re.compile(r"[-+]\d+([.,]\d+)?([eE][-+]?\d+)?")
# A spreadsheet may split cells at these characters, so a formula could begin after one of them.
_AFTER_A_SEPARATOR = re.compile(r"""([;\t\r\n][ "]*+)(?=[-=+@])""")


@dataclass
class Written:
    """The counts are of the rows in the output."""

    rows: int = 0
    flagged: int = 0
    notices: list[str] = field(default_factory=list)


def write_predictions(model: Model, tables: Iterable[Table], asked: Asked, out: TextIO) -> Written:
    writer, written = csv.writer(out, lineterminator="\n"), Written()
    for review in reviews(model, tables, asked, written.notices):
        columns = review.columns()
        if not written.rows:
            writer.writerow(map(as_plain_text, columns))
        cells = (
            map(as_plain_text, c) if c.dtype == object else c.tolist() for c in columns.values()
        )
        writer.writerows(zip(*cells, strict=True))
        written.rows += len(review.flags)
        written.flagged += int(review.flags.sum())
    return written


def as_plain_text(text: str) -> str:
    """Escape text against CSV injection: put an apostrophe before anything that is a formula."""
    text = _AFTER_A_SEPARATOR.sub(r"\1'", text.replace("\r", "\n"))
    is_formula = text.startswith(_FORMULA_START) and not _NUMBER.fullmatch(text)
    return "'" + text if is_formula else text
