"""Dates in the common spellings, with or without a time of day, as seconds since 1970 in UTC."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from rolltune.roll.data.columns.numbers import Values
from rolltune.roll.data.tables.cells import as_text, is_missing, normalised, read_text, with_nulls
from rolltune.roll.data.tables.table import DateOrder

Zone = Literal["none", "utc", "offset"]

_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_MONTHS = {name[:n]: i + 1 for i, name in enumerate(_MONTH_NAMES) for n in (3, 4, len(name))}
_LONGEST, _DAY, _EPOCH = 64, 86_400, date(1970, 1, 1)
# Two-digit years are read as 1950 to 2049.
_LAST_SHORT_YEAR = 49

_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_COMPACT_TIME = re.compile(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)z?$")
_TIME = re.compile(
    r"(?:t|,? (?:at )?|(?<=[a-z]\d{4}):)(?P<hour>\d\d?)"
    r"(?::|\.(?=\d\d\.\d\d(?!\d)))(?P<minute>[0-5]\d)"
    r"(?:[:.](?P<second>[0-5]\d(?:[.,]\d+)?))? ?(?P<half>[ap]\.?m\.?)? ?"
    r"(?:(?P<utc>z|utc|gmt)|[a-z]{2,3}t)?"
    r"(?:(?P<sign>[-+])(?P<ahead>\d\d):?(?P<more>\d\d)?)?$"
)
_D, _Y, _NAME = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<y>\d{4}|\d\d)", r"(?P<m>[a-z]{3,9})\.?"
_SURE_SPELLINGS = [
    re.compile(spelling, re.ASCII)
    for spelling in (
        rf"(?P<y>\d{{4}})([-/.])(?P<m>\d\d?|[a-z]{{3}})\2{_D}",
        r"(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)",
        r"(?P<y>(?:19|20)\d\d)-(?P<m>\d\d)",
        rf"{_D}\.?[-/ ]?{_NAME},?[-/ ]?{_Y}",
        rf"{_NAME}[-/ ]{_D}(?:, ?|[-/ ]){_Y}",
        rf"{_NAME}[- ](?P<y>\d{{4}})",
    )
]

_YEAR_LAST = re.compile(r"(\d\d?)([-/.]|\. )(\d\d?)\2(\d{4}|\d\d)", re.ASCII)
_SHORT_YEAR = re.compile(r"(\d\d)[-/.]\d\d?[-/.](\d\d)(?!\d)")
# A version number such as 1.2.10, which is not a date.
_VERSION = re.compile(r"\d\.\d+\.\d\d|\d+\.\d\.\d\d")


class Moment(NamedTuple):
    """A date's seconds since 1970 under each date order. NaN where that order gives no date."""

    dmy: float
    mdy: float
    ymd: float

    @property
    def shows(self) -> DateOrder | None:
        """The date order that this date implies, or None if both dmy and mdy are valid."""
        if np.isnan(self.dmy):
            return "ymd" if np.isnan(self.mdy) else "mdy"
        return "dmy" if np.isnan(self.mdy) else None


@lru_cache(maxsize=4096)
def parse_date(text: str) -> Moment | None:
    if len(text) > _LONGEST:
        return None
    text, seconds = _WEEKDAY.sub("", normalised(text).lower()), 0.0
    text = _COMPACT_TIME.sub(r"\1 \2:\3:\4", text)
    if time := _TIME.search(text):
        text, seconds = text[: time.start()], _seconds(time)
    days = [np.nan] * 3
    if (parts := _YEAR_LAST.fullmatch(text)) and not _VERSION.fullmatch(text):
        first, _, second, last = parts.groups()
        days = [_midnight(last, second, first), _midnight(last, first, second)]
        days.append(_midnight(first, second, last) if len(first) == len(last) else np.nan)
    elif parts := next(filter(None, (s.fullmatch(text) for s in _SURE_SPELLINGS)), None):
        days = [_midnight(parts["y"], parts["m"], parts.groupdict().get("d", "1"))] * 3
    moment = Moment(*(day + seconds for day in days))
    return None if all(map(math.isnan, moment)) else moment


def has_short_years(texts: list[str]) -> bool:
    return any(_SHORT_YEAR.match(text) for text in texts)


def order_shown(texts: Iterable[str]) -> DateOrder | None:
    """The date order that these texts imply, or None if they fit both dmy and mdy."""
    texts = list(texts)
    # In 24/01/31 either end may be the year. The year is the end with far fewer distinct values.
    short = [found.groups() for found in map(_SHORT_YEAR.match, texts) if found]
    firsts, lasts = ({ends[end] for ends in short} for end in (0, 1))
    if len(lasts) > max(3 * len(firsts), 9) and max(lasts) <= "31":
        return "ymd"
    shown = Counter(m.shows for m in map(parse_date, texts) if m and m.shows)
    return (
        "ymd" if shown["ymd"] > len(texts) / 4 else max(shown, key=shown.__getitem__, default=None)
    )


def zones_shown(texts: Iterable[str]) -> set[Zone]:
    """How these dates give their time zones: not at all, as UTC, or by another offset."""
    return {_zone(normalised(text).lower()) for text in texts if parse_date(text)}


def read_dates(cells: pa.ChunkedArray, order: DateOrder) -> Values:
    cells = as_text(cells)
    given = with_nulls(cells)
    for timestamp in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            given[:64].cast(timestamp)
            microseconds = given.cast(timestamp).cast(pa.int64())
            seconds = microseconds.cast(pa.float64(), safe=False).to_numpy() / 1e6
            return Values(seconds, np.zeros(len(cells), bool))
    codes, texts = read_text(cells)
    found = np.array([getattr(parse_date(text), order, np.nan) for text in texts])
    strays = np.isnan(found) & ~np.array([*map(is_missing, texts)], bool)
    return Values(found[codes], strays[codes])


def _zone(text: str) -> Zone:
    time = _TIME.search(text)
    if time is None or not (time["utc"] or time["sign"]):
        return "none"
    return "offset" if int(time["ahead"] or 0) or int(time["more"] or 0) else "utc"


def _midnight(year: str, month: str, day: str) -> float:
    century = 0 if len(year) == 4 else 2000 if int(year) <= _LAST_SHORT_YEAR else 1900
    try:
        found = date(century + int(year), _MONTHS.get(month) or int(month), int(day))
    except ValueError:
        return np.nan
    return (found - _EPOCH).days * _DAY


def _seconds(time: re.Match[str]) -> float:
    hour = int(time["hour"])
    if hour > (12 if time["half"] else 24):
        return np.nan
    if time["half"]:
        hour = hour % 12 + 12 * time["half"].startswith("p")
    ahead = int(time["ahead"] or 0) * 60 + int(time["more"] or 0)
    minutes = hour * 60 + int(time["minute"]) - (-ahead if time["sign"] == "-" else ahead)
    return minutes * 60 + float((time["second"] or "0").replace(",", "."))
