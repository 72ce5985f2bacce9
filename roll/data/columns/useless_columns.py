"""Columns that a model should not learn from: constants and identifiers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.schema import ColumnFormat
from rolltune.roll.data.tables.table import Table

# A column with at most this many distinct values may be a set of category codes.
MOST_CODES = 20

_INDEX_NAME = re.compile(
    r"unnamed: 0(\.\d+)?|index|level_0|row ?(names?|number)?|__index_level_\d+__"
)
_IDENTIFIER_NAME = re.compile(r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*)|.*[a-z](Id|ID)")
_IDENTIFIER_HINT = re.compile(
    r"(?i:(.*[\W_])?(number|no|nr|key|mrn|ssn)\.?|.*(?<![aouclpb])id)|.*[a-z](Number|No|Key)"
)

CONSTANT = "empty, or the same in every row"
_IDENTIFIER = "an identifier or a row index"
_SIDE_NOTES = "a few notes, in a column with no name"
_UNIQUE_CODES = "codes that differ in most rows, as identifiers do"
# A category needs rows to learn from. With more than this share alone in theirs, there are too few.
_MOST_ALONE = 0.6


def reason_to_leave_out(
    table: Table, found: ColumnFormat, content: Any, *, is_wanted: bool
) -> str | None:
    """Why the column should not be a feature, or None to keep it.

    `content` holds its categories or numbers. If the user asked for the column (`is_wanted`), it is
    left out only if it is constant.
    """
    if found.kind in ("categorical", "text"):
        if len(content.categories) == 1:
            return CONSTANT
        filled = np.sum(content != "")
        if found.name.startswith("Unnamed: ") and filled < len(content) / 20 and not is_wanted:
            return _SIDE_NOTES
        if is_wanted or found.kind == "text" or not mostly_differs(content):
            return None
        alone = np.sum(np.bincount(content.codes) == 1)
        return _UNIQUE_CODES if alone > _MOST_ALONE * filled else None
    if np.isnan(content).all() or (content == content[0]).all():
        return CONSTANT
    is_identifier = found.kind == "numeric" and _is_identifier(table, found.name, content)
    return _IDENTIFIER if is_identifier and not is_wanted else None


def mostly_differs(content: pd.Categorical) -> bool:
    return bool(len(content.categories) > max(MOST_CODES, np.sum(content != "") / 2))


def _is_identifier(table: Table, name: str, values: np.ndarray) -> bool:
    """Whether a column holds whole numbers that are named like an id, or just count the rows."""
    is_first, is_index = name == table.columns[0], _INDEX_NAME.fullmatch(name.lower())
    is_named, is_hinted = _IDENTIFIER_NAME.fullmatch(name), _IDENTIFIER_HINT.fullmatch(name)
    if not (is_index or is_named or is_hinted or is_first):
        return False
    if (values[:100] % 1 > 0).any() or ((values := values[~np.isnan(values)]) % 1).any():
        return False
    distinct = len(pd.unique(values))
    is_unique = distinct > 0.9 * len(values)
    if is_index:
        # Concatenated tables repeat their indices.
        return is_unique or distinct > max(MOST_CODES, len(values) / 5)
    if is_named:
        return is_unique or distinct > 5 * MOST_CODES
    # Large unique numbers are a key if the name hints so, or they come first in a headerless file.
    leads = is_first and not table.has_names and table.separator
    is_key = (is_hinted or leads) and np.median(values) >= 1e5
    # R names its column of row numbers X.
    rises = name == "X" and (np.diff(values) > 0).all()
    counts_rows = rises or distinct == len(values) == np.ptp(values) + 1
    return distinct > MOST_CODES and is_unique and bool(is_key or counts_rows)
