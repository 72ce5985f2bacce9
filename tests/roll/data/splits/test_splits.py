import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolltune.roll import InputError
from rolltune.roll.data.splits.plan import SplitPlan
from rolltune.roll.roc.target import Target

targets = st.sampled_from([Target("fpr", 0.01), Target("fpr", 0.2), Target("tpr", 0.9)])


def plan(target):
    return SplitPlan(target, confidence=0.95, test_fraction=0.2, calibration_fraction=0.2, folds=3)


def labels(negatives, positives):
    return np.arange(negatives + positives) >= negatives


@given(st.integers(35, 3000), st.integers(35, 300), targets, st.integers(0, 9))
def test_every_row_has_one_role_and_every_fold_has_both_classes(negatives, positives, target, seed):
    positive = labels(negatives, positives)
    splits = plan(target).split(positive, seed)
    assert sorted([*splits.tuning, *splits.calibration, *splits.test]) == list(range(len(positive)))
    assert set(positive[splits.calibration]) == {target.kind == "tpr"}
    assert abs(positive[splits.test].sum() - positives / 5) < 1
    for members in (positive, ~positive):
        sizes = np.bincount(splits.fold[members[splits.tuning]], minlength=3)
        assert sizes.min() > 0 and np.ptp(sizes) <= 1


@pytest.mark.parametrize(("fpr", "minimum"), [(0.05, 59), (0.01, 299), (0.001, 2995)])
def test_the_count_that_is_said_to_give_the_guarantee_is_the_least_that_does(fpr, minimum):
    chosen = plan(Target("fpr", fpr))
    needed = chosen.rows_for_guarantee()
    assert len(chosen.split(labels(needed, 30), 0).calibration) == minimum
    assert len(chosen.split(labels(needed - 1, 30), 0).calibration) < minimum


def test_too_few_positives_are_refused_with_the_count_that_is_enough():
    chosen = plan(Target("fpr", 0.01))
    with pytest.raises(InputError, match="Too few positives: the table has 9, and at least 10"):
        chosen.split(labels(1000, 9), 0)
    positive = labels(1000, 10)
    assert positive[chosen.split(positive, 0).tuning].sum() == 8
