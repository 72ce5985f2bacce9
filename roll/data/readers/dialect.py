"""Detects the delimiter and quoting of a delimited file, from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from rolltune.roll.data.readers.row import is_figure
from rolltune.roll.data.readers.text import Lines

_SEPARATORS = "\t;|, "
_ROWS_JUDGED, _CELLS_JUDGED = 60, 30
_HINT_FOR_EXCEL = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SEPARATOR_LEFT = re.compile(r"[\t;|,]|\d \d+$")


@dataclass(frozen=True)
class Dialect:
    """A delimiter and quoting rules. If `aligned`, any run of spaces and tabs is a delimiter."""

    separator: str = ","
    quote: str | None = '"'
    escape: str | None = None
    aligned: bool = False

    def reader(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        if self.aligned:
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        if self.escape:
            # Blank out \N, a database's NULL, which unescaping would turn into the letter N.
            lines = (re.sub(r"(?<![^\t;|, ])\\N(?![^\t;|, \n])", "", line) for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=self.aligned or self.separator != " ",
            strict=strict,
        )


def take_hint(head: str) -> str | None:
    """The delimiter that a first line such as sep=; declares, if there is one."""
    hint = _HINT_FOR_EXCEL.match(head)
    return hint[1] if hint and hint[1] not in "\"'\\" else None


def find_dialect(head: str, hint: str | None) -> Dialect:
    lines = [line for line in Lines(head) if line.strip()]
    # One column of numbers with decimal commas must not be read as two columns under a title.
    has_one_name = not any(separator in lines[0] for separator in _SEPARATORS[:-1])
    if has_one_name and not hint and all(is_figure(line.strip()) for line in lines[1:]):
        return Dialect(";" if "," in head else ",")
    candidates = [d for s in hint or _SEPARATORS if s in head for d in _quotings(head, s)]
    fits = {dialect: _fit(lines, dialect) for dialect in candidates}
    # The space dialect splits on tabs too, and may take a title for a row, so prefer tabs.
    if any(dialect.separator == "\t" and fit > 0.7 for dialect, fit in fits.items()):
        fits = {dialect: fit for dialect, fit in fits.items() if dialect.separator != " "}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and (fits[best] > 0 or hint) else Dialect()


def _quotings(head: str, separator: str) -> Iterator[Dialect]:
    """The candidate dialects with this delimiter. The likeliest comes first, so it wins a tie."""
    end = f"[{re.escape(separator)}\n]"

    def quoted_cells(quote: str) -> int:
        return len(re.findall(f"(?:^|{end}) ?{quote}[^{quote}\n]{{0,500}}{quote} ?(?={end})", head))

    singles = quoted_cells("'") if "'" in head else 0
    if separator == " ":
        yield Dialect(separator, aligned=True)
    for quote in "'\"" if singles and singles > quoted_cells('"') else '"':
        # A backslash before a closing quote may be the end of a Windows path, not an escape.
        if re.search(rf"[^\\]\\{quote}(?!{end}|{quote}[^{re.escape(separator)}\n])", head):
            yield Dialect(separator, quote, "\\")
        yield Dialect(separator, quote)
        if f"\\{quote}" in head or f"\\{separator}" in head:
            yield Dialect(separator, quote, "\\")
    if separator == "\t":
        yield Dialect(separator, None)


def _fit(lines: list[str], dialect: Dialect) -> float:
    """A score for how well the dialect parses the lines.

    It is mostly the fraction of rows that have the commonest width. Near ties go to the dialect
    that leaves fewer cells with another delimiter inside.
    """
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows += islice(dialect.reader(lines), _ROWS_JUDGED)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) == width for cell in row[:_CELLS_JUDGED]]
    figures = [is_figure(cell) for cell in cells]
    share = count / len(rows)
    if dialect.separator == " " and (share < 0.8 or sum(figures) < len(cells) / 6):
        return 0
    whole = sum(f or not _SEPARATOR_LEFT.search(c) for c, f in zip(cells, figures, strict=True))
    leads = len(rows[0]) == width
    fit = share + 0.2 * whole / len(cells) + 0.02 * leads
    return fit - (0.03 if leads else 0.25) * (dialect.separator == " ")
