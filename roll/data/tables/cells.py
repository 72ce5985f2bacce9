"""Cells as text: which are missing, and which spell the same value."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

ALWAYS_MISSING = frozenset(
    {"", "?", "n/a", "#n/a", "<na>", "nan", "nat", "null", "<null>", "(null)", "\\n"}
    | {"#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!"}
)
# In a text column these extra spellings may be real values: NA for Namibia, or "none".
MISSING_SPELLINGS = ALWAYS_MISSING | {"na", "n.a.", "none", "nil", "missing", "-", "--", "."}
MISSING_SPELLINGS |= {"\N{EN DASH}", "\N{EM DASH}"}

# A float holds every whole number below this.
LARGEST_EXACT = 2**53
# For this few cells, a call to Arrow takes longer than Python takes for them all.
FEW_CELLS = 16

_SAMPLED = 256
_CODE = re.compile(r"[A-Za-z]{2}|[A-Z]{3,5}")
_TYPED_PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")


def is_missing(text: str) -> bool:
    """Whether the text means a missing value in a column of numbers or dates."""
    return text.lower() in MISSING_SPELLINGS


def is_text(cells: pa.ChunkedArray) -> bool:
    return not pa.types.is_floating(cells.type)


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if is_text(cells):
        return cells
    if len(cells) <= FEW_CELLS:
        numbers = cells.to_pylist()
        if all(v is not None and v.is_integer() and abs(v) < LARGEST_EXACT for v in numbers):
            return pa.chunked_array([pa.array([str(int(v)) for v in numbers], pa.string())])
    # Arrow would write a long whole number with an exponent.
    is_whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), 2.0**63))
    digits = pc.if_else(is_whole, cells, None).cast(pa.int64()).cast(pa.string())
    others = pc.if_else(is_whole, None, cells).cast(pa.string())
    return pc.coalesce(digits, others, "")


def characters(chunk: pa.StringArray) -> np.ndarray:
    """The raw bytes of a string chunk, which NumPy searches far faster than Arrow searches cells.

    For a sliced chunk, they include the bytes of the cells outside the slice.
    """
    return np.frombuffer(chunk.buffers()[2] or b"", np.uint8)


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    # Skip the trim if no byte can be whitespace. As int8, non-ASCII bytes are below a space too.
    lowest = (characters(chunk).view(np.int8).min(initial=127) for chunk in cells.chunks)
    return pc.utf8_trim_whitespace(cells) if min(lowest, default=127) <= ord(" ") else cells


def with_nulls(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column with each empty cell as null. The text is not copied."""

    def marked(chunk: pa.StringArray) -> pa.StringArray:
        _, offsets, text = chunk.buffers()
        ends = np.frombuffer(offsets, np.int32, chunk.offset + len(chunk) + 1)
        valid = pa.py_buffer(np.packbits(ends[1:] > ends[:-1], bitorder="little"))
        return pa.Array.from_buffers(
            chunk.type, len(chunk), [valid, offsets, text], offset=chunk.offset
        )

    return pa.chunked_array([marked(chunk) for chunk in cells.chunks if len(chunk)], pa.string())


def sample_of(cells: pa.ChunkedArray) -> list[str]:
    """A sample of a text column's distinct, non-missing values, taken from all over the column."""
    if len(cells) <= _SAMPLED:
        texts = cells.to_pylist()
    else:
        starts = np.linspace(0, len(cells) - _SAMPLED // 8, 8, dtype=int)
        texts = [text for start in starts for text in cells.slice(start, _SAMPLED // 8).to_pylist()]
    found = [text for text in dict.fromkeys(texts) if not is_missing(text)]
    if not found and len(cells) > _SAMPLED:
        return [text for text in cells.unique()[:_SAMPLED].to_pylist() if not is_missing(text)]
    return found


def read_text(cells: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """Dictionary-encode a column: each row's code, and the distinct texts in first-seen order."""
    if len(cells) <= FEW_CELLS:
        return _numbered(as_text(cells).to_pylist())
    text = as_text(cells)
    # The chunks share one dictionary.
    chunks = text.dictionary_encode().chunks
    return np.concatenate([chunk.indices for chunk in chunks]), chunks[-1].dictionary.to_pylist()


def na_is_a_code(texts: list[str]) -> bool:
    """Whether the values are mostly short codes, as of countries, so NA is a code too."""
    others = [text for text in texts if not is_missing(text)]
    codes = sum(bool(_CODE.fullmatch(text)) and text.lower() != "no" for text in others)
    return codes > len(others) / 2


def read_levels(cells: pa.ChunkedArray, *, keeps_na: bool = True) -> tuple[np.ndarray, list[str]]:
    """Like `read_text`, but merges spellings that re-saving a file changes, such as 1 and 1.0.

    Missing values become "".
    """
    codes, texts = read_text(cells)
    spellings = ["" if text == "NA" and not keeps_na else _plain(text) for text in texts]
    positions, levels = _numbered(spellings)
    return positions[codes], levels


def _numbered(texts: list[str]) -> tuple[np.ndarray, list[str]]:
    positions = {text: position for position, text in enumerate(dict.fromkeys(texts))}
    return np.array([positions[text] for text in texts], int), list(positions)


def normalised(text: str) -> str:
    """The text with one spelling for lookalike accents, spaces, quotes and dashes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPED_PUNCTUATION)
    return " ".join(text.split())


def _plain(text: str) -> str:
    text = normalised(text)
    # "Nan" and "Nat" are names, and Nan is a province too.
    if text.lower() in ALWAYS_MISSING and text not in ("Nan", "Nat"):
        return ""
    if text.lower() in ("true", "false"):
        return text.lower()
    return text.removesuffix(".0") if text.removesuffix(".0").lstrip("-").isdecimal() else text
