"""Warnings about data and results that make a job's figures unreliable."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.encoding.encodings import days_of
from rolltune.roll.data.encoding.preprocessing import Preprocessor, Surprises
from rolltune.roll.errors import InputError, quoted
from rolltune.roll.roc.metrics import auc
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibrate, calibration_minimum
from rolltune.tuners.results import Figures, OperatingPoint, Trial
from rolltune.tuners.space import Range
from rolltune.tuners.spec import Objective, Spec

_FEW_TEST_ROWS = 30
_REPEATED_SHARE = 0.02
_GIVEAWAY_AUC, _ROWS_SAMPLED = 0.995, 5000
_EDGE, _NEAR_THE_EDGE = 0.01, 0.15
_COSTLY_MARGIN = 0.15


def class_name(positive: bool, rows: Rows) -> str:
    """The name of what `Rows.units` counts, such as "positives" or "groups with positives"."""
    name = "positives" if positive else "negatives"
    return name if rows.groups is None else f"groups with {name}"


def interval_shortfall(target: Target, test: Rows) -> str | None:
    """A warning if the test set is too small for a valid interval at the target, or None."""
    # With fewer rows, the chance that none lies beyond the true threshold exceeds 2.5%.
    limited = target.limits_positives
    needed, count = calibration_minimum(target.tail, 0.975), test.effective_units(limited)
    if count >= needed:
        return None
    by_weight = "" if test.has_even_weights(limited) else "in effect, by their weights, "
    return (
        f"The test has {by_weight}{count:,} {class_name(limited, test)}, and an interval at "
        f"{target} needs {needed:,}. The intervals at that rate are not reliable."
    )


def can_compare(objective: Objective, test: Rows) -> bool:
    return objective.metric == "auc" or interval_shortfall(objective.target, test) is None


def few_test_rows(test: Rows) -> Iterator[str]:
    for positive, rate in ((True, "TPR"), (False, "FPR")):
        if (count := test.units(positive)) < _FEW_TEST_ROWS:
            yield (
                f"The test has only {count} {class_name(positive, test)}, so each one moves the "
                f"{rate} by {100 / count:.0f} points. Go by the intervals."
            )
        elif (effective := test.effective_units(positive)) < _FEW_TEST_ROWS:
            held = "value" if positive and test.values is not None else "weight"
            yield (
                f"A few of the test's {count:,} {class_name(positive, test)} hold most of their "
                f"{held}, so they say only as much as {effective} equal ones. Go by the intervals."
            )


def check_values(name: str | None, where: str, rows: Rows) -> None:
    """Refuse values by which nothing can be caught, or that are known only for positives."""
    if rows.values is None:
        return
    if not rows.values[rows.positive].any():
        raise InputError(
            f"value: Column {name!r} is 0 or empty for every positive of {where}, so there is no "
            "value to catch."
        )
    if not rows.values[~rows.positive].any():
        raise InputError(
            f"value: Column {name!r} is 0 or empty for every negative of {where}, so it gives the "
            "label away. Name what is at stake in each row, such as its amount."
        )


def uneven_weights(target: Target, confidence: float, calibration: Rows) -> str:
    """What becomes of the threshold where the limited class's weights differ."""
    text = f"The weights of the {target.limited_class}s differ, so the threshold has no guarantee."
    # Whether the rows allow a margin does not depend on their scores.
    scores, groups = np.zeros(len(calibration)), calibration.groups
    if (
        len(scores)
        and calibrate(scores, target, confidence, groups, calibration.weights).has_margin
    ):
        return f"{text} It keeps a safety margin."
    return f"{text} The rows are too few for a safety margin, so it aims at {target} itself."


def of_test_rows(
    tuning: Rows, test: Rows, encoding: Preprocessor, whose: str = "the "
) -> Iterator[str]:
    """Warn of test rows that are strange to the tuning rows' `encoding`, or are too like them."""
    yield from (f"Test rows: {note}" for note in Surprises(encoding).add(test.features).notices())
    repeated = test.features.hashes().isin(tuning.features.hashes()).to_numpy()
    if any(
        part.sum() >= max(_REPEATED_SHARE * len(part), 1)
        for part in (repeated, repeated[test.positive])
    ):
        yield (
            f"{repeated.sum():,} of {whose}{len(test):,} test rows, "
            f"{repeated[test.positive].sum():,} of them positive, repeat a training row in every "
            "feature. If they are copies of one record, the test figures are too good: remove "
            "them, or name a column that groups them, with --group (`split.group` in a spec)."
        )
    if tuning.groups is not None and test.groups is not None:
        # A row with no group has its row index as its group id. Real groups have large hashes.
        shared = np.isin(test.groups, tuning.groups) & (test.groups > tuning.numbers.max())
        if shared.any():
            yield f"{shared.sum():,} test rows belong to a group that training rows have too."


def early_test_rows(rows: Rows, test: Rows, gap: float) -> Iterator[str]:
    if rows.times is None or test.times is None:
        return
    if early := np.sum(test.times < rows.times.max() + gap):
        yield (
            f"{early:,} of the {len(test):,} test rows are earlier than the latest training row"
            f"{' plus split.gap' if gap else ''}."
        )


def giveaway_columns(tuning: Rows) -> Iterator[str]:
    """Warn of likely label leakage: columns that predict the label almost perfectly alone."""
    classes = [np.flatnonzero(members) for members in (~tuning.positive, tuning.positive)]
    sample = tuning.take(np.concatenate([c[:: -(-len(c) // _ROWS_SAMPLED)] for c in classes]))
    aucs = {n: _single_column_auc(c, sample.positive) for n, c in sample.features.frame.items()}
    if names := [name for name, area in aucs.items() if area >= _GIVEAWAY_AUC]:
        yield (
            f"Each of these columns all but gives the label away by itself: {quoted(names)}. "
            "If one is not known when a row is scored, leave it out with --ignore "
            "(`ignore` in a spec)."
        )


def _single_column_auc(column: pd.Series, positive: np.ndarray) -> float:
    if isinstance(column.dtype, pd.CategoricalDtype):
        # Target-encode on the even rows and score the odd rows, or rare levels would look perfect.
        codes, levels = column.cat.codes.to_numpy(), len(column.cat.categories)
        positives = np.bincount(codes[::2], positive[::2], levels)
        rates = (positives + positive.mean()) / (np.bincount(codes[::2], minlength=levels) + 1)
        views, positive = [rates[codes[1::2]]], positive[1::2]
    else:
        values = days_of(column) if column.dtype.kind == "M" else column.to_numpy()
        views = [np.nan_to_num(values, nan=gap) for gap in (-np.inf, np.inf)]
    return max(0.5 + abs(auc(view[~positive], view[positive]) - 0.5) for view in views)


def best_on_an_edge(spec: Spec, best: Trial, trials: list[Trial]) -> Iterator[str]:
    """Warn of each parameter whose best value is at the edge of its range.

    There is no warning if a trial well inside the range did as well: that indicates a plateau.
    """
    assert best.value is not None
    loss = spec.objective.as_loss
    as_good = [t for t in trials if t.value is not None and loss(t.value) <= loss(best.value)]
    for name, domain in spec.domains(best.method).items():
        if isinstance(domain, Range) and domain.size > 1:
            for side, edge in (("low", domain.low), ("high", domain.high)):
                places = (domain.locate(trial.params[name]) for trial in (best, *as_good))
                own, *all_good = (abs(place - domain.locate(edge)) for place in places)
                if own <= _EDGE and max(all_good) <= _NEAR_THE_EDGE:
                    yield (
                        f"The best {name} of {best.method}, {best.params[name]:.3g}, is on the "
                        f"{side} edge of its range. A wider one in the spec's space may do better."
                    )


def costly_margin(
    method: str, found: Figures, average: OperatingPoint, target: Target, calibration: Rows
) -> Iterator[str]:
    """Warn if the guaranteed threshold does much worse on the test rows than the `average` one.

    With few calibration rows, a single outlier among them can set the threshold.
    """
    rate, other = (
        ("tpr", average.test_positives) if target.kind == "fpr" else ("fpr", average.test_negatives)
    )
    delivered, possible, title = found.test[rate], other.share, rate.upper()
    if other.value:
        delivered, possible, title = (
            found.test["value_caught"],
            other.value.share,
            "a value share of",
        )
    lost = possible - delivered if rate == "tpr" else delivered - possible
    if found.guaranteed and lost >= _COSTLY_MARGIN:
        limited = target.limits_positives
        count, name = calibration.units(limited), class_name(limited, calibration)
        yield (
            f"The guarantee is costly: on the test rows, the threshold of {method} gives "
            f"{title} {delivered:.2f}, where one that aims at {target} on average gives "
            f"{possible:.2f}. It rests on {count:,} calibration {name}. To give up the guarantee "
            "and train on those too, use --threshold average (`threshold.kind` in a spec)."
        )
