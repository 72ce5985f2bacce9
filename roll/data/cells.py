"""What the text in a cell stands for: a number, a missing value, or a word."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING_SPELLINGS = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-", ".")

_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|(?i:inf|infinity))$"


@dataclass(frozen=True)
class Numbers:
    """`values` is NaN where a cell is missing or holds a word; `words` marks the latter."""

    values: np.ndarray
    words: np.ndarray


def read_numbers(cells: pa.ChunkedArray, decimal_mark: str) -> Numbers:
    """Read a column as numbers. A decimal point always counts; a comma where it is no doubt one."""
    no_words = np.zeros(len(cells), dtype=bool)
    if pa.types.is_floating(cells.type):
        return Numbers(cells.to_numpy(), no_words)
    try:
        return Numbers(cells.cast(pa.float64()).to_numpy(), no_words)
    except pa.ArrowInvalid:
        pass
    if decimal_mark == "," or _has_decimal_commas(cells):
        cells = pc.replace_substring(cells, ",", ".")
    is_number = pc.match_substring_regex(cells, _NUMBER)
    is_missing = pc.is_in(pc.utf8_lower(cells), pa.array(MISSING_SPELLINGS))
    values = pc.if_else(is_number, cells, None).cast(pa.float64()).to_numpy()
    return Numbers(values, ~pc.or_(is_number, is_missing).to_numpy())


def _has_decimal_commas(cells: pa.ChunkedArray) -> bool:
    """Whether some comma cannot be a thousands separator, and no cell uses a decimal point."""
    sure_comma = r"^[+-]?(\d+,(\d{1,2}|\d{4,})|0,\d+)$"
    return _any_match(cells, sure_comma) and not _any_match(cells, r"\d\.\d")


def _any_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def read_text(cells: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """The distinct texts in order of first appearance, and each row's position among them."""
    text = cells.cast(pa.string()).fill_null("")
    distinct = text.unique()
    return pc.index_in(text, distinct).to_numpy(), distinct.to_pylist()
