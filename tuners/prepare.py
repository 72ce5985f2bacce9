"""Check a spec against its tables and divide the rows. Whatever can be refused is refused here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rolltune.roll import fused
from rolltune.roll.data.columns import Kind, infer_kinds, read_features
from rolltune.roll.data.labels import Labels, read_labels, read_test_labels
from rolltune.roll.data.preprocessing import Preprocessor
from rolltune.roll.data.splits import SplitPlan
from rolltune.roll.data.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.target import Target
from rolltune.roll.thresholds import calibration_minimum
from rolltune.tuners.results import DataSummary
from rolltune.tuners.spec import Spec

if TYPE_CHECKING:
    from rolltune.roll.own_scorer import OwnScorer


@dataclass(frozen=True)
class Rows:
    """Labelled rows, with their numbers in their table, counted from 1."""

    features: pd.DataFrame
    positive: np.ndarray
    numbers: np.ndarray

    def __len__(self) -> int:
        return len(self.positive)

    def take(self, selection: np.ndarray) -> "Rows":
        return Rows(
            self.features.iloc[selection], self.positive[selection], self.numbers[selection]
        )


@dataclass(frozen=True)
class Problem:
    """All that workers are given: the tuning rows, and each one's fold. No test row is here.

    `preprocessor` is fitted to all of these rows, for the final models; folds fit their own.
    """

    spec: Spec
    rows: Rows
    fold: np.ndarray
    preprocessor: Preprocessor
    own_scorer: "OwnScorer | None" = None


@dataclass(frozen=True)
class PreparedJob:
    """`can_compare` says whether the test rows are enough for an interval to hold."""

    problem: Problem
    columns: list[str]
    calibration: Rows
    test: Rows
    can_compare: bool
    data: DataSummary
    warnings: list[str]

    @property
    def spec(self) -> Spec:
        """The spec with every default filled in."""
        return self.problem.spec


def prepare_job(spec: Spec, table: Table, test_table: Table | None = None) -> PreparedJob:
    label = table.find(spec.label, "label")
    ignored = [table.find(name, "ignore") for name in spec.ignore]
    labels = read_labels(table, label, spec.positive)
    plan = SplitPlan(
        target=spec.objective.target,
        confidence=spec.threshold.confidence,
        test_fraction=spec.split.test_fraction if test_table is None else 0,
        calibration_fraction=spec.split.calibration_fraction,
        folds=spec.split.folds,
    )
    splits = plan.split(labels.positive, spec.seed)

    kinds, warnings = infer_kinds(table, [c for c in table.columns if c not in (label, *ignored)])
    if not kinds:
        raise InputError(" ".join([f"{table.name} has no column to learn from.", *warnings]))
    rows = _labelled_rows(table, kinds, labels, warnings)
    if test_table is None:
        test = rows.take(splits.test)
    else:
        test_labels = read_test_labels(test_table, test_table.find(label, "label"), labels)
        test = _labelled_rows(test_table, kinds, test_labels, warnings)

    if len(splits.calibration) < plan.calibration_minimum:
        shortfall = _guarantee_shortfall(plan, rows)
        if spec.threshold.require_guarantee:
            raise InputError(f"threshold.require_guarantee: {shortfall}")
        warnings.append(f"{shortfall} The threshold is a plain quantile, with no guarantee.")
    untestable = None if spec.objective.metric == "auc" else _test_shortfall(plan.target, test)
    if untestable:
        warnings.append(untestable)
    if not fused.available() and not spec.resources.gpus:
        warnings.append(fused.MISSING)

    filled_in = {
        # These are the ids that an upload gives, so a stored spec can be posted to a server.
        "dataset": table.file_hash,
        "test_dataset": None if test_table is None else test_table.file_hash,
        "label": label,
        "positive": labels.positive_label,
        "ignore": ignored,
        "space": {method: spec.domains(method) for method in spec.methods},
    }
    tuning = rows.take(splits.tuning)
    preprocessor = Preprocessor.fit(tuning.features)
    warnings += [f"Test rows: {notice}" for notice in preprocessor.surprises(test.features)]
    return PreparedJob(
        problem=Problem(spec.model_copy(update=filled_in), tuning, splits.fold, preprocessor),
        columns=[column for column in table.columns if column != label],
        calibration=rows.take(splits.calibration),
        test=test,
        can_compare=untestable is None,
        data=DataSummary(
            rows=len(rows),
            features=len(table.columns) - 1,
            positives=int(rows.positive.sum()),
            positive_label=labels.positive_label,
            tuning_rows=len(splits.tuning),
            calibration_rows=len(splits.calibration),
            test_rows=len(test),
        ),
        warnings=warnings,
    )


def _labelled_rows(
    table: Table, kinds: dict[str, Kind], labels: Labels, warnings: list[str]
) -> Rows:
    if unlabelled := len(table) - len(labels.rows):
        warnings.append(f"Left out {unlabelled:,} row(s) of {table.name} that have no label.")
    return Rows(read_features(table, kinds).iloc[labels.rows], labels.positive, labels.rows + 1)


def _limited_count(target: Target, rows: Rows) -> int:
    return int(np.sum(rows.positive == (target.limited_class == "positive")))


def _guarantee_shortfall(plan: SplitPlan, rows: Rows) -> str:
    name = plan.target.limited_class
    return (
        f"To guarantee {plan.target} with {plan.confidence * 100:g}% confidence takes "
        f"{plan.calibration_minimum:,} calibration {name}s, and so {plan.rows_for_guarantee():,} "
        f"{name}s in all; the table has {_limited_count(plan.target, rows):,}."
    )


def _test_shortfall(target: Target, test: Rows) -> str | None:
    # With fewer rows, none at all may lie beyond the true threshold, more than 2.5% of the time.
    needed, count = calibration_minimum(target.tail, 0.975), _limited_count(target, test)
    if count >= needed:
        return None
    return (
        f"The test has {count:,} {target.limited_class}s, and an interval at {target} needs "
        f"{needed:,}. The intervals are not reliable, and no winner is claimed."
    )
