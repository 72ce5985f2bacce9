import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from rolltune.roll.roc.scales import by_landmarks, by_rank, landmarks
from rolltune.roll.roc.target import Target

TARGETS = [Target("fpr", 0.02), Target("tpr", 0.9)]
TIED_SCORES = st.lists(st.integers(-6, 6), min_size=1, max_size=40).map(
    lambda s: np.array(s, float)
)


def test_scores_take_the_values_of_equal_rank():
    scores, others = np.random.default_rng(0).normal(size=(2, 50))
    moved = by_rank(scores, others)
    assert list(rankdata(moved)) == list(rankdata(scores)) and sorted(moved) == sorted(others)


@pytest.mark.parametrize("target", TARGETS, ids=str)
def test_a_model_that_differs_only_in_scale_gets_the_others_scores(target):
    unseen, scores = np.random.default_rng(0).normal(size=(2, 500))
    own, wanted = landmarks(3 * unseen + 7, 3 * 1.5 + 7, target), landmarks(unseen, 1.5, target)
    np.testing.assert_allclose(by_landmarks(3 * scores + 7, own, wanted), scores, atol=1e-9)


@given(TIED_SCORES, TIED_SCORES, TIED_SCORES, st.integers(-6, 6), st.sampled_from(TARGETS))
def test_moving_keeps_the_order_and_what_is_flagged(scores, unseen, other, threshold, target):
    moved = by_landmarks(scores, landmarks(unseen, threshold, target), landmarks(other, 1, target))
    assert list(rankdata(moved)) == list(rankdata(scores))
    assert list(moved > 1) == list(scores > threshold)
