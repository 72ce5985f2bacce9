"""Which columns of a training table are features, and of what kind."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from rolltune.roll.data.cells import is_text, na_is_a_code, read_text
from rolltune.roll.data.dates import parse_date, read_dates
from rolltune.roll.data.features import Features
from rolltune.roll.data.notation import Notation
from rolltune.roll.data.numbers import Values, common_unit, numbers_in, read_numbers
from rolltune.roll.data.schema import (
    ColumnFormat,
    Kind,
    Schema,
    Strays,
    as_features,
    cell_shown,
    has_percent,
    read_sparse,
    typical_size,
)
from rolltune.roll.data.table import Table
from rolltune.roll.errors import InputError, quoted

_MOST_CODES = 20
_WORTH_THREADS = 20_000
# A sparse table within both is made dense, and then gives what its CSV would.
_MOST_DENSE_COLUMNS, _MOST_DENSE_CELLS = 400, 50_000_000
_INDEX_NAME = re.compile(
    r"unnamed: 0(\.\d+)?|index|level_0|row ?(names?|number)?|__index_level_\d+__"
)
_IDENTIFIER_NAME = re.compile(r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*)|.*[a-z](Id|ID)")
_HINT_OF_ONE = re.compile(
    r"(?i:(.*[\W_])?(number|no|nr|key|mrn|ssn)\.?|.*(?<![aouclpb])id)|.*[a-z](Number|No|Key)"
)

_CONSTANT = "empty, or the same in every row"
_IDENTIFIER = "an identifier or a row index"
_SIDE_NOTES = "a few notes, in a column with no name"
_FREE_TEXT = "text that differs in most rows, as identifiers and free text do"


@dataclass(frozen=True)
class Understanding:
    """`left_out` gives the reason for each column that is no feature."""

    schema: Schema
    features: Features
    left_out: dict[str, str]
    notices: list[str]


def understand(table: Table, names: Iterable[str], kinds: Mapping[str, Kind]) -> Understanding:
    """`kinds` are the user's own choices. Such a column is kept, unless it is constant."""
    names, judge = list(names), _Judge(table)
    thin = _kept_sparse(table, [n for n in names if n not in table.dense and n not in kinds])
    left_out = {name: _CONSTANT for name, is_used in thin.items() if not is_used}
    formats, columns, strays, doubts = [], {}, Strays(), list[str]()

    def examine(name: str) -> tuple[ColumnFormat, Values | None, Any, str | None]:
        found, values = judge.read(name, kinds.get(name))
        content = found.categories(table, name) if values is None else values.values
        return (
            found,
            values,
            content,
            _reason_to_leave_out(table, found, content, is_wanted=name in kinds),
        )

    with ThreadPoolExecutor(pa.cpu_count() if len(table) > _WORTH_THREADS else 1) as threads:
        examined = list(threads.map(examine, (name for name in names if name not in thin)))
    for found, values, content, reason in examined:
        name = found.name
        if reason:
            left_out[name] = reason
            continue
        formats.append(found)
        if values is None:
            columns[name] = content
            doubts += [*filter(None, [judge.doubts.get(name)]), *_spelling_doubts(name, content)]
        else:
            columns[name] = found.for_frame(content)
            strays.add(table, name, found.kind, values.strays)

    schema = Schema(columns=formats, sparse=[name for name, is_used in thin.items() if is_used])
    features = as_features(columns, read_sparse(table, schema.sparse, strays), len(table))
    notices = [
        f"Left out {quoted(name for name, why in left_out.items() if why == reason)}: {reason}."
        for reason in dict.fromkeys(left_out.values())
    ]
    return Understanding(schema, features, left_out, notices + strays.notices() + doubts)


def read_figures(table: Table, name: str) -> np.ndarray:
    """A column of numbers or dates that is no feature. NaN where a cell holds neither."""
    judge = _Judge(table)
    _, values = judge.read(name, "datetime" if judge.holds_dates(name) else "numeric")
    assert values is not None
    return values.values


class _Judge:
    def __init__(self, table: Table) -> None:
        self.doubts: dict[str, str] = {}
        self._table, self._notation = table, Notation(table)

    def read(self, name: str, kind: Kind | None) -> tuple[ColumnFormat, Values | None]:
        """The column's format, and its values unless they are categories."""
        if kind is None and name in self._table.nominal:
            kind = "categorical"
        if kind == "datetime" or (kind is None and self.holds_dates(name)):
            order = self._notation.date_order(name)
            found = ColumnFormat(name=name, kind="datetime", date_order=order)
            values = found.read(self._table, name)
            if kind and values.strays.any() and np.isnan(values.values).all():
                raise InputError(f"kinds: Column {name!r} of {self._table.name} holds no date.")
            return found, values
        if kind != "categorical" and (numeric := self._as_numbers(name, kind == "numeric")):
            return numeric
        keeps_na = na_is_a_code(self._notation.sample(name))
        return ColumnFormat(name=name, kind="categorical", keeps_na=keeps_na), None

    def holds_dates(self, name: str) -> bool:
        cells, sample = self._table.cells(name), self._notation.sample(name)
        if is_text(cells) and not all(text.isdecimal() for text in sample):
            is_figure = all(map(_is_plain_number, sample[:8]))
            sample = sample[:: len(sample) // 32 + 1]
            return not is_figure and sum(map(bool, map(parse_date, sample))) > len(sample) / 2
        # Numbers pass for dates such as 20240131, with or without a time, if nearly all do.
        first = read_numbers(cells[:100]).values
        days = np.where(first > 1e13, first / 1e6, first)[first > 0]
        is_in_range = len(days) > 0 and np.mean((days > 19e6) & (days < 21e6)) > 0.9
        return bool(is_in_range and read_dates(cells, "dmy").strays.mean() < 0.05)

    def _as_numbers(self, name: str, is_wanted: bool) -> tuple[ColumnFormat, Values] | None:
        cells, sample = self._table.cells(name), self._notation.sample(name)
        unit = "" if all(map(_is_plain_number, sample[:8])) else common_unit(sample)
        if sample and not is_wanted and not any(numbers_in(sample, unit)):
            return None
        shown = self._notation.mark_shown(name, unit) or "."
        values = read_numbers(cells, shown, unit)
        if not is_wanted and not self._are_measurements(name, values):
            return None
        decimal = self._notation.decimal(name, unit)
        if (decimal or ".") != shown:
            values = read_numbers(cells, decimal or ".", unit)
        typical, percent = typical_size(values.values), has_percent(sample)
        found = ColumnFormat(
            name=name, kind="numeric", decimal=decimal, unit=unit, percent=percent, typical=typical
        )
        return found, values

    def _are_measurements(self, name: str, found: Values) -> bool:
        """Numbers with stray words, and not categories of which some are numbers."""
        cells = self._table.cells(name)
        if not found.strays.any() or not is_text(cells):
            return True
        numbers, strays = found.values[~np.isnan(found.values)], int(found.strays.sum())
        _, words = read_text(cells.filter(found.strays))
        if len(list(numbers_in(words))) == len(words):
            return True  # They are all infinities.
        if strays <= max(0.01 * len(numbers), len(numbers) >= _MOST_CODES):
            return True
        if len(np.unique(numbers)) > max(_MOST_CODES, 4 * len(words)):
            return True
        if len(numbers) > strays:
            row = int(found.strays.argmax())
            self.doubts[name] = (
                f"{self._table.place(row)}: column {name!r} holds "
                f"{cell_shown(self._table, name, row)!r}, so it is read as categories, not numbers."
            )
        return False


def _is_plain_number(text: str) -> bool:
    return text.lstrip("-").replace(",", ".").replace(".", "", 1).isdecimal()


def _kept_sparse(table: Table, names: list[str]) -> dict[str, bool]:
    """Those of the sparse columns that stay so, and whether each holds anything."""
    if table.matrix is None or (
        len(names) <= _MOST_DENSE_COLUMNS and len(names) * len(table) <= _MOST_DENSE_CELLS
    ):
        return {}
    is_used = abs(table.matrix).sum(axis=0) != 0
    return {name: bool(is_used[table.sparse_positions[name]]) for name in names}


def _reason_to_leave_out(
    table: Table, found: ColumnFormat, content: Any, *, is_wanted: bool
) -> str | None:
    if found.kind == "categorical":
        if len(content.categories) == 1:
            return _CONSTANT
        filled = np.sum(content != "")
        if found.name.startswith("Unnamed: ") and filled < len(content) / 20 and not is_wanted:
            return _SIDE_NOTES
        is_unique = len(content.categories) > max(_MOST_CODES, filled / 2)
        return _FREE_TEXT if is_unique and not is_wanted else None
    if np.isnan(content).all() or (content == content[0]).all():
        return _CONSTANT
    is_identifier = found.kind == "numeric" and _is_identifier(table, found.name, content)
    return _IDENTIFIER if is_identifier and not is_wanted else None


def _is_identifier(table: Table, name: str, values: np.ndarray) -> bool:
    """Whole numbers, with a name that says so, or which only count the rows."""
    is_first, is_index = name == table.columns[0], _INDEX_NAME.fullmatch(name.lower())
    is_named, is_hinted = _IDENTIFIER_NAME.fullmatch(name), _HINT_OF_ONE.fullmatch(name)
    if not (is_index or is_named or is_hinted or is_first):
        return False
    if (values[:100] % 1 > 0).any() or ((values := values[~np.isnan(values)]) % 1).any():
        return False
    distinct = len(pd.unique(values))
    is_unique = distinct > 0.9 * len(values)
    if is_index:
        # Tables that were joined repeat their indices.
        return is_unique or distinct > max(_MOST_CODES, len(values) / 5)
    if is_named:
        return is_unique or distinct > 5 * _MOST_CODES
    # Long numbers that never repeat are a key, if the name hints so or they lead a nameless row.
    leads = is_first and not table.has_names and table.separator
    is_key = (is_hinted or leads) and np.median(values) >= 1e5
    # R calls its row numbers X.
    rises = name == "X" and (np.diff(values) > 0).all()
    counts_rows = rises or distinct == len(values) == np.ptp(values) + 1
    return distinct > _MOST_CODES and is_unique and bool(is_key or counts_rows)


def _spelling_doubts(name: str, content: pd.Categorical) -> Iterator[str]:
    """They stay apart, since case can matter: aa and Aa are two genotypes."""
    keys = {level: level.casefold().rstrip(".") for level in content.categories}
    counts = Counter(keys.values())
    if repeated := next((key for key, count in counts.items() if count > 1 and key), None):
        alike = [level for level, key in keys.items() if key == repeated]
        yield f"Column {name!r} has {quoted(alike)}, which count as different values."
