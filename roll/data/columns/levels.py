"""Finds training's categories again in a later table, where they may be spelt another way.

On its way through pandas, a spreadsheet or JSON, the code 0742 becomes 742, 1.50 becomes 1.5, and a
date gains a time of day.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property

import numpy as np

from rolltune.roll.data.columns.dates import parse_date
from rolltune.roll.data.columns.durations import parse_duration
from rolltune.roll.data.columns.features import Categories
from rolltune.roll.data.columns.numbers import parse_number
from rolltune.roll.data.columns.strays import Doubt
from rolltune.roll.data.tables.cells import LARGEST_EXACT
from rolltune.roll.errors import quoted

_WHOLE = re.compile(r"[-+]?[0-9]{1,400}")
_FIGURE = re.compile(r"[0-9]|^(true|false)$")
# `pandas.read_csv` makes gaps of these.
_LOST_BY_PANDAS = "NA", "None"


class KnownLevels(frozenset[str]):
    """A column's levels in training."""

    @cached_property
    def by_value(self) -> dict[Hashable, list[str]]:
        """The levels that may stand for each number, date or duration."""
        found = defaultdict(list)
        for level in self:
            for value in _values(level):
                found[value].append(level)
        return dict(found)


def respelt(
    name: str, column: Categories, known: KnownLevels, *, was_numbers: bool
) -> tuple[Categories, list[str]]:
    """The column with each level as `known` spells it, and any notices.

    If the column `was_numbers`, its spellings prove nothing: 1 may have been the code 01.
    """
    levels = column.levels
    spellings = {level: level for level in levels}
    notices: list[str] = []
    suspects = {v: _values(v) for v in levels if was_numbers or v not in known}
    by_value = known.by_value if any(suspects.values()) else {}
    for level, values in suspects.items():
        matches = next((by_value[value] for value in values if value in by_value), [])
        if len(matches) == 1:
            spellings[level] = matches[0]
        elif matches:
            choices = quoted(sorted(matches))
            notices.append(_doubt(name, level, f"may be any of training's {choices}"))
        elif was_numbers and level and abs(float(level)) >= LARGEST_EXACT:
            notices.append(_doubt(name, level, "is too long for a float to keep its digits"))
        elif level in _LOST_BY_PANDAS and "" in known:
            spellings[level] = ""
    lost = [word for word in _LOST_BY_PANDAS if word in known and word not in spellings]
    if lost and "" in spellings and "" not in known:
        notices.append(
            f"Column {name!r} has gaps, and in training it had none, but had {quoted(lost)}. "
            "pandas reads that as a gap, unless given keep_default_na=False."
        )
    merged = {level: code for code, level in enumerate(dict.fromkeys(spellings.values()))}
    codes = np.array([merged[level] for level in spellings.values()])
    return Categories(codes[column.codes], list(merged)), notices[:1]


def _doubt(name: str, level: str, cause: str) -> Doubt:
    return Doubt(
        f"In column {name!r}, {level[:40]} {cause}. Give the column as text, as in training."
    )


def _values(level: str) -> list[Hashable]:
    """What a level may stand for, the most exact first. Nothing, if it is a word."""
    if _WHOLE.fullmatch(level):
        return [int(level)]
    if not _FIGURE.search(level):
        return []
    if (seconds := parse_duration(level)) is not None:
        return [round(seconds, 6)]
    if moment := parse_date(level):
        return [("date", round(time, 3)) for time in dict.fromkeys(moment) if not np.isnan(time)]
    if (number := parse_number(level)) is None:
        return []
    readings = dict.fromkeys([number.given("."), number.given(",")])
    fractions = (value for value in readings if abs(value) < LARGEST_EXACT and value % 1)
    return [*readings, *(("float32", np.float32(value)) for value in fractions)]
