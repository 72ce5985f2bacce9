import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score, roc_curve

from rolltune.roll.roc.metrics import auc, fpr_at_tpr, pauc, tpr_at_fpr

tied_scores = st.lists(st.integers(0, 12), min_size=1, max_size=60).map(np.array)
rates = st.integers(1, 99).map(lambda percent: percent / 100)


def joined(negatives, positives):
    return np.repeat([0, 1], [len(negatives), len(positives)]), np.append(negatives, positives)


@given(tied_scores, tied_scores, rates)
def test_the_metrics_match_scikit_learns_curve(negatives, positives, rate):
    fprs, tprs, _ = roc_curve(*joined(negatives, positives), drop_intermediate=False)
    area = np.sum(np.diff(np.minimum(fprs, rate)) * tprs[:-1])
    assert tpr_at_fpr(negatives, positives, rate) == pytest.approx(tprs[fprs <= rate].max())
    assert fpr_at_tpr(negatives, positives, rate) == pytest.approx(fprs[tprs >= rate].min())
    assert pauc(negatives, positives, rate) == pytest.approx(area / rate)
    assert auc(negatives, positives) == pytest.approx(roc_auc_score(*joined(negatives, positives)))


def test_constant_scores_catch_nothing():
    assert tpr_at_fpr(np.ones(1000), np.ones(10), 0.5) == 0


def test_a_budget_that_rounds_badly_is_still_spent_whole():
    assert tpr_at_fpr(np.arange(100), np.array([70.5, 69.5]), 0.29) == 0.5
