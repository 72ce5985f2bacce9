"""Lengths of time, in seconds, as ISO 8601, Python, pandas and NumPy write them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.columns.numbers import Values
from rolltune.roll.data.tables.cells import as_text, is_missing, read_text, with_nulls

_LONGEST = 64
_SECONDS: dict[str, float] = {
    "week": 604_800,
    "day": 86_400,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}
_SECONDS |= {"millisecond": 1e-3, "microsecond": 1e-6, "nanosecond": 1e-9}
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9][0-9]?)?"
_CLOCK = r"(?P<hour>[0-9]+):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
_ISO = re.compile(
    rf"(?P<minus>-)?P(?:(?P<day>{_NUMBER})D)?T(?=.)(?:(?P<hour>{_NUMBER})H)?"
    rf"(?:(?P<minute>{_NUMBER})M)?(?:(?P<second>{_NUMBER})S)?"
)
_DAYS_AND_CLOCK = re.compile(rf"(?P<day>{_NUMBER}) days?,? \+?{_CLOCK}")
# These may also be a time of day, a code, or a number with its unit.
_DOUBTFUL_SPELLINGS = [
    re.compile(rf"(?P<minus>-)?{_CLOCK}"),
    re.compile(rf"(?P<minus>-)?P(?P<day>{_NUMBER})D"),
    *(re.compile(rf"(?P<{unit}>{_NUMBER}) {unit}s?") for unit in _SECONDS),
]


def is_duration(text: str) -> bool:
    """Whether the text can only be a duration."""
    return len(text) <= _LONGEST and bool(_ISO.fullmatch(text) or _DAYS_AND_CLOCK.fullmatch(text))


def parse_duration(text: str) -> float | None:
    spellings = (_ISO, _DAYS_AND_CLOCK, *_DOUBTFUL_SPELLINGS) if len(text) <= _LONGEST else ()
    if (found := next(filter(None, (s.fullmatch(text) for s in spellings)), None)) is None:
        return None
    parts = {unit: part for unit, part in found.groupdict().items() if part}
    sign = -1 if parts.pop("minus", None) else 1
    return sign * sum(float(part) * _SECONDS[unit] for unit, part in parts.items())


def read_durations(cells: pa.ChunkedArray) -> Values:
    """Parse a column as durations. A bare number is unreadable, since it has no unit."""
    cells = as_text(cells)
    given = with_nulls(cells)
    if pc.all(pc.match_substring_regex(given, f"^PT{_NUMBER}S$")).as_py():
        seconds = pc.utf8_slice_codeunits(given, 2, -1).cast(pa.float64())
        return Values(seconds.to_numpy(), np.zeros(len(cells), bool))
    codes, texts = read_text(cells)
    found = np.array([*map(parse_duration, texts)], float)
    strays = np.isnan(found) & ~np.array([*map(is_missing, texts)], bool)
    return Values(found[codes], strays[codes])
