"""A table's labelled rows, with their features and their other columns that a job names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.inference import read_figures
from rolltune.roll.data.columns.labels import Labels
from rolltune.roll.data.columns.strays import cell_shown
from rolltune.roll.data.tables.cells import read_levels
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError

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


def read_rows(
    table: Table,
    features: Features,
    labels: Labels,
    *,
    group: str | None,
    by: str | None,
    time: str | None = None,
) -> Rows:
    return Rows(
        features if len(labels.rows) == len(table) else features.take(labels.rows),
        labels.positive,
        labels.rows + 1,
        None if group is None else _groups(table, group)[labels.rows],
        None if by is None else _slices(table, by)[labels.rows],
        None if time is None else _times(table, time, labels.rows),
    )


def unlabelled_notices(table: Table, labels: Labels) -> list[str]:
    count = len(table) - len(labels.rows)
    return [f"Left out {count:,} row(s) of {table.name} that have no label."] if count else []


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
