"""Numbers as people write them: either decimal mark, grouped digits, currencies and percentages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rolltune.roll.data.tables.cells import (
    characters,
    is_missing,
    is_text,
    normalised,
    read_text,
    with_nulls,
)
from rolltune.roll.data.tables.table import DecimalMark

_LONGEST = 400
_WORDS = {"true": 1.0, "false": 0.0} | {
    sign + word: float(sign + "inf")
    for sign in ("", "+", "-")
    for word in ("inf", "infinity", "\N{INFINITY}")
}
_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[¢-¥฿\u20a0-\u20c0]|Fr\.|kr\.?|zł|Kč|Rs\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|MXN|ZAR)"
)
_CURRENCY_AT_AN_END = re.compile(rf"^([-+(]? ?){_CURRENCY} ?| ?{_CURRENCY}(?=[-)]?$)")
_WITH_UNIT = re.compile(r"[-+]?[\d.,]*\d ?([^\W\d_]\D{0,11}|°[CF]?)")
# The commonest spelling, less that with three decimals, which may be ambiguous.
_PLAIN = re.compile(r"-?\d+(\.(?:\d\d?|\d{4,}))?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_ENOUGH_EVIDENCE, _ONE_ODD_CELL_IN = 9, 40
_FEWEST_WITH_A_UNIT = 12
_TIME_OF_DAY = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", re.ASCII)


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    in_threes = rf"[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+"
    as_in_india = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    grouped = f"{in_threes}|{as_in_india}"
    return re.compile(
        rf"[-+]?(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )


_GRAMMARS: dict[DecimalMark, re.Pattern[str]] = {".": _grammar(".", ","), ",": _grammar(",", ".")}


class Number(NamedTuple):
    """A parsed number. `shows` is the decimal mark that its spelling proves, if any.

    In 1,234 or 1.234 the mark may be a decimal mark or a thousands separator. Then `doubt` holds
    that character, and `value` reads it as a decimal mark.
    """

    value: float
    shows: DecimalMark | None = None
    doubt: str | None = None

    def given(self, decimal: DecimalMark) -> float:
        """The value if `decimal` is the decimal mark."""
        return self.value if self.doubt in (None, decimal) else round(self.value * 1000, 2)


class Values(NamedTuple):
    """A column's values: NaN where a cell is missing or unreadable. `strays` masks the latter."""

    values: np.ndarray
    strays: np.ndarray


@lru_cache(maxsize=4096)
def parse_number(text: str) -> Number | None:
    if len(text) > _LONGEST:
        return None
    if _PLAIN.fullmatch(text):
        return Number(float(text), "." if "." in text else None)
    if (value := _WORDS.get(text.lower())) is not None:
        return Number(value)
    if time := _TIME_OF_DAY.fullmatch(text):
        return Number(int(time[1]) + int(time[2]) / 60 + float(time[3] or 0) / 3600)
    given = text
    text = _CURRENCY_AT_AN_END.sub(r"\1", normalised(text).replace("\N{MINUS SIGN}", "-"), count=1)
    if text == "-" and len(given) > 1:
        return Number(0.0)  # As accountants write it: $ -
    text = text.replace("- ", "-", 1)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    text, scale = (text[:-1].rstrip(), 100) if text.endswith("%") else (text, 1)
    if either := _EITHER_WAY.fullmatch(text):
        return Number(float(text.replace(",", ".")) / scale, doubt=either[1])
    for mark, grammar in _GRAMMARS.items():
        if grammar.fullmatch(text):
            plain = re.sub(rf"[^-+eE\d{mark}]", "", text).replace(",", ".")
            return Number(float(plain) / scale, mark if "." in text or "," in text else None)
    return None


def numbers_in(texts: Iterable[str], unit: str = "") -> Iterator[Number]:
    return filter(None, (parse_number(text.removesuffix(unit)) for text in texts))


def mark_shown(numbers: Iterable[Number]) -> DecimalMark | None:
    """The decimal mark that these distinct numbers imply, if any."""
    shown, doubtful, whole = Counter[DecimalMark](), list[Number](), list[float]()
    for number in numbers:
        if number.shows:
            shown[number.shows] += 1
        elif number.doubt:
            doubtful.append(number)
        elif number.value:
            whole.append(abs(number.value))
        if shown.total() == _ENOUGH_EVIDENCE:
            break
    if shown.total() * _ONE_ODD_CELL_IN < len(doubtful) and _are_thousands(doubtful, whole):
        return "," if doubtful[0].doubt == "." else "."
    return max(shown, key=shown.__getitem__, default=None)


def _are_thousands(doubtful: list[Number], whole: list[float]) -> bool:
    """Whether the ambiguous numbers have thousands separators, judged by the whole numbers' size.

    Next to 740 and 950, 1.201 means 1201. Next to 1 and 2, it is a decimal.
    """
    if len(doubtful) < 10 or len(whole) < 3 or len({number.doubt for number in doubtful}) > 1:
        return False
    return max(whole) < 1000 and median(whole) > 8 * median(abs(n.value) for n in doubtful)


def are_times_of_day(sample: list[str]) -> bool:
    return sum(bool(_TIME_OF_DAY.fullmatch(text)) for text in sample) > len(sample) / 2


def common_unit(sample: list[str]) -> str:
    """The unit, such as kg, that follows nearly every number in the sample, or ""."""
    units = Counter(found[1] for found in map(_WITH_UNIT.fullmatch, sample) if found)
    unit, count = units.most_common(1)[0] if units else ("", 0)
    return unit if count >= max(_FEWEST_WITH_A_UNIT, 0.9 * len(sample)) else ""


def read_numbers(cells: pa.ChunkedArray, decimal: DecimalMark = ".", unit: str = "") -> Values:
    """Parse a column as numbers. An infinity counts as unreadable.

    `decimal` only decides the cells that are ambiguous, such as 1,234.
    """
    if not is_text(cells):
        values, strays = cells.to_numpy(), np.zeros(len(cells), bool)
    elif (values := _all_plain(cells, decimal)) is not None:
        strays = np.zeros(len(cells), bool)
    else:
        values, strays = _cell_by_cell(cells, decimal, unit)
    if np.count_nonzero(infinite := np.isinf(values)):
        return Values(np.where(infinite, np.nan, values), strays | infinite)
    return Values(values, strays)


def _all_plain(cells: pa.ChunkedArray, decimal: DecimalMark) -> np.ndarray | None:
    if decimal == ",":
        if any(ord(".") in characters(chunk) for chunk in cells.chunks):
            return None
        cells = pa.chunked_array([*map(_with_points, cells.chunks)], pa.string())
    with suppress(pa.ArrowInvalid):
        # Try a few cells first: Arrow is slow to fail on a whole column of words.
        with_nulls(cells[:64]).cast(pa.float64())
        return with_nulls(cells).cast(pa.float64()).to_numpy()
    return None


def _with_points(chunk: pa.StringArray) -> pa.StringArray:
    text, (valid, offsets, _) = characters(chunk), chunk.buffers()
    swapped = pa.py_buffer(text + (text == ord(",")).view(np.uint8) * np.uint8(ord(".") - ord(",")))
    return pa.Array.from_buffers(
        chunk.type, len(chunk), [valid, offsets, swapped], offset=chunk.offset
    )


def _cell_by_cell(cells: pa.ChunkedArray, decimal: DecimalMark, unit: str) -> Values:
    is_plain = pc.match_substring_regex(cells, rf"^-?\d+([{decimal}]\d+)?$")
    plain = pc.if_else(is_plain, cells, None)
    plain = pc.replace_substring(plain, ",", ".") if decimal == "," else plain
    values, strays = plain.cast(pa.float64()).to_numpy().copy(), np.zeros(len(cells), bool)
    others = np.isnan(values)
    codes, texts = read_text(cells.filter(others))
    numbers = (parse_number(text.removesuffix(unit)) for text in texts)
    found = np.array([number.given(decimal) if number else np.nan for number in numbers])
    values[others] = found[codes]
    strays[others] = (np.isnan(found) & ~np.array([*map(is_missing, texts)], bool))[codes]
    return Values(values, strays)
