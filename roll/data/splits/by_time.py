"""Splits in order of time: tuning, calibration, then the test. Equal times stay together."""

from itertools import pairwise

import numpy as np

from rolltune.roll.data.splits.plan import SplitPlan, Splits
from rolltune.roll.errors import InputError

# The earliest tuning rows, up to this share of the rarer class, are only trained on (fold -1).
_FIRST_SHARE = 0.4
# Successive test periods cover this share of the rows, the latest.
_JUDGED_SHARE = 0.5
# A period takes groups from its past until it keeps this share of its rows.
_KEPT_IN_TEST, _KEPT_IN_CALIBRATION = 0.5, 0.25

# Two masks of the rows: those to learn from, and those to test on.
PastAndPeriod = tuple[np.ndarray, np.ndarray]


def split_by_time(
    plan: SplitPlan, positive: np.ndarray, times: np.ndarray, groups: np.ndarray | None, seed: int
) -> Splits:
    """Split the rows by time. The calibration period's rows of the non-limited class go unused."""
    _check_times(plan, len(np.unique(times)))
    start = _end(times, 1 - plan.test_fraction)
    past, test = _test_period(times, groups, (start, np.inf), plan.gap, seed)
    limited = past & (positive == plan.target.limits_positives)
    is_later = times > _end(times[limited], 1 - plan.calibration_fraction)
    earlier, later = _apart(
        past & ~is_later, limited & is_later, groups, _KEPT_IN_CALIBRATION, seed
    )
    tuning = np.flatnonzero(earlier)

    places = times[tuning] if groups is None else _places(times[tuning], groups[tuning], seed)
    # Fold boundaries are quantiles of the rarer class's times, so that each fold gets some of it.
    rarer = places[positive[tuning] == (2 * positive[tuning].sum() <= len(tuning))]
    bounds = [_end(rarer, share) for share in np.linspace(_FIRST_SHARE, 1, plan.folds + 1)[:-1]]
    fold = np.searchsorted(bounds, places) - 1
    splits = Splits(tuning, fold, np.flatnonzero(later), np.flatnonzero(test))
    _check(plan, splits, positive)
    return splits


def successive_periods(
    times: np.ndarray, groups: np.ndarray | None, count: int, gap: float, seed: int
) -> list[PastAndPeriod]:
    ends = [_end(times, share) for share in np.linspace(1 - _JUDGED_SHARE, 1, count + 1)]
    if len(set(ends)) <= count:
        raise InputError(f"split.time: The later rows lie at too few times for {count} periods.")
    return [_test_period(times, groups, bounds, gap, seed) for bounds in pairwise(ends)]


def _test_period(
    times: np.ndarray, groups: np.ndarray | None, bounds: tuple[float, float], gap: float, seed: int
) -> PastAndPeriod:
    period = (times > bounds[0]) & (times <= bounds[1])
    past = times < times[period].min(initial=np.inf) - gap
    if not past.any():
        raise InputError("split.gap: It is so long that no row is left before the test.")
    return _apart(past, period, groups, _KEPT_IN_TEST, seed)


def _apart(
    past: np.ndarray, period: np.ndarray, groups: np.ndarray | None, kept: float, seed: int
) -> PastAndPeriod:
    """Give each group that has rows in both masks to one, and drop its rows from the other.

    The period gets such groups at random, until it has `kept` of its rows.
    """
    if groups is None:
        return past, period
    shared, sizes = np.unique(groups[period & np.isin(groups, groups[past])], return_counts=True)
    order = np.random.default_rng(seed).permutation(len(shared))
    held = period.sum() - sizes.sum() + sizes[order].cumsum() - sizes[order]
    moved, staying = np.split(shared[order], [np.sum(held < kept * period.sum())])
    return past & ~np.isin(groups, moved), period & ~np.isin(groups, staying)


def _places(times: np.ndarray, groups: np.ndarray, seed: int) -> np.ndarray:
    """For each row, its group's rank by latest time. Groups that end together go in any order."""
    distinct, groups = np.unique(groups, return_inverse=True)
    latest = np.full(len(distinct), -np.inf)
    np.maximum.at(latest, groups, times)
    return np.lexsort([np.random.default_rng(seed).random(len(latest)), latest]).argsort()[groups]


def _end(times: np.ndarray, share: float) -> float:
    """The cut-off time such that the fraction of rows up to it is nearest to `share`.

    If `share` is below 1, some rows always come after the cut-off.
    """
    distinct, counts = np.unique(times, return_counts=True)
    if share == 1 or len(distinct) < 2:
        return np.inf if share == 1 else -np.inf
    return distinct[np.abs(counts.cumsum()[:-1] / len(times) - share).argmin()]


def _check_times(plan: SplitPlan, times: int) -> None:
    periods = plan.folds + 1 + bool(plan.calibration_fraction) + bool(plan.test_fraction)
    if times < periods:
        raise InputError(
            f"split.time: The rows end at {times} different time(s), and "
            f"training, {plan.folds} folds, calibration and the test need {periods}."
        )


def _check(plan: SplitPlan, splits: Splits, positive: np.ndarray) -> None:
    for name, members in (("positive", positive), ("negative", ~positive)):
        tuned = members[splits.tuning]
        if plan.test_fraction and not members[splits.test].any():
            fault = f"The latest {len(splits.test):,} rows, which are the test, have no {name}."
        elif tuned.sum() < (needed := plan.fewest_tuning_rows):
            fault = f"Training needs {needed} {name}s, and its period has {tuned.sum()}."
        elif len(np.unique(splits.fold[tuned])) <= plan.folds:
            fault = f"The {name}s lie at too few times to give some to each of {plan.folds} folds."
        elif (
            name == plan.target.limited_class
            and plan.calibration_fraction
            and not len(splits.calibration)
        ):
            fault = f"No {name} lies between training and the test, to set the threshold on."
        else:
            continue
        raise InputError(f"split.time: {fault}")
