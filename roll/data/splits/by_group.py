"""Splits that keep each group's rows in one role, and in one fold."""

import numpy as np

from rolltune.roll.data.splits.plan import WANTED_TUNING_ROWS, SplitPlan, Splits
from rolltune.roll.errors import InputError

_TEST, _CALIBRATION, _UNDECIDED = -1, -2, -3


def split_groups(plan: SplitPlan, positive: np.ndarray, groups: np.ndarray, seed: int) -> Splits:
    """Split the rows by group. The plan's fractions apply to groups, not rows.

    groups: (rows,), integer ids. A calibration group's rows of the non-limited class go unused,
    since they are too similar to its calibration rows.
    """
    groups, counts = _counted(positive, groups)
    shuffled = np.random.default_rng(seed).permutation(counts.shape[1])
    role = np.full(len(shuffled), _UNDECIDED)
    if plan.test_fraction:
        for stratum in (shuffled[counts[1, shuffled] > 0], shuffled[counts[1, shuffled] == 0]):
            role[stratum[: max(1, round(len(stratum) * plan.test_fraction))]] = _TEST

    limited = int(plan.target.limits_positives)
    candidates = shuffled[(role[shuffled] == _UNDECIDED) & (counts[limited, shuffled] > 0)]
    chosen = candidates[: plan.calibration_size(len(candidates))]
    left = counts[:, role == _UNDECIDED].sum(axis=1) - counts[:, chosen].sum(axis=1)
    if left.min() < WANTED_TUNING_ROWS:
        chosen = chosen[: plan.least_calibration_size(len(candidates))]
    role[chosen] = _CALIBRATION

    _deal_into_folds(role, shuffled[role[shuffled] == _UNDECIDED], counts, plan.folds)
    _check(plan, role, counts)
    role = role[groups]
    tuning = np.flatnonzero(role >= 0)
    calibration = np.flatnonzero((role == _CALIBRATION) & (positive == limited))
    return Splits(tuning, role[tuning], calibration, np.flatnonzero(role == _TEST))


def deal_groups(positive: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's fold, such that the folds hold whole groups, and about equal classes."""
    groups, counts = _counted(positive, groups)
    fold = np.empty(counts.shape[1], int)
    _deal_into_folds(fold, np.random.default_rng(seed).permutation(len(fold)), counts, folds)
    return fold[groups]


def _counted(positive: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows' groups, numbered from 0, and each class's count in each group: (2, groups)."""
    _, groups = np.unique(groups, return_inverse=True)
    return groups, np.array([np.bincount(groups, members) for members in (~positive, positive)])


def _deal_into_folds(role: np.ndarray, groups: np.ndarray, counts: np.ndarray, folds: int) -> None:
    """Assign groups to folds in `role`, largest first.

    A group with positives goes to the fold with the fewest positives, and any other group to the
    fold with the fewest negatives.
    """
    held = np.zeros((2, folds))
    for group in groups[np.lexsort(-counts[:, groups])]:
        role[group] = held[int(counts[1, group] > 0)].argmin()
        held[:, role[group]] += counts[:, group]


def _check(plan: SplitPlan, role: np.ndarray, counts: np.ndarray) -> None:
    parts = [*range(plan.folds), *[_TEST] * bool(plan.test_fraction)]
    for name, of_class in zip(("negative", "positive"), counts, strict=True):
        is_everywhere = all(of_class[role == part].any() for part in parts)
        if not is_everywhere or of_class[role >= 0].sum() < plan.fewest_tuning_rows:
            raise InputError(
                f"split.group: The {int(of_class.sum()):,} {name}s lie in "
                f"{np.count_nonzero(of_class):,} group(s). That is too few to give some to the "
                f"test and to each of {plan.folds} folds, "
                f"with {plan.fewest_tuning_rows} left for training."
            )
