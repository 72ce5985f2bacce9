"""Infers each column's decimal mark (is 1,234 over 1000?) and date order (01/02/2024).

The evidence is the column's own cells, and then the table's other columns.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

import pyarrow.compute as pc

from rolltune.roll.data.columns.dates import has_short_years, order_shown, parse_date
from rolltune.roll.data.columns.numbers import mark_shown, numbers_in
from rolltune.roll.data.tables.cells import is_text, sample_of
from rolltune.roll.data.tables.table import DateOrder, DecimalMark, Table
from rolltune.roll.errors import InputError

_Choice = TypeVar("_Choice")

_COLUMNS_ASKED = 200


class Notation:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._samples: dict[str, list[str]] = {}
        self._marks: dict[tuple[str, str], DecimalMark | None] = {}

    def sample(self, name: str) -> list[str]:
        if name not in self._samples:
            cells = self._table.dense.get(name)
            self._samples[name] = sample_of(cells) if cells is not None and is_text(cells) else []
        return self._samples[name]

    def mark_shown(self, name: str, unit: str = "") -> DecimalMark | None:
        """The decimal mark that a sample of the column's cells implies, if any."""
        if (name, unit) not in self._marks:
            sample = self.sample(name)
            # In a column of codes such as 1,2 and 1,2,3, cells that parse as numbers prove nothing.
            are_numbers = len(list(numbers_in(sample[:20], unit))) > 0.7 * len(sample[:20])
            mark = mark_shown(numbers_in(sample, unit)) if are_numbers else None
            # Decimal commas are rare in a comma-delimited file, so one odd cell is not enough.
            if mark == "," and self._table.separator == ",":
                proofs = sum(number.shows == "," for number in numbers_in(sample, unit))
                mark = mark if proofs > len(sample) / 40 else None
            self._marks[name, unit] = mark
        return self._marks[name, unit]

    def has_doubts(self, name: str) -> bool:
        """Whether any cell of the column, such as 1,234, depends on the decimal mark."""
        return self._any_match(name, r"(^|\D)[1-9]\d?\d?[.,]\d{3}(\D|$)")

    def decimal(self, name: str, unit: str, usual: DecimalMark | None = None) -> DecimalMark | None:
        """The column's decimal mark, or None if nothing indicates it and no value depends on it.

        `usual` is the mark that was used in training.
        """
        if not self.sample(name):
            return usual
        table = self._table
        found = table.options.decimal or self.mark_shown(name, unit) or usual or self._tables_mark
        return found or ("." if table.separator == "," else self._by_every_cell(name, unit))

    def date_order(self, name: str, usual: DateOrder | None = None) -> DateOrder | None:
        """The column's date order, or None if nothing indicates it and no date depends on it.

        `usual` is the order that was used in training. The file's own dates take precedence, so the
        whole column is checked before falling back on `usual`.
        """
        if given := self._table.options.date_order:
            return given
        if usual == "ymd" and has_short_years(self.sample(name)):
            return usual
        if shown := order_shown(self.sample(name)):
            return shown
        if not self._any_match(name, r"^([A-Za-z]+\.?,? )?\d\d?[-/.]\d"):
            return usual
        texts = self._table.cells(name).unique().to_pylist()
        if found := order_shown(texts) or (usual != "ymd" and usual) or self._tables_order:
            return found
        doubtful = (t for t in texts if (m := parse_date(t)) and m.dmy != m.mdy)
        if (text := next(doubtful, None)) is None:
            return None
        # No country writes the month first in a date with full stops, such as 01.02.2024.
        if re.match(r"\d+\.", text):
            return "dmy"
        raise InputError(
            f"{self._place(name, text)} may have the day or the month first, and no other date "
            "tells. Say which with --date-order dmy or mdy (`date_order` in a spec)."
        )

    @cached_property
    def _tables_mark(self) -> DecimalMark | None:
        return commonest(map(self.mark_shown, list(self._table.dense)[:_COLUMNS_ASKED]))

    @cached_property
    def _tables_order(self) -> DateOrder | None:
        names = list(self._table.dense)[:_COLUMNS_ASKED]
        return commonest(order_shown(self.sample(name)) for name in names)

    def _by_every_cell(self, name: str, unit: str) -> DecimalMark | None:
        if not self._any_match(name, r"\d[.,]\d"):
            return None
        texts = self._table.cells(name).unique().to_pylist()
        numbers = list(numbers_in(texts, unit))
        doubts = [number.doubt for number in numbers if number.doubt]
        if (shown := mark_shown(numbers)) or not doubts:
            return shown
        if doubts[0] == "." and self._table.separator != ";":
            return "."
        text = next(t for t in texts if any(number.doubt for number in numbers_in([t], unit)))
        raise InputError(
            f"{self._place(name, text)} may have a decimal mark or a thousands separator, and no "
            "other number tells. Give the decimal mark, with --decimal , or --decimal . "
            "(`decimal` in a spec)."
        )

    def _any_match(self, name: str, pattern: str) -> bool:
        cells = self._table.cells(name)
        return is_text(cells) and pc.any(pc.match_substring_regex(cells, pattern)).as_py()

    def _place(self, name: str, text: str) -> str:
        row = pc.index(self._table.cells(name), text).as_py()
        return f"{self._table.place(row)}: in column {name!r}, {text!r}"


def commonest(choices: Iterable[_Choice | None]) -> _Choice | None:
    counts = Counter(choice for choice in choices if choice)
    return max(counts, key=counts.__getitem__, default=None)
