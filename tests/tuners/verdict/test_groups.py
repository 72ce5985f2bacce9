import numpy as np
import pytest
from scipy.stats import norm

from rolltune.roll import InputError
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibrate
from support.jobs import finish
from support.tables import payments, prepared

BY_CARD = {"split": {"group": "card"}, "methods": ["cslr"], "trials": 3}


def cards(groups):
    return payments().assign(card=np.random.default_rng(0).integers(groups, size=2000))


@pytest.mark.parametrize("objective", [{"fpr": 0.05}, {"tpr": 0.8}], ids=str)
@pytest.mark.parametrize("groups", [12, 300, 5000])
def test_a_group_has_one_role_and_one_fold_and_is_no_feature(groups, objective):
    frame = cards(groups)
    job = prepared(frame, objective=objective, **BY_CARD)
    folds = [job.problem.rows.take(job.problem.fold == number) for number in range(3)]
    parts = [set(frame["card"][rows.numbers - 1]) for rows in (*folds, job.calibration, job.test)]
    assert sum(map(len, parts)) == len(set.union(*parts)) == frame["card"].nunique()
    assert all(0 < rows.positive.sum() < len(rows) for rows in (*folds, job.test))
    assert "card" not in job.problem.rows.features.frame


def test_the_guarantee_counts_groups():
    few, many = (finish(prepared(cards(groups), **BY_CARD)) for groups in (40, 300))
    assert many.methods["cslr"].guaranteed and not few.methods["cslr"].guaranteed
    assert "59 calibration groups with negatives" in few.warnings[0]
    assert few.methods["cslr"].test["fpr"] < 0.12


def test_rows_with_no_group_are_each_alone():
    frame = cards(300).astype({"card": float})
    frame.loc[:999, "card"] = np.nan
    assert 150 < np.sum(prepared(frame, **BY_CARD).test.numbers <= 1000) < 250


def test_positives_in_too_few_groups_are_refused():
    frame = cards(300)
    frame.loc[frame["fraud"] == "yes", "card"] %= 3
    with pytest.raises(InputError, match=r"split.group: The 160 positives lie in 3 group\(s\)"):
        prepared(frame, **BY_CARD)


def test_large_groups_with_high_scores_do_not_break_the_budget_of_rows():
    rng, sizes, broken = np.random.default_rng(0), np.repeat([1, 20], [900, 100]), 0
    groups, shifts = np.arange(1000).repeat(sizes), 3.0 * (sizes > 1)
    for _ in range(200):
        threshold = calibrate(rng.normal(shifts)[groups], Target("fpr", 0.05), 0.95, groups)
        broken += np.average(norm.sf(threshold.value - shifts), weights=sizes) > 0.05
    assert broken <= 16
