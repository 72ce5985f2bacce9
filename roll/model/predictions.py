"""Writing a model's scores and predictions as CSV, batch by batch."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TextIO

from rolltune.roll.data.tables.cells import as_text
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.model import Model

_OWN_COLUMNS = "score", "prediction"
_FORMULA_START = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")
_NUMBER = re.compile(r"[-+]\d+([.,]\d+)?([eE][-+]?\d+)?")
# A spreadsheet may split cells at these characters, so a formula could begin after one of them.
_AFTER_A_SEPARATOR = re.compile(r"""([;\t\r\n][ "]*+)(?=[-=+@])""")


@dataclass
class Written:
    rows: int = 0
    flagged: int = 0
    notices: list[str] = field(default_factory=list)


def write_predictions(
    model: Model, tables: Iterable[Table], keep: list[str], out: TextIO
) -> Written:
    """Write each row's score and prediction to `out`, after the input columns named in `keep`."""
    writer, written = csv.writer(out, lineterminator="\n"), Written()
    for table, scores in model.scored(tables, written.notices):
        names = [table.find(reference, "--keep") for reference in keep]
        if clashes := [name for name in names if name in _OWN_COLUMNS]:
            raise InputError(f"--keep: The output has a column {clashes[0]!r} of its own.")
        if not written.rows:
            writer.writerow([*map(as_plain_text, names), *_OWN_COLUMNS])
        kept = (map(as_plain_text, as_text(table.cells(name)).to_pylist()) for name in names)
        flags = model.flags(scores)
        writer.writerows(zip(*kept, scores.tolist(), flags.tolist(), strict=True))
        written.rows += len(flags)
        written.flagged += int(flags.sum())
    return written


def as_plain_text(text: str) -> str:
    """Escape text against CSV injection: put an apostrophe before anything that is a formula."""
    text = _AFTER_A_SEPARATOR.sub(r"\1'", text.replace("\r", "\n"))
    is_formula = text.startswith(_FORMULA_START) and not _NUMBER.fullmatch(text)
    return "'" + text if is_formula else text
