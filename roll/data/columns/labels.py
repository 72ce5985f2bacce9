"""The label column: which rows are positive, and which have no label."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from rolltune.roll.data.columns.numbers import parse_number
from rolltune.roll.data.tables.cells import MISSING_SPELLINGS, normalised, read_text
from rolltune.roll.data.tables.table import Table, loose_name
from rolltune.roll.errors import InputError

_USUAL_PAIRS = {
    frozenset(pair): pair[0]
    for pair in [("1", "0"), ("1", "-1"), ("yes", "no"), ("t", "f"), ("y", "n"), ("+", "-")]
}
# "none" is a common name for the negative class.
_NO_LABEL = frozenset(MISSING_SPELLINGS) - {"none", "nil"}
_LABEL_NAME = re.compile(r"label|class|target|y|outcome|response|diagnosis|anomaly|(is ?)?fraud")
_VALUES_SHOWN = 6


@dataclass(frozen=True)
class Labels:
    """A table's labels. `rows` indexes the labelled rows, and `positive` is a mask over those."""

    rows: np.ndarray
    positive: np.ndarray
    positive_label: str
    classes: frozenset[str]


def read_labels(table: Table, column: str, positive: str | None) -> Labels:
    """Read the label column of a training table.

    `positive` names the positive label, or several with commas between them. It defaults to 1, true
    or yes if the two labels are such a pair, and otherwise to the rarer label.
    """
    values = _LabelColumn(table, column, [_canonical(positive)] if positive else [])
    if len(values.counts) < 2:
        found = f"only one class, {values}" if values.counts else "no labels"
        if unlabelled := len(table) - values.counts.total():
            found += f", and {unlabelled:,} cell(s) that count as missing"
        raise InputError(
            f"label: column {column!r} of {table.name} has {found}. "
            "Training needs positives and negatives."
        )
    chosen = _listed(_default_positive(values) if positive is None else positive, values.counts)
    if unknown := [text for key, text in chosen.items() if key not in values.counts]:
        raise InputError(
            f"positive: column {column!r} has no value {unknown[0]!r}. It has {values}."
        )
    if len(chosen) == len(values.counts):
        raise InputError(f"positive: That is every label of column {column!r}. None is negative.")
    return values.labels(chosen)


def guess_label(table: Table) -> tuple[str, str]:
    """The likeliest label column, and why."""
    if table.label is not None:
        return table.label, "the format's own label"
    if named := [name for name in table.dense if _LABEL_NAME.fullmatch(loose_name(name))]:
        # A column named y may be a coordinate, so any other label-like name is preferred.
        return max(reversed(named), key=lambda name: len(name) > 1), "it is named like one"
    return table.columns[-1], "it is the last column"


def labelled_rows(table: Table, column: str) -> np.ndarray:
    return _LabelColumn(table, column).labels([]).rows


def read_test_labels(table: Table, column: str, training: Labels) -> Labels:
    labels = read_later_labels(table, column, training.positive_label, training.classes)
    if labels.positive.all() or not labels.positive.any():
        raise InputError(
            f"Testing needs positives ({training.positive_label!r}) and negatives, but column "
            f"{column!r} of {table.name} has {str(_LabelColumn(table, column)) or 'no labels'}."
        )
    return labels


def read_later_labels(table: Table, column: str, positive: str, classes: frozenset[str]) -> Labels:
    """Read another table's labels, with the `positive` label and the `classes` of training."""
    values = _LabelColumn(table, column, classes)
    if unknown := [values.spellings[key] for key in values.counts if key not in classes]:
        raise InputError(
            f"Column {column!r} of {table.name} has the label {unknown[0]!r}, "
            "which no training row has."
        )
    chosen = _listed(positive, classes)
    values.spellings = chosen | values.spellings
    return values.labels(chosen)


def usual_positive(labels: Collection[str]) -> str | None:
    """The positive label of a conventional pair such as 1/0, true/false or yes/no, or None."""
    spellings = {_canonical(label): label for label in labels}
    usual = _USUAL_PAIRS.get(frozenset(spellings))
    return usual and spellings[usual]


class _LabelColumn:
    def __init__(self, table: Table, name: str, known: Collection[str] = ()) -> None:
        self.name = name
        self._codes, texts = read_text(table.cells(name))
        self._keys = [_canonical(text) for text in texts]
        self.counts: Counter[str] = Counter()
        self.spellings: dict[str, str] = {}
        for key, text, count in zip(self._keys, texts, np.bincount(self._codes), strict=True):
            if key not in _NO_LABEL or key in known or (key == "-" and "+" in texts):
                self.counts[key] += int(count)
                # `positive` is split at commas, so a number such as 1,5 is stored as 1.5.
                self.spellings.setdefault(key, key if "," in text and parse_number(text) else text)

    def labels(self, positive: Collection[str]) -> Labels:
        labelled = np.array([key in self.counts for key in self._keys])[self._codes]
        is_positive = np.array([key in positive for key in self._keys])[self._codes]
        return Labels(
            rows=np.flatnonzero(labelled),
            positive=is_positive[labelled],
            positive_label=",".join(self.spellings[key] for key in positive),
            classes=frozenset(self.counts),
        )

    def __str__(self) -> str:
        common = self.counts.most_common(_VALUES_SHOWN)
        listed = ", ".join(f"{self.spellings[key]!r} ({count:,})" for key, count in common)
        return listed + (" and others" if len(self.counts) > _VALUES_SHOWN else "")


def _listed(positive: str, classes: Collection[str]) -> dict[str, str]:
    """The labels that `positive` lists, as a map from canonical form to the spelling given."""
    is_one = _canonical(positive) in classes and not parse_number(positive)
    texts = [positive] if is_one else positive.split(",")
    return {_canonical(text): text.strip() for text in texts}


def _canonical(text: str) -> str:
    """A label's canonical form: the same for "Yes" and "yes.", or "1", "+1", "1.0" and "true"."""
    text = normalised(text).casefold()
    text = text if text in MISSING_SPELLINGS else text.removesuffix(".")
    if (number := parse_number(text)) is None:
        return text
    return str(int(number.value)) if number.value.is_integer() else repr(number.value)


def _default_positive(values: _LabelColumn) -> str:
    if len(values.counts) > 2:
        raise InputError(
            f"label: column {values.name!r} has {len(values.counts):,} values: {values}. "
            "Name the positive one, or several with commas, with --positive "
            "(`positive` in a spec); the others then count as negative."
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
