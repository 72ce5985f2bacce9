"""Giving a job's rows their roles, and saying whether they are enough.

`tune` and `inspect` both ask here, so that one never promises what the other does not give.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from rolltune.roll.data.columns.feature_reader import FeatureReader
from rolltune.roll.data.columns.inference import Understanding, holds_dates, read_figures
from rolltune.roll.data.columns.labels import Labels, read_test_labels
from rolltune.roll.data.columns.rows import Rows, amount_notices, read_rows, unlabelled_notices
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.tuners.preparation import cautions
from rolltune.tuners.preparation.layout import Layout, lay_out
from rolltune.tuners.spec import Spec

_SECONDS_IN_A_DAY = 86_400


@dataclass(frozen=True)
class Division:
    """The delivered models' `calibration` rows, and all the rows that are judged, as `test`.

    `is_guaranteed` says whether the threshold will have its guarantee, and `can_compare` whether a
    winner can be claimed. `shortfalls` say what the rows lack, and `notices` all else.
    """

    layout: Layout
    calibration: Rows
    test: Rows
    has_dates: bool
    is_guaranteed: bool
    can_compare: bool
    notices: list[str]
    shortfalls: list[str]


def divide(
    spec: Spec, table: Table, test_table: Table | None, found: Understanding, labels: Labels
) -> Division:
    """Split the table's labelled rows. Raises `InputError` if the job cannot run on them."""
    by, time = spec.by if test_table is None else None, spec.split.time
    rows = read_rows(
        table,
        found.features,
        labels,
        group=spec.split.group,
        by=by,
        time=time,
        weight=spec.weight,
        value=spec.value,
    )
    cautions.check_values(spec.value, table.name, rows)
    has_dates = time is not None and holds_dates(table, time)
    gap = spec.split.gap * (_SECONDS_IN_A_DAY if has_dates else 1)
    if test_table is None:
        layout = lay_out(spec, rows, gap, lambda at: baseline_scores(spec, table, rows.numbers[at]))
        test, notices = rows.take(layout.judged), list(_layout_notices(spec, layout))
    else:
        layout = lay_out(spec, rows, gap, None)
        notices = list(_layout_notices(spec, layout))
        test = _test_rows(spec, test_table, found, labels, notices)
        notices += cautions.early_test_rows(rows, test, gap)
    cautions.check_values(spec.value, "the test rows", test)
    notices += amount_notices(table, labels, rows, spec.value)
    calibration = layout.rows.take(layout.delivered.calibration)

    is_wanted = spec.threshold.kind == "guaranteed"
    unguaranteed = _guarantee_shortfall(spec, layout, calibration) if is_wanted else None
    unreliable = cautions.interval_shortfall(layout.plan.target, test)
    can_compare = cautions.can_compare(spec.objective, test)
    if unreliable and not can_compare:
        unreliable += " No winner is claimed."
    return Division(
        layout=layout,
        calibration=calibration,
        test=test,
        has_dates=has_dates,
        is_guaranteed=is_wanted and unguaranteed is None,
        can_compare=can_compare,
        notices=notices,
        shortfalls=[*filter(None, [unguaranteed, unreliable]), *cautions.few_test_rows(test)],
    )


def baseline_scores(spec: Spec, table: Table, numbers: np.ndarray) -> np.ndarray | None:
    """The user's present scores of the rows with these numbers, if the spec names such a column."""
    if spec.baseline_score is None:
        return None
    name = table.find(spec.baseline_score, "baseline_score")
    scores = read_figures(table, name)[numbers - 1]
    if len(faults := numbers[~np.isfinite(scores)]):
        raise InputError(
            f"baseline_score: {table.name}, row {faults[0]:,}: column {name!r} has no finite "
            f"number ({len(faults):,} such test row(s)). The comparison needs a score for each."
        )
    return scores


def _layout_notices(spec: Spec, layout: Layout) -> Iterator[str]:
    if (spec.split.outer_folds or 1) > 1 and not layout.outer:
        cause = "split.test_fraction" if len(layout.delivered.test) else "A test table"
        yield f"{cause} gives a single test, so split.outer_folds is not used."
    if spec.split.time and spec.split.group:
        last = layout.judging[-1]
        unused = len(layout.rows) - len(last.tuning) - len(last.calibration) - len(last.test)
        where = " in the last period's test" if layout.outer else ""
        yield f"To keep both the groups and the periods apart, {unused:,} rows go unused{where}."


def _test_rows(
    spec: Spec, table: Table, found: Understanding, training: Labels, notices: list[str]
) -> Rows:
    labels = read_test_labels(table, table.find(spec.label, "label"), training)
    reader = FeatureReader(found.schema, found.features.levels())
    rows = read_rows(
        table,
        reader.read(table),
        labels,
        group=spec.split.group,
        by=spec.by,
        weight=spec.weight,
        value=spec.value,
    )
    # The test rows' times are used only for a warning, so unreadable ones are not an error.
    with suppress(InputError):
        if time := spec.split.time and table.match(spec.split.time):
            rows = replace(rows, times=read_figures(table, time)[rows.numbers - 1])
    notices += [*table.notices, *reader.notices(), *unlabelled_notices(table, labels)]
    notices += amount_notices(table, labels, rows, spec.value)
    return rows


def _guarantee_shortfall(spec: Spec, layout: Layout, calibration: Rows) -> str | None:
    """Why the threshold will have no guarantee, or None if it will have one."""
    if spec.flips_labels:
        return "label_noise flips labels outside the test, so the threshold has no guarantee."
    plan, rows, limited = layout.plan, layout.rows, layout.plan.target.limits_positives
    name = cautions.class_name(limited, rows)
    if spec.split.time is not None:
        basis = f"{calibration.units(limited):,} {name}" if len(calibration) else "the folds"
        return (
            "Later rows may differ from earlier ones, so the threshold has no guarantee. "
            f"It rests on {basis}."
        )
    if not rows.has_even_weights(limited):
        if spec.threshold.require_guarantee:
            raise InputError(
                f"threshold.require_guarantee: The weights of the {plan.target.limited_class}s "
                "differ, and then there is no guarantee."
            )
        return cautions.uneven_weights(plan.target, plan.confidence, calibration)
    if calibration.units(limited) >= plan.calibration_minimum:
        return None
    shortfall = (
        f"To guarantee {plan.target} with {plan.confidence * 100:g}% confidence takes "
        f"{plan.calibration_minimum:,} calibration {name}, and so {plan.rows_for_guarantee():,} "
        f"{name} in all; the table has {rows.units(limited):,}."
    )
    if rows.units(limited) >= plan.rows_for_guarantee():
        shortfall += " Setting so many aside would leave too little to train on."
    if spec.threshold.require_guarantee:
        raise InputError(f"threshold.require_guarantee: {shortfall}")
    if not len(calibration):
        return (
            f"{shortfall} So training keeps them all, and the threshold aims at {plan.target} on "
            "average, with no guarantee. To ask for just that, use --threshold average "
            "(`threshold.kind` in a spec)."
        )
    return f"{shortfall} The threshold is a plain quantile, with no guarantee."
