"""The label column: which rows are positive, and which have no label."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from rolltune.roll.data.cells import MISSING_SPELLINGS, read_text
from rolltune.roll.data.table import Table
from rolltune.roll.errors import InputError

_USUAL_PAIRS = {
    frozenset(pair): pair[0]
    for pair in [("1", "0"), ("1", "-1"), ("yes", "no"), ("t", "f"), ("y", "n"), ("+", "-")]
}
# "none" is a common name for the negative class.
_NO_LABEL = frozenset(MISSING_SPELLINGS) - {"none"}
_VALUES_SHOWN = 6


@dataclass(frozen=True)
class Labels:
    """`rows` are the labelled rows of the table, and `positive` says which of those are."""

    rows: np.ndarray
    positive: np.ndarray
    positive_label: str
    classes: frozenset[str]


def read_labels(table: Table, column: str, positive: str | None) -> Labels:
    """`positive` defaults to 1, true or yes in such a pair, and else to the rarer label."""
    values = _LabelColumn(table, column)
    if _canonical(column) in values.counts and _header_looks_like_data(table, column):
        raise InputError(
            f"{table.name} seems to have no header: its first row holds numbers and the label "
            f"{column!r}. Add a first row that names the columns."
        )
    if len(values.counts) < 2:
        found = f"only one class, {values}" if values.counts else "no labels"
        if unlabelled := len(table) - values.counts.total():
            found += f", and {unlabelled:,} cell(s) that count as missing"
        raise InputError(
            f"label: column {column!r} of {table.name} has {found}. "
            "Training needs positives and negatives."
        )
    chosen = _default_positive(values) if positive is None else _canonical(positive)
    if chosen not in values.counts:
        raise InputError(f"positive: column {column!r} has no value {positive!r}. It has {values}.")
    return values.labels(chosen)


def read_test_labels(table: Table, column: str, training: Labels) -> Labels:
    labels = read_later_labels(table, column, training.positive_label, training.classes)
    if labels.positive.all() or not labels.positive.any():
        raise InputError(
            f"Testing needs positives ({training.positive_label!r}) and negatives, but column "
            f"{column!r} of {table.name} has {str(_LabelColumn(table, column)) or 'no labels'}."
        )
    return labels


def read_later_labels(table: Table, column: str, positive: str, classes: frozenset[str]) -> Labels:
    """Read another table's labels as those of training, with its `classes`, were read."""
    values = _LabelColumn(table, column, classes)
    if unknown := [values.spellings[key] for key in values.counts if key not in classes]:
        raise InputError(
            f"Column {column!r} of {table.name} has the label {unknown[0]!r}, "
            "which no training row has."
        )
    values.spellings.setdefault(_canonical(positive), positive)
    return values.labels(_canonical(positive))


def usual_positive(labels: Collection[str]) -> str | None:
    """The one that says 1, true or yes, if the two labels are such a pair."""
    spellings = {_canonical(label): label for label in labels}
    usual = _USUAL_PAIRS.get(frozenset(spellings))
    return usual and spellings[usual]


class _LabelColumn:
    def __init__(self, table: Table, name: str, known: Collection[str] = ()) -> None:
        self.name = name
        self._codes, texts = read_text(table.columns[name])
        self._keys = [_canonical(text) for text in texts]
        self.counts: Counter[str] = Counter()
        self.spellings: dict[str, str] = {}
        for key, text, count in zip(self._keys, texts, np.bincount(self._codes), strict=True):
            if key not in _NO_LABEL or key in known or (key == "-" and "+" in texts):
                self.counts[key] += int(count)
                self.spellings.setdefault(key, text)

    def labels(self, positive: str) -> Labels:
        labelled = np.array([key in self.counts for key in self._keys])[self._codes]
        is_positive = np.array([key == positive for key in self._keys])[self._codes]
        return Labels(
            rows=np.flatnonzero(labelled),
            positive=is_positive[labelled],
            positive_label=self.spellings[positive],
            classes=frozenset(self.counts),
        )

    def __str__(self) -> str:
        common = self.counts.most_common(_VALUES_SHOWN)
        listed = ", ".join(f"{self.spellings[key]!r} ({count:,})" for key, count in common)
        return listed + (" and others" if len(self.counts) > _VALUES_SHOWN else "")


def _header_looks_like_data(table: Table, label: str) -> bool:
    names = list(table.columns)
    if names == [str(position) for position in range(len(names))]:
        return False  # pandas writes such a header for an array.
    return any(re.fullmatch(r"[-+]?[\d.]+", name) for name in names if name != label)


def _canonical(text: str) -> str:
    """One spelling for "Yes" and "yes", and for "1", "+1", "1.0" and "true"."""
    text = text.strip().casefold()
    text = {"true": "1", "false": "0"}.get(text, text)
    try:
        number = float(text)
    except ValueError:
        return text
    return str(int(number)) if number.is_integer() else repr(number)


def _default_positive(values: _LabelColumn) -> str:
    if len(values.counts) > 2:
        raise InputError(
            f"label: column {values.name!r} has {len(values.counts):,} values: {values}. "
            "Name the positive one with --positive (`positive` in a spec); "
            "the others then count as negative."
        )
    if usual := usual_positive(values.counts):
        return usual
    (_, most), (rarer, fewest) = values.counts.most_common()
    if most == fewest:
        raise InputError(
            f"label: neither class of column {values.name!r} is the rarer: {values}. "
            "Name the positive one with --positive (`positive` in a spec)."
        )
    return rarer
