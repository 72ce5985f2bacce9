"""A table's labelled rows, with their features and their other columns that a job names."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.amounts import read_values, read_weights
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.inference import read_figures
from rolltune.roll.data.columns.labels import Labels
from rolltune.roll.data.columns.strays import cell_shown
from rolltune.roll.data.tables.cells import read_levels
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.roc.groups import effective_count
from rolltune.roll.roc.weights import at, kish_count, stakes, uneven

_MOST_SLICES = 200


@dataclass(frozen=True)
class Rows:
    """Labelled rows, with one entry for each row in every field.

    `numbers` are their row numbers in the table, from 1. `groups` are integer ids. `slices` are the
    values of the `by` column. `weights` are above 0. `values` are 0 for a gap.
    """

    features: Features
    positive: np.ndarray
    numbers: np.ndarray
    groups: np.ndarray | None = None
    slices: pd.Categorical | None = None
    times: np.ndarray | None = None
    weights: np.ndarray | None = None
    values: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.positive)

    def take(self, selection: np.ndarray) -> "Rows":
        return Rows(
            self.features.take(selection),
            self.positive[selection],
            self.numbers[selection],
            None if self.groups is None else self.groups[selection],
            None if self.slices is None else self.slices[selection],
            None if self.times is None else self.times[selection],
            None if self.weights is None else self.weights[selection],
            None if self.values is None else self.values[selection],
        )

    def units(self, positive: bool) -> int:
        """The number of independent units in a class: its rows, or the groups that contain it."""
        members = self.positive == positive
        return int(members.sum()) if self.groups is None else len(np.unique(self.groups[members]))

    @property
    def stakes(self) -> np.ndarray | None:
        return stakes(self.positive, self.weights, self.values)

    def effective_units(self, positive: bool) -> int:
        """As `units`, but fewer if a few of them hold most of the `stakes`."""
        members = self.positive == positive
        if (own := uneven(at(self.stakes, members))) is None:
            return self.units(positive)
        if self.groups is None:
            return round(kish_count(own))
        return round(effective_count(self.groups[members], own))

    def has_even_weights(self, positive: bool) -> bool:
        return uneven(at(self.weights, self.positive == positive)) is None


def read_rows(
    table: Table,
    features: Features,
    labels: Labels,
    *,
    group: str | None,
    by: str | None,
    time: str | None = None,
    weight: str | None = None,
    value: str | None = None,
) -> Rows:
    """The labelled rows, less any whose weight is 0."""
    weights = values = None
    if weight is not None:
        is_counted = (weights := read_weights(table, weight, labels.rows)) > 0
        _refuse_if_a_class_weighs_nothing(table, weight, weights, labels.positive)
        labels = replace(labels, rows=labels.rows[is_counted], positive=labels.positive[is_counted])
        weights = weights[is_counted]
    if value is not None:
        values = read_values(table, value, labels.rows)
        if (name := table.find(value, "value")) in features.frame:
            # A later table's numbers are read in training's notation.
            values = features.frame[name].to_numpy()[labels.rows]
        values = np.nan_to_num(values)
    return Rows(
        features if len(labels.rows) == len(table) else features.take(labels.rows),
        labels.positive,
        labels.rows + 1,
        None if group is None else _groups(table, group)[labels.rows],
        None if by is None else _slices(table, by)[labels.rows],
        None if time is None else _times(table, time, labels.rows),
        weights,
        values,
    )


def unlabelled_notices(table: Table, labels: Labels) -> list[str]:
    count = len(table) - len(labels.rows)
    return [f"Left out {count:,} row(s) of {table.name} that have no label."] if count else []


def amount_notices(table: Table, labels: Labels, rows: Rows, value: str | None) -> list[str]:
    """What `read_rows` did with weights of 0, and with gaps in the column `value`."""
    notices = []
    if count := len(labels.rows) - len(rows):
        notices.append(f"Left out {count:,} row(s) of {table.name} whose weight is 0.")
    if value and (gaps := np.isnan(read_values(table, value, rows.numbers - 1))).any():
        notices.append(
            f"{gaps.sum():,} row(s) of {table.name}, {gaps[rows.positive].sum():,} of them "
            f"positive, have no value in column {value!r}. They count as 0 in the value caught."
        )
    return notices


def _refuse_if_a_class_weighs_nothing(
    table: Table, name: str, weights: np.ndarray, positive: np.ndarray
) -> None:
    for noun, members in (
        ("row", np.ones_like(positive)),
        ("positive", positive),
        ("negative", ~positive),
    ):
        if members.any() and not weights[members].any():
            raise InputError(f"weight: Column {name!r} of {table.name} is 0 for every {noun}.")


def _groups(table: Table, name: str) -> np.ndarray:
    """Each row's group id. A row with an empty cell is a group of its own.

    The id is a hash of the cell, so a group has the same id in every table.
    """
    codes, levels = read_levels(table.cells(table.find(name, "split.group")))
    groups = pd.util.hash_array(np.array(levels, dtype=object))[codes]
    if "" in levels:
        alone = np.flatnonzero(codes == levels.index(""))
        groups[alone] = alone
    return groups


def _times(table: Table, name: str, rows: np.ndarray) -> np.ndarray:
    name = table.find(name, "split.time")
    times = read_figures(table, name)[rows]
    if len(faults := rows[np.isnan(times)]):
        raise InputError(
            f"split.time: {table.place(faults[0])}: column {name!r} holds "
            f"{cell_shown(table, name, faults[0])!r}, which is no date or number "
            f"({len(faults):,} such row(s)). Every row needs its time."
        )
    return times


def _slices(table: Table, name: str) -> pd.Categorical:
    codes, levels = read_levels(table.cells(table.find(name, "by")))
    if len(levels) > _MOST_SLICES:
        raise InputError(
            f"by: Column {name!r} of {table.name} has {len(levels):,} values, and at most "
            f"{_MOST_SLICES} can be shown. Name a coarser one, such as a month for a date."
        )
    return pd.Categorical.from_codes(codes, levels)
