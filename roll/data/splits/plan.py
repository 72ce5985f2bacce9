"""Each row gets one role: a tuning fold, calibration of the threshold, or the test."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rolltune.roll.errors import InputError
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibration_minimum, fewest_rows_as_good

_FEWEST_TUNING_ROWS = 8
# The threshold's guarantee is dropped rather than leave a class fewer tuning rows than this.
WANTED_TUNING_ROWS = 20
# By default, calibration takes between these shares of the limited class's rows outside the test.
USUAL_CALIBRATION_SHARE, _GENEROUS_CALIBRATION_SHARE = 0.2, 0.4
# With this many rows beyond the target, a guarantee already spends five sixths of the budget.
_AMPLE_ERRORS = 100


@dataclass(frozen=True)
class Splits:
    """The row indices of each role, in ascending order. `fold` gives each tuning row's fold."""

    tuning: np.ndarray
    fold: np.ndarray
    calibration: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class SplitPlan:
    """How to divide a table. `test_fraction` is 0 if the test rows lie elsewhere.

    To guarantee the threshold, calibration may take up to `most_calibration_fraction`. In a split
    by time, the rows within `gap` before the test go unused.
    """

    target: Target
    confidence: float
    test_fraction: float
    calibration_fraction: float
    folds: int
    most_calibration_fraction: float = 0.75
    gap: float = 0

    @property
    def calibration_minimum(self) -> int:
        return calibration_minimum(self.target.tail, self.confidence)

    @property
    def fewest_tuning_rows(self) -> int:
        """The fewest tuning rows that each class must have."""
        return max(_FEWEST_TUNING_ROWS, self.folds)

    def least_calibration_size(self, rows: int) -> int:
        return math.ceil(rows * self.calibration_fraction)

    def calibration_size(self, rows: int) -> int:
        """How many of the limited class's `rows` outside the test go to calibration.

        This is the plan's fraction, raised to the minimum for a guarantee if tuning can spare the
        rows.
        """
        affordable = min(rows * self.most_calibration_fraction, rows - WANTED_TUNING_ROWS)
        wanted = self.calibration_minimum if self.calibration_minimum <= affordable else 0
        return max(self.least_calibration_size(rows), wanted)

    def fraction_that_pays(self, limited: int, others: int) -> float:
        """The calibration fraction for a table with these counts of the two classes.

        More calibration rows let the threshold spend more of the budget. Training hardly misses
        them, as long as it keeps as many of that class as of the other.
        """
        rows = limited - self._test_size(limited)
        spare = rows - (others - self._test_size(others))
        size = min(rows * _GENEROUS_CALIBRATION_SHARE, spare, _AMPLE_ERRORS / self.target.tail)
        size = math.ceil(max(size, rows * USUAL_CALIBRATION_SHARE))
        size = fewest_rows_as_good(size, self.target.tail, self.confidence)
        size = max(size, replace(self, calibration_fraction=0).calibration_size(rows))
        return math.floor(1e6 * (size - 1e-3) / rows) / 1e6 if 0 < size < rows else 0

    def rows_for_guarantee(self) -> int:
        """The fewest rows of the limited class, in all, that let the threshold be guaranteed."""

        def enough(rows: int) -> bool:
            _, calibration, tuning = self._sizes(rows, self.target.limited_class)
            return calibration >= self.calibration_minimum and tuning >= WANTED_TUNING_ROWS

        return _least(enough)

    def split(self, positive: np.ndarray, seed: int) -> Splits:
        """A stratified random split: each class is shuffled and divided separately."""
        rng = np.random.default_rng(seed)
        test, calibration = np.zeros((2, len(positive)), dtype=bool)
        fold = np.full(len(positive), -1)
        for name, members in (("positive", positive), ("negative", ~positive)):
            rows = rng.permutation(np.flatnonzero(members))
            tested, calibrated, tuned = self._checked_sizes(len(rows), name)
            test[rows[:tested]] = True
            calibration[rows[tested : tested + calibrated]] = True
            fold[rows[tested + calibrated :]] = np.arange(tuned) % self.folds
        tuning = np.flatnonzero(fold >= 0)
        return Splits(tuning, fold[tuning], np.flatnonzero(calibration), np.flatnonzero(test))

    def _test_size(self, rows: int) -> int:
        return max(1, round(rows * self.test_fraction)) if self.test_fraction else 0

    def _sizes(self, rows: int, class_name: str) -> tuple[int, int, int]:
        """How many of a class's rows go to the test, to calibration and to tuning."""
        test = self._test_size(rows)
        rest = rows - test
        if class_name != self.target.limited_class:
            return test, 0, rest
        calibration = self.calibration_size(rest)
        return test, calibration, rest - calibration

    def _checked_sizes(self, rows: int, class_name: str) -> tuple[int, int, int]:
        sizes = self._sizes(rows, class_name)
        if sizes[2] < self.fewest_tuning_rows:
            needed = _least(
                lambda count: self._sizes(count, class_name)[2] >= self.fewest_tuning_rows
            )
            raise InputError(
                f"Too few {class_name}s: the table has {rows:,}, and at least {needed:,} are "
                f"needed, so that {self.fewest_tuning_rows} remain for training."
            )
        return sizes


def _least(is_enough: Callable[[int], bool]) -> int:
    return bisect_left(range(1 << 62), True, key=is_enough)
