"""Giving a job's rows their roles, and saying whether they are enough.

`tune` and `inspect` both ask here, so that one never promises what the other does not give.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from rolltune.roll.data.columns.feature_reader import FeatureReader
from rolltune.roll.data.columns.inference import Understanding, read_figures
from rolltune.roll.data.columns.labels import Labels, read_test_labels
from rolltune.roll.data.columns.rows import Rows, read_rows, unlabelled_notices
from rolltune.roll.data.splits.by_group import split_groups
from rolltune.roll.data.splits.by_time import split_by_time
from rolltune.roll.data.splits.label_noise import flip_labels
from rolltune.roll.data.splits.plan import SplitPlan, Splits
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.tuners.preparation import cautions
from rolltune.tuners.spec import Spec


@dataclass(frozen=True)
class Division:
    """The rows of each role. `fold` gives each tuning row's fold.

    `is_guaranteed` says whether the threshold will have its guarantee, and `can_compare` whether a
    winner can be claimed. `shortfalls` say what the rows lack, and `notices` all else.
    """

    tuning: Rows
    fold: np.ndarray
    calibration: Rows
    test: Rows
    is_guaranteed: bool
    can_compare: bool
    notices: list[str]
    shortfalls: list[str]


def divide(
    spec: Spec, table: Table, test_table: Table | None, found: Understanding, labels: Labels
) -> Division:
    """Split the table's labelled rows. Raises `InputError` if the job cannot run on them."""
    by = spec.by if test_table is None else None
    rows = read_rows(
        table, found.features, labels, group=spec.split.group, by=by, time=spec.split.time
    )
    plan, notices = _plan(spec, has_test_table=test_table is not None), list[str]()
    splits = _split(plan, rows, spec.seed)
    if test_table is None:
        test = rows.take(splits.test)
    else:
        test = _test_rows(spec, test_table, found, labels, notices)
        notices += cautions.early_test_rows(rows, test)
    given = rows
    if spec.flips_labels:
        units = np.arange(len(rows)) if rows.groups is None else rows.groups
        given = _with_noise(spec, rows.take(~np.isin(units, units[splits.test])))
        splits = _split(replace(plan, test_fraction=0), given, spec.seed)
    tuning, calibration = given.take(splits.tuning), given.take(splits.calibration)
    if spec.split.time and spec.split.group:
        unused = len(given) - len(tuning) - len(calibration) - len(splits.test)
        notices.append(f"To keep both the groups and the periods apart, {unused:,} rows go unused.")

    unguaranteed = _guarantee_shortfall(spec, plan, rows, calibration)
    unreliable = cautions.interval_shortfall(plan.target, test)
    can_compare = unreliable is None or spec.objective.metric == "auc"
    if unreliable and not can_compare:
        unreliable += " No winner is claimed."
    return Division(
        tuning=tuning,
        fold=splits.fold,
        calibration=calibration,
        test=test,
        is_guaranteed=unguaranteed is None,
        can_compare=can_compare,
        notices=notices,
        shortfalls=[*filter(None, [unguaranteed, unreliable]), *cautions.few_test_rows(test)],
    )


def _plan(spec: Spec, *, has_test_table: bool) -> SplitPlan:
    return SplitPlan(
        target=spec.objective.target,
        confidence=spec.threshold.confidence,
        test_fraction=0 if has_test_table else spec.split.test_fraction,
        calibration_fraction=spec.split.calibration_fraction,
        folds=spec.split.folds + spec.combines,
    )


def _test_rows(
    spec: Spec, table: Table, found: Understanding, training: Labels, notices: list[str]
) -> Rows:
    labels = read_test_labels(table, table.find(spec.label, "label"), training)
    reader = FeatureReader(found.schema, found.features.levels())
    rows = read_rows(table, reader.read(table), labels, group=spec.split.group, by=spec.by)
    # The test rows' times are used only for a warning, so unreadable ones are not an error.
    with suppress(InputError):
        if time := spec.split.time and table.match(spec.split.time):
            rows = replace(rows, times=read_figures(table, time)[labels.rows])
    notices += [*table.notices, *reader.notices(), *unlabelled_notices(table, labels)]
    return rows


def _split(plan: SplitPlan, rows: Rows, seed: int) -> Splits:
    if rows.times is not None:
        return split_by_time(plan, rows.positive, rows.times, rows.groups)
    if rows.groups is None:
        return plan.split(rows.positive, seed)
    return split_groups(plan, rows.positive, rows.groups, seed)


def _with_noise(spec: Spec, rows: Rows) -> Rows:
    assert spec.label_noise is not None
    positive_rate, negative_rate = spec.label_noise.rates
    flipped = flip_labels(
        rows.features,
        rows.positive,
        positive_rate=positive_rate,
        negative_rate=negative_rate,
        by_instance=spec.label_noise.kind == "instance",
        seed=spec.seed,
    )
    return replace(rows, positive=flipped)


def _guarantee_shortfall(spec: Spec, plan: SplitPlan, rows: Rows, calibration: Rows) -> str | None:
    """Why the threshold will have no guarantee, or None if it will have one."""
    if spec.flips_labels:
        return "label_noise flips labels outside the test, so the threshold has no guarantee."
    limited = plan.target.limits_positives
    if spec.split.time is not None:
        return (
            "Later rows may differ from earlier ones, so the threshold has no guarantee. It rests "
            f"on {calibration.units(limited):,} {cautions.class_name(limited, rows)}."
        )
    if calibration.units(limited) >= plan.calibration_minimum:
        return None
    name = cautions.class_name(limited, rows)
    shortfall = (
        f"To guarantee {plan.target} with {plan.confidence * 100:g}% confidence takes "
        f"{plan.calibration_minimum:,} calibration {name}, and so {plan.rows_for_guarantee():,} "
        f"{name} in all; the table has {rows.units(limited):,}."
    )
    if rows.units(limited) >= plan.rows_for_guarantee():
        shortfall += " Setting so many aside would leave too little to train on."
    if spec.threshold.require_guarantee:
        raise InputError(f"threshold.require_guarantee: {shortfall}")
    return f"{shortfall} The threshold is a plain quantile, with no guarantee."
