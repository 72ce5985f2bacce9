"""What the text in a cell stands for: a number, a missing value, or a word."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING_SPELLINGS = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-", ".")

_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
# Unlike in 1,234 or 1.234, the mark here cannot be a thousands separator.
_SURE_DECIMAL = r"^[+-]?(\d+[{0}](\d\d?|\d{{4,}})|(0|\d{{4,}})[{0}]\d+)$"
_ROWS_SAMPLED = 1000


@dataclass(frozen=True)
class Numbers:
    """`values` is NaN where a cell is missing or holds a word; `words` marks the latter."""

    values: np.ndarray
    words: np.ndarray


def read_numbers(cells: pa.ChunkedArray, decimal_mark: str) -> Numbers:
    """Read a column by the table's decimal mark, unless it surely has the other. True is 1."""
    no_words = np.zeros(len(cells), dtype=bool)
    if pa.types.is_floating(cells.type):
        return Numbers(cells.to_numpy(), no_words)
    if decimal_mark == ".":
        with suppress(pa.ArrowInvalid):
            return Numbers(cells.cast(pa.float64()).to_numpy(), no_words)
    text = pc.replace_substring(pc.utf8_lower(cells), "\N{MINUS SIGN}", "-")
    is_missing = pc.is_in(text, pa.array(MISSING_SPELLINGS))
    if (_sure_mark([text]) or decimal_mark) == ",":
        # A point is then a thousands separator, and must not be read as anything else.
        text = pc.replace_substring(pc.replace_substring(text, ".", "'"), ",", ".")
    for word, digit in (("true", "1"), ("false", "0")):
        text = pc.if_else(pc.equal(text, word), digit, text)
    is_number = pc.match_substring_regex(text, _NUMBER)
    values = pc.if_else(is_number, text, None).cast(pa.float64()).to_numpy()
    return Numbers(values, ~pc.or_(is_number, is_missing).to_numpy())


def guess_decimal_mark(columns: Iterable[pa.ChunkedArray]) -> str:
    """The mark of a table from a region where either may be in use."""
    samples = [column[:_ROWS_SAMPLED] for column in columns]
    return _sure_mark(samples) or ("," if _any_match(samples, r"^[+-]?\d+,\d+$") else ".")


def _sure_mark(columns: list[pa.ChunkedArray]) -> str | None:
    return next((mark for mark in ".," if _any_match(columns, _SURE_DECIMAL.format(mark))), None)


def _any_match(columns: list[pa.ChunkedArray], pattern: str) -> bool:
    return any(pc.any(pc.match_substring_regex(column, pattern)).as_py() for column in columns)


def read_text(cells: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """Each row's position among the distinct texts, and those in order of first appearance."""
    text = cells.cast(pa.string()).fill_null("")
    distinct = text.unique()
    return pc.index_in(text, distinct).to_numpy(), distinct.to_pylist()


def read_levels(cells: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """As `read_text`, but blind to what saving a file again does: 1 to 1.0, and TRUE to True."""
    codes, texts = read_text(cells)
    spellings = [_plain(text) for text in texts]
    levels = {level: position for position, level in enumerate(dict.fromkeys(spellings))}
    return np.array([levels[spelling] for spelling in spellings])[codes], list(levels)


def _plain(text: str) -> str:
    if text.lower() in ("true", "false"):
        return text.lower()
    return text.removesuffix(".0") if text.removesuffix(".0").isdecimal() else text
