"""Which rows a job tunes, calibrates and judges on, where the spec leaves that to the table."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.splits.label_noise import flip_labels
from rolltune.roll.data.splits.outer import split_into_outer_folds, split_once
from rolltune.roll.data.splits.plan import USUAL_CALIBRATION_SHARE, SplitPlan, Splits
from rolltune.roll.errors import InputError
from rolltune.tuners.spec import Spec, Split

TEST_FRACTION = 0.2
# With this many of the scarcer class in a single test, a difference is known to about 2 points.
_PLENTY = 1000
# More folds cost more, and are used only if three would leave too few rows to train on.
_OUTER_FOLDS = 3, 5
# With outer folds, a guarantee that takes more of the limited class than this starves training.
_MOST_CALIBRATION_FRACTION = 0.6
_MOSTLY_APART = 0.75


@dataclass(frozen=True)
class Layout:
    """Positions in `rows`, which have the labels that training sees.

    `delivered` has no test if there are `outer` folds. `split` is the spec's, filled in.
    """

    split: Split
    plan: SplitPlan
    rows: Rows
    delivered: Splits
    outer: list[Splits]

    @property
    def judging(self) -> list[Splits]:
        return self.outer or [self.delivered]

    @property
    def judged(self) -> np.ndarray:
        return np.sort(np.concatenate([splits.test for splits in self.judging]))


def lay_out(
    spec: Spec, rows: Rows, gap: float, check_test: Callable[[np.ndarray], object] | None
) -> Layout:
    """`check_test` refuses positions that cannot be judged. It is None if a test table is given."""
    if check_test is None:
        return _layout(spec, rows, 1, 0, gap=0)
    count, fraction = spec.split.outer_folds, spec.split.test_fraction
    # A job's own spec has the default fraction beside its outer folds, where it has no effect.
    if count and count > 1 and fraction in (None, TEST_FRACTION):
        return _layout(spec, rows, count, 0, gap)
    is_scarce = min(rows.units(True), rows.units(False)) * TEST_FRACTION < _PLENTY
    if is_scarce and count is None and fraction is None:
        for count in _OUTER_FOLDS:
            with suppress(InputError):
                layout = _layout(spec, rows, count, 0, gap)
                check_test(layout.judged)
                return layout
    return _layout(spec, rows, 1, fraction or TEST_FRACTION, gap)


def _layout(spec: Spec, rows: Rows, count: int, test_fraction: float, gap: float) -> Layout:
    rule, folds = spec.threshold, spec.split.folds + spec.combines
    plan = SplitPlan(spec.objective.target, rule.confidence, test_fraction, 0, folds, gap=gap)
    if count > 1 and not rule.require_guarantee:
        plan = replace(plan, most_calibration_fraction=_MOST_CALIBRATION_FRACTION)
    if (fraction := spec.split.calibration_fraction) is None:
        fraction = _calibration_fraction(plan, rows, spec.seed)
    filled_in = {
        "outer_folds": spec.split.outer_folds or count,
        "test_fraction": spec.split.test_fraction or TEST_FRACTION,
        "calibration_fraction": fraction,
    }
    if rule.kind == "average":
        plan = replace(plan, most_calibration_fraction=0)
    else:
        plan = replace(plan, calibration_fraction=fraction)

    given, delivered = rows, split_once(plan, rows, spec.seed)
    if spec.flips_labels:
        units = np.arange(len(rows)) if rows.groups is None else rows.groups
        is_known = ~np.isin(units, units[delivered.test])
        if rows.times is not None:
            is_known &= rows.times < rows.times[delivered.test].min(initial=np.inf) - gap
        given = _with_noise(spec, rows, known := np.flatnonzero(is_known))
        anew = split_once(replace(plan, test_fraction=0), given, spec.seed, known)
        delivered = replace(anew, test=delivered.test)
    outer = split_into_outer_folds(plan, given, count, spec.seed) if count > 1 else []
    layout = Layout(spec.split.model_copy(update=filled_in), plan, given, delivered, outer)
    if outer and len(np.unique(rows.positive[layout.judged])) < 2:
        raise InputError("split.time: The later rows, which are the test, are all of one class.")
    return layout


def _calibration_fraction(plan: SplitPlan, rows: Rows, seed: int) -> float:
    """The fraction that pays, or 0 if the table cannot afford a guarantee."""
    if rows.times is not None:
        # The other class's rows in the calibration period are lost to training.
        return USUAL_CALIBRATION_SHARE
    limited = rows.positive == plan.target.limits_positives
    counts = rows.units(plan.target.limits_positives), int(np.sum(~limited))
    if rows.groups is not None:
        is_apart = ~np.isin(rows.groups[~limited], rows.groups[limited])
        if is_apart.sum() < _MOSTLY_APART * len(is_apart):
            # So are its rows in a calibration group. Equal counts leave none to spare.
            counts = counts[0], counts[0]
    fraction = plan.fraction_that_pays(*counts)
    least = split_once(replace(plan, calibration_fraction=0), rows, seed)
    return fraction if len(least.calibration) else 0


def _with_noise(spec: Spec, rows: Rows, among: np.ndarray) -> Rows:
    assert spec.label_noise is not None
    positive_rate, negative_rate = spec.label_noise.rates
    positive = rows.positive.copy()
    positive[among] = flip_labels(
        rows.features.take(among),
        rows.positive[among],
        positive_rate=positive_rate,
        negative_rate=negative_rate,
        by_instance=spec.label_noise.kind == "instance",
        seed=spec.seed,
    )
    return replace(rows, positive=positive)
