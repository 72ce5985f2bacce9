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

from rolltune.roll.data.columns.dates import Zone, parse_date, read_dates, zones_shown
from rolltune.roll.data.columns.durations import is_duration, parse_duration
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.notation import Notation
from rolltune.roll.data.columns.numbers import (
    Values,
    are_times_of_day,
    common_unit,
    numbers_in,
    read_numbers,
)
from rolltune.roll.data.columns.schema import (
    ColumnFormat,
    Kind,
    Schema,
    as_features,
    has_percent,
    read_sparse,
    typical_size,
)
from rolltune.roll.data.columns.strays import Strays, cell_shown, stray_words
from rolltune.roll.data.columns.texts import words_per_text
from rolltune.roll.data.columns.useless_columns import (
    CONSTANT,
    MOST_CODES,
    mostly_differs,
    reason_to_leave_out,
)
from rolltune.roll.data.tables.cells import is_text, na_is_a_code, read_text
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError, quoted

_WORTH_THREADS = 20_000
_WORDS_IN_A_PHRASE, _WORDS_IN_A_SENTENCE, _MOST_STOCK_SENTENCES = 1.5, 5, 100
# Schemes of numeric codes often have some with letters: V57 in ICD-9, or 0001F in CPT.
_CODE = re.compile(r"[A-Z]{1,3}\d+(\.\d+)?[A-Z]?|\d{4,}[A-Z]{1,2}")
# A sparse table within both limits is made dense, so it gives the same results as its CSV.
_MOST_DENSE_COLUMNS, _MOST_DENSE_CELLS = 400, 50_000_000


@dataclass(frozen=True)
class Understanding:
    """What was inferred from a training table. `left_out` maps each dropped column to why."""

    schema: Schema
    features: Features
    left_out: dict[str, str]
    notices: list[str]


def understand(table: Table, names: Iterable[str], kinds: Mapping[str, Kind]) -> Understanding:
    """Infer the kind and format of each column in `names`, and read those that are features.

    `kinds` holds the kinds that the user chose. Those columns are kept unless they are constant.
    """
    names, judge = list(names), _Judge(table)
    thin = _kept_sparse(table, [n for n in names if n not in table.dense and n not in kinds])
    left_out = {name: CONSTANT for name, is_used in thin.items() if not is_used}
    formats, columns, strays, doubts = [], {}, Strays(), list[str]()

    def examine(name: str) -> tuple[ColumnFormat, Values | None, Any, str | None]:
        found, values = judge.read(name, kinds.get(name))
        content = found.categories(table, name) if values is None else values.values
        if values is None and name not in kinds:
            found.optional = mostly_differs(content)
            found.kind = "text" if _is_prose(content) else "categorical"
        reason = reason_to_leave_out(table, found, content, is_wanted=name in kinds)
        return found, values, content, reason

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
            if found.kind == "categorical":
                doubts += filter(None, [judge.doubts.get(name), *_spelling_doubts(name, content)])
        else:
            columns[name] = found.for_frame(content)
            if values.strays.any():
                found.stray_words = stray_words(table, name, values.strays)
                strays.add(table, name, found.noun, values.strays)

    schema = Schema(columns=formats, sparse=[name for name, is_used in thin.items() if is_used])
    features = as_features(formats, columns, read_sparse(table, schema.sparse, strays), len(table))
    notices = [
        f"Left out {quoted(name for name, why in left_out.items() if why == reason)}: {reason}."
        for reason in dict.fromkeys(left_out.values())
    ]
    return Understanding(schema, features, left_out, notices + strays.notices() + doubts)


def holds_dates(table: Table, name: str) -> bool:
    """Whether `read_figures` gives the column as dates, in seconds since 1970."""
    return _Judge(table).holds_dates(name)


def read_figures(table: Table, name: str) -> np.ndarray:
    """The numbers or dates of a column that is not a feature. NaN where a cell holds neither."""
    judge = _Judge(table)
    _, values = judge.read(name, "datetime" if judge.holds_dates(name) else "numeric")
    assert values is not None
    return values.values


def read_as_numbers(table: Table, name: str) -> Values:
    _, values = _Judge(table).read(name, "numeric")
    assert values is not None
    return values


class _Judge:
    """Infers each column's kind and format. `doubts` collects a notice for each close call."""

    def __init__(self, table: Table) -> None:
        self.doubts: dict[str, str] = {}
        self._table, self._notation = table, Notation(table)

    def read(self, name: str, kind: Kind | None) -> tuple[ColumnFormat, Values | None]:
        """The column's format, and its values unless they are categories or text."""
        if kind == "text":
            return ColumnFormat(name=name, kind=kind), None
        if kind is None and name in self._table.nominal:
            kind = "categorical"
        if kind == "datetime" or (kind is None and self.holds_dates(name)):
            order, zone = self._notation.date_order(name), _zone(self._notation.sample(name))
            found = ColumnFormat(name=name, kind="datetime", date_order=order, zone=zone)
            values = found.read(self._table, name)
            if kind and values.strays.any() and np.isnan(values.values).all():
                raise InputError(f"kinds: Column {name!r} of {self._table.name} holds no date.")
            return found, values
        if kind != "categorical" and _are_durations(self._notation.sample(name)):
            found = ColumnFormat(name=name, kind="numeric", measure="duration")
            return found, found.read(self._table, name)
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
        # Digits such as 20240131, with or without a time, are dates if nearly all parse as dates.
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
        found = ColumnFormat(
            name=name,
            kind="numeric",
            decimal=decimal,
            unit=unit,
            percent=has_percent(sample),
            typical=typical_size(values.values),
            measure="time of day" if are_times_of_day(sample[:32]) else "number",
        )
        return found, values

    def _are_measurements(self, name: str, found: Values) -> bool:
        """Whether a column is numeric with stray words, and not categorical with numeric levels."""
        cells = self._table.cells(name)
        if not found.strays.any() or not is_text(cells):
            return True
        numbers, strays = found.values[~np.isnan(found.values)], int(found.strays.sum())
        _, words = read_text(cells.filter(found.strays))
        if len(list(numbers_in(words))) == len(words):
            return True  # They are all infinities.
        distinct = len(np.unique(numbers))
        codes = sum(bool(_CODE.fullmatch(word)) for word in words)
        # Codes recur, and one odd cell may be a slip.
        are_codes = strays > 1 and codes >= len(words) / 2 and distinct + codes <= len(numbers) / 2
        is_rare = strays <= max(0.01 * len(numbers), len(numbers) >= MOST_CODES)
        if not are_codes and (is_rare or distinct > max(MOST_CODES, 4 * len(words))):
            return True
        if len(numbers) > strays:
            row = int(found.strays.argmax())
            self.doubts[name] = (
                f"{self._table.place(row)}: column {name!r} holds "
                f"{cell_shown(self._table, name, row)!r}, so it is read as categories, not numbers."
            )
        return False


def _is_prose(content: pd.Categorical) -> bool:
    """Whether values are phrases that seldom recur, or whole sentences of which there are many."""
    if mostly_differs(content):
        return words_per_text(content.categories) >= _WORDS_IN_A_PHRASE
    is_varied = len(content.categories) > _MOST_STOCK_SENTENCES
    return is_varied and words_per_text(content.categories) >= _WORDS_IN_A_SENTENCE


def _zone(sample: list[str]) -> Zone | None:
    zones = zones_shown(sample)
    if zones == {"utc", "offset"}:
        return "offset"
    return zones.pop() if len(zones) == 1 else None


def _are_durations(sample: list[str]) -> bool:
    # Python writes 1:30:00 with no days, so a few sure ones are enough.
    if not sample or _is_plain_number(sample[0]) or not any(map(is_duration, sample)):
        return False
    return sum(parse_duration(text) is not None for text in sample) > len(sample) / 2


def _is_plain_number(text: str) -> bool:
    return text.lstrip("-").replace(",", ".").replace(".", "", 1).isdecimal()


def _kept_sparse(table: Table, names: list[str]) -> dict[str, bool]:
    """The sparse columns that stay sparse, each mapped to whether it has any nonzero value."""
    if table.matrix is None or (
        len(names) <= _MOST_DENSE_COLUMNS and len(names) * len(table) <= _MOST_DENSE_CELLS
    ):
        return {}
    is_used = abs(table.matrix).sum(axis=0) != 0
    return {name: bool(is_used[table.sparse_positions[name]]) for name in names}


def _spelling_doubts(name: str, content: pd.Categorical) -> Iterator[str]:
    """A notice if two categories differ only in case or final full stops.

    They are not merged, since case can matter: aa and Aa are two genotypes.
    """
    keys = {level: level.casefold().rstrip(".") for level in content.categories}
    counts = Counter(keys.values())
    if repeated := next((key for key, count in counts.items() if count > 1 and key), None):
        alike = [level for level, key in keys.items() if key == repeated]
        yield f"Column {name!r} has {quoted(alike)}, which count as different values."
