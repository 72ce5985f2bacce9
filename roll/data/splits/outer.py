"""Splitting rows in the way that their groups and times call for: once, or into outer folds."""

from dataclasses import replace

import numpy as np

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.splits.by_group import deal_groups, split_groups
from rolltune.roll.data.splits.by_time import PastAndPeriod, split_by_time, successive_periods
from rolltune.roll.data.splits.plan import SplitPlan, Splits
from rolltune.roll.errors import InputError


def split_once(plan: SplitPlan, rows: Rows, seed: int, among: np.ndarray | None = None) -> Splits:
    """Split all the rows, or only those at the positions `among`."""
    at = np.arange(len(rows)) if among is None else among
    positive, groups = rows.positive[at], None if rows.groups is None else rows.groups[at]
    if rows.times is not None:
        found = split_by_time(plan, positive, rows.times[at], groups, seed)
    elif groups is not None:
        found = split_groups(plan, positive, groups, seed)
    else:
        found = plan.split(positive, seed)
    return Splits(at[found.tuning], found.fold, at[found.calibration], at[found.test])


def split_into_outer_folds(plan: SplitPlan, rows: Rows, count: int, seed: int) -> list[Splits]:
    """`count` splits whose tests share no row. Unless they are periods, they cover all the rows."""
    folds = []
    for number, (known, test) in enumerate(_known_and_test(plan, rows, count, seed), start=1):
        try:
            if not test.any():
                raise InputError("No row is left for it to test.")
            splits = split_once(plan, rows, seed, np.flatnonzero(known))
        except InputError as error:
            raise InputError(
                f"split.outer_folds: Fold {number} of {count} cannot be made. {error}"
            ) from error
        folds.append(replace(splits, test=np.flatnonzero(test)))
    return folds


def _known_and_test(plan: SplitPlan, rows: Rows, count: int, seed: int) -> list[PastAndPeriod]:
    if rows.times is not None:
        return successive_periods(rows.times, rows.groups, count, plan.gap, seed)
    # With the same seed, the outer folds would follow the order that the inner splits shuffle into.
    seed += 1 << 32
    if rows.groups is not None:
        fold = deal_groups(rows.positive, rows.groups, count, seed)
    else:
        shuffle = np.random.default_rng(seed).random(len(rows))
        fold = np.lexsort([shuffle, rows.positive]).argsort() % count
    return [(fold != number, fold == number) for number in range(count)]
