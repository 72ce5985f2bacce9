"""Which rows a job tunes, calibrates and judges on."""

import numpy as np
import pandas as pd
import pytest

from rolltune.roll import InputError
from rolltune.roll.roc.thresholds import guaranteed_rank
from support.tables import payments, prepared

ROWS = np.arange(2000)
DAY = np.random.default_rng(1).integers(0, 200, 2000)
DATED = payments().assign(day=pd.Timestamp("2024-01-01") + pd.to_timedelta(DAY, "D"))


def laid_out(frame=None, test=None, spec=(), **split):
    return prepared(frame, test, split={"outer_folds": None} | split, **dict(spec))


def known(splits):
    return np.concatenate([splits.tuning, splits.calibration])


@pytest.mark.parametrize("group", [None, "card"])
def test_each_row_is_tested_once_by_a_fold_that_knows_neither_it_nor_its_group(group):
    cards = ROWS // 3 if group else ROWS
    job = laid_out(payments().assign(card=cards), group=group)
    folds = job.problem.outer.splits.values()
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(ROWS)
    for fold in folds:
        assert not set(cards[fold.test]) & set(cards[known(fold)])
        assert not set(cards[fold.tuning]) & set(cards[fold.calibration])
        assert job.test.positive[fold.test].sum() == pytest.approx(160 / 3, abs=2)
    assert job.data.judged_rows == 2000 and job.spec.split.outer_folds == 3


def test_the_delivered_model_has_every_row():
    job = laid_out()
    assert sorted([*job.problem.rows.numbers, *job.calibration.numbers]) == list(ROWS + 1)
    assert job.problem.rows.positive.sum() == 160


def test_a_single_split_where_it_is_asked_for_or_holds_plenty():
    plenty = payments(12_000, 5000)
    for job in (laid_out(test_fraction=0.2), laid_out(outer_folds=1), laid_out(plenty)):
        assert job.problem.outer is None and len(job.test) == 0.2 * job.data.rows
    overruled = laid_out(test=payments(seed=1), outer_folds=4)
    assert overruled.problem.outer is None
    assert "split.outer_folds is not used" in " ".join(overruled.warnings)


@pytest.mark.parametrize("split", [{}, {"outer_folds": 1}, {"test_fraction": 0.3}], ids=str)
def test_a_jobs_own_spec_gives_the_same_rows_again(split):
    job = laid_out(**split)
    again = laid_out(**job.spec.split.model_dump())
    assert again.spec.split == job.spec.split
    np.testing.assert_array_equal(again.calibration.numbers, job.calibration.numbers)
    np.testing.assert_array_equal(again.test.numbers, job.test.numbers)


def test_folds_that_leave_too_few_positives_are_refused_only_if_asked_for():
    few = payments(300, 11)
    assert len(laid_out(few).problem.outer_folds) == 5
    with pytest.raises(InputError, match=r"split\.outer_folds: Fold 1 of 2 cannot be made"):
        laid_out(few, outer_folds=2)


@pytest.mark.parametrize("gap", [0, 10])
def test_each_period_is_tested_by_its_past_less_the_gap(gap):
    folds = list(laid_out(DATED, time="day", gap=gap).problem.outer.splits.values())
    for fold in folds:
        assert DAY[fold.test].min() - DAY[known(fold)].max() == gap + 1
    tested = np.concatenate([fold.test for fold in folds])
    assert sorted(tested) == list(ROWS[DAY[tested].min() <= DAY])
    assert len(folds) == 3 and len(tested) == pytest.approx(1000, abs=15)


def test_a_gap_needs_times_and_must_leave_a_past():
    with pytest.raises(InputError, match="needs time"):
        laid_out(gap=3)
    with pytest.raises(InputError, match=r"split\.gap: It is so long"):
        laid_out(DATED, time="day", gap=400)


@pytest.mark.parametrize("outer_folds", [1, 3])
def test_groups_that_span_all_the_time_leave_a_usable_test(outer_folds):
    cards = ROWS % 100
    job = laid_out(DATED.assign(card=cards), time="day", group="card", outer_folds=outer_folds)
    assert len(job.test) >= (200 if outer_folds == 1 else 500) - 10
    assert len(job.problem.rows) > 400
    pairs = [(job.problem.rows.numbers - 1, job.test.numbers - 1)]
    if job.problem.outer:
        pairs = [(known(fold), fold.test) for fold in job.problem.outer.splits.values()]
    for past, test in pairs:
        assert DAY[past].max() < DAY[test].min() and not set(cards[past]) & set(cards[test])


def test_calibration_takes_the_negatives_that_training_can_spare():
    def calibration(positives):
        return len(laid_out(payments(6000, positives), spec={"objective": {}}).calibration)

    rare, common = calibration(200), calibration(2900)
    assert 0.35 * 5800 < rare <= 0.4 * 5800 and common <= 0.2 * 3100
    # With one row fewer, the guarantee would allow one false alarm fewer.
    allowed = [rows - guaranteed_rank(rows, 0.01, 0.95) for rows in (rare - 1, rare)]
    assert allowed[1] == allowed[0] + 1


def test_a_small_table_keeps_its_rows_for_training_and_says_so():
    job = laid_out(payments(300, 30), spec={"objective": {"fpr": 0.01}})
    assert (len(job.problem.rows), len(job.calibration)) == (300, 0)
    assert "--threshold average (`threshold.kind` in a spec)" in " ".join(job.warnings)
