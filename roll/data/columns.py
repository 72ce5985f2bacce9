"""Which columns are features, of what kind, and their values."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

import numpy as np
import pandas as pd

from rolltune.roll.data.cells import Numbers, read_levels, read_numbers, read_text
from rolltune.roll.data.table import Table
from rolltune.roll.errors import InputError, quoted

Kind = Literal["numeric", "categorical"]

MAX_LEVELS = 100

_MOST_CODES = 20
_FORMATTED_NUMBER = re.compile(r"[-+($€£¥ ]*\d[\d.,' \xa0]*[ \xa0]?[-%$€£¥)]?")
_WITH_UNIT = re.compile(r"[-+]?[\d.,]+ ?\D+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}|\d\d?/\d\d?/\d\d")
_INDEX_NAME = "Unnamed: 0"


def infer_kinds(table: Table, names: Iterable[str]) -> tuple[dict[str, Kind], list[str]]:
    """The kind of each usable column, and notices about those left out or read with doubt."""
    kinds: dict[str, Kind] = {}
    left_out: dict[str, list[str]] = {}
    doubts: list[str] = []
    for name in names:
        numbers = _numbers(table, name)
        kind = _kind(table, name, numbers)
        if reason := _reason_to_leave_out(table, name, kind, numbers):
            left_out.setdefault(reason, []).append(name)
            continue
        kinds[name] = kind
        if kind == "categorical":
            doubts += _doubts(table, name, numbers)
    return kinds, [f"Left out {quoted(names)}: {why}." for why, names in left_out.items()] + doubts


def read_features(table: Table, kinds: Mapping[str, Kind]) -> pd.DataFrame:
    """The named columns as float64 and categories, whatever they look like in this table."""
    found = {name: column for name in kinds if (column := table.match(name)) is not None}
    if missing := [name for name in kinds if name not in found]:
        raise InputError(f"{table.name} lacks column(s) that the model uses: {quoted(missing)}.")
    return pd.DataFrame(
        {
            name: _finite_values(table, column, _numbers(table, column))
            if kinds[name] == "numeric"
            else pd.Categorical.from_codes(*read_levels(table.columns[column]))
            for name, column in found.items()
        }
    )


def _numbers(table: Table, name: str) -> Numbers:
    return read_numbers(table.columns[name], table.decimal_mark)


def _kind(table: Table, name: str, numbers: Numbers) -> Kind:
    if not numbers.words.any():
        return "numeric"
    # Measurements with stray words or units are refused later, rather than taken for categories.
    _, texts = read_text(table.columns[name])
    number_like = sum(bool(_FORMATTED_NUMBER.fullmatch(text)) for text in texts)
    parsed = numbers.values[~np.isnan(numbers.values)]
    many_numbers = max(number_like, len(np.unique(parsed))) > max(_MOST_CODES, 0.8 * len(texts))
    rare_words = numbers.words.sum() <= 0.01 * len(parsed)
    return "numeric" if many_numbers or rare_words else "categorical"


def _reason_to_leave_out(table: Table, name: str, kind: Kind, numbers: Numbers) -> str | None:
    if name == _INDEX_NAME:
        return "a first column with no name is taken for an exported row index"
    if kind == "numeric":
        values = _finite_values(table, name, numbers)
        constant = np.isnan(values).all() or (values == values[0]).all()
    else:
        _, texts = read_text(table.columns[name])
        distinct = len(texts)
        constant = distinct == 1
        if distinct > max(_MOST_CODES, len(table) / 2):
            return "text that differs in most rows, as identifiers and free text do"
        if sum(bool(_DATE.match(text)) for text in texts) > distinct / 2:
            return "dates are not used as features"
    return "empty, or the same in every row" if constant else None


def _doubts(table: Table, name: str, numbers: Numbers) -> Iterator[str]:
    _, texts = read_text(table.columns[name])
    if len(texts) > MAX_LEVELS:
        yield f"Column {name!r} has {len(texts):,} values. Only the {MAX_LEVELS} commonest count."
    with_units = sum(bool(_WITH_UNIT.fullmatch(text)) for text in texts) > _MOST_CODES
    if np.sum(~np.isnan(numbers.values)) > numbers.words.sum() or with_units:
        word = table.columns[name][numbers.words.argmax()].as_py()
        yield f"Column {name!r} is read as categories, not numbers, since it holds {word!r}."


def _finite_values(table: Table, name: str, numbers: Numbers) -> np.ndarray:
    faults = np.flatnonzero(numbers.words | np.isinf(numbers.values))
    if len(faults):
        cell = table.columns[name][faults[0]].as_py()
        raise InputError(
            f"{table.name}, row {faults[0] + 1:,}: column {name!r} holds numbers, but {cell!r} is "
            f"not a plain finite number ({len(faults):,} such cell(s)). Correct or empty them."
        )
    return numbers.values
