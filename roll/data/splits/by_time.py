"""Splits in order of time: tuning, calibration, then the test. Equal times stay together."""

import numpy as np

from rolltune.roll.data.splits.plan import SplitPlan, Splits
from rolltune.roll.errors import InputError

# The earliest tuning rows, up to this share of the rarer class, are only trained on (fold -1).
_FIRST_SHARE = 0.4


def split_by_time(
    plan: SplitPlan, positive: np.ndarray, times: np.ndarray, groups: np.ndarray | None
) -> Splits:
    """Split the rows by time. The calibration period's rows of the non-limited class go unused.

    A group is placed by its latest row. If that is in the calibration or test period, the group's
    rows from earlier periods go unused too.
    """
    latest = times if groups is None else _latest_of_each(times, groups)
    before_the_test = _end(latest, 1 - plan.test_fraction)
    limited = positive == plan.target.limits_positives
    end = _end(latest[limited & (latest <= before_the_test)], 1 - plan.calibration_fraction)
    tuning = np.flatnonzero(latest <= end)
    calibration = np.flatnonzero(limited & (times > end) & (latest <= before_the_test))
    test = np.flatnonzero(times > before_the_test)

    # Fold boundaries are quantiles of the rarer class's times, so that each fold gets some of it.
    rarer = latest[tuning][positive[tuning] == (2 * positive[tuning].sum() <= len(tuning))]
    bounds = [_end(rarer, share) for share in np.linspace(_FIRST_SHARE, 1, plan.folds + 1)[:-1]]
    splits = Splits(tuning, np.searchsorted(bounds, latest[tuning]) - 1, calibration, test)
    _check(plan, splits, positive, len(np.unique(latest)))
    return splits


def _latest_of_each(times: np.ndarray, groups: np.ndarray) -> np.ndarray:
    _, groups = np.unique(groups, return_inverse=True)
    latest = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(latest, groups, times)
    return latest[groups]


def _end(times: np.ndarray, share: float) -> float:
    """The cut-off time such that the fraction of rows up to it is nearest to `share`.

    If `share` is below 1, some rows always come after the cut-off.
    """
    distinct, counts = np.unique(times, return_counts=True)
    if share == 1 or len(distinct) < 2:
        return np.inf if share == 1 else -np.inf
    return distinct[np.abs(counts.cumsum()[:-1] / len(times) - share).argmin()]


def _check(plan: SplitPlan, splits: Splits, positive: np.ndarray, times: int) -> None:
    periods = plan.folds + 2 + bool(plan.test_fraction)
    if times < periods:
        raise InputError(
            f"split.time: The rows, or their groups, end at {times} different time(s), and "
            f"training, {plan.folds} folds, calibration and the test need {periods}."
        )
    for name, members in (("positive", positive), ("negative", ~positive)):
        tuned = members[splits.tuning]
        if plan.test_fraction and not members[splits.test].any():
            fault = f"The latest {len(splits.test):,} rows, which are the test, have no {name}."
        elif tuned.sum() < (needed := plan.fewest_tuning_rows):
            fault = f"Training needs {needed} {name}s, and its period has {tuned.sum()}."
        elif len(np.unique(splits.fold[tuned])) <= plan.folds:
            fault = f"The {name}s lie at too few times to give some to each of {plan.folds} folds."
        elif name == plan.target.limited_class and not len(splits.calibration):
            fault = f"No {name} lies between training and the test, to set the threshold on."
        else:
            continue
        raise InputError(f"split.time: {fault}")
