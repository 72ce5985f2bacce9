import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.encoding.encoder import Encoder
from rolltune.roll.data.encoding.encodings import target_encoding
from rolltune.roll.data.encoding.preprocessing import Preprocessor


def encoded(training, new):
    return Preprocessor.fit(Features(training)).transform(Features(new))


def test_numbers_are_scaled_by_the_training_rows_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    training, new = (pd.DataFrame(rng.normal(m, 3, (99, 2)), columns=["a", "b"]) for m in (5, 9))
    expected = StandardScaler().fit(training).transform(new)
    np.testing.assert_allclose(encoded(training, new), expected, atol=1e-6)


def test_gaps_are_filled_and_flagged_and_levels_unseen_in_training_set_nothing():
    frame = pd.DataFrame({"n": [1, 3, np.nan, 7], "c": pd.Categorical(["b", "a", "a", "z"])})
    expected = [[-1, 0, 0, 1], [1, 0, 1, 0], [0, 1, 1, 0], [5, 0, 0, 0]]
    assert encoded(frame[:3], frame).tolist() == expected


def test_a_new_level_in_another_case_is_the_known_one_unless_case_matters():
    training, new = (
        pd.DataFrame({"c": pd.Categorical(c)}) for c in (["de", "aa", "Aa"], ["DE", "AA"])
    )
    assert encoded(training, new).tolist() == [[1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    "is_positive",
    [
        lambda at: at.day_of_week >= 5,
        lambda at: at.hour < 5,
        lambda at: at.month == 7,
        lambda at: at.year > 2023,
    ],
)
def test_a_linear_model_can_learn_from_a_date(is_positive):
    at = pd.date_range("2022", "2025", periods=1500).round("s").as_unit("ms")
    matrix, positive = encoded(*[pd.DataFrame({"at": at})] * 2), is_positive(at)
    scores = LogisticRegression().fit(matrix, positive).decision_function(matrix)
    assert roc_auc_score(positive, scores) > 0.99


def test_many_levels_inform_without_a_row_seeing_its_own_label():
    rng = np.random.default_rng(0)
    shops, unrelated = rng.integers(0, 1000, (2, 16_000))
    positive = rng.random(16_000) < np.where(shops % 10 == 0, 0.6, 0.02)
    frame = pd.DataFrame({"shop": shops, "unrelated": unrelated}).astype(str).astype("category")
    training, new = Features(frame[:8000]), Features(frame[8000:])
    preprocessor, own = Encoder(Rows(training, positive[:8000], np.arange(8000))).encoded(
        "additive"
    )
    assert roc_auc_score(positive[8000:], preprocessor.transform(new)[:, 10]) > 0.8
    assert roc_auc_score(positive[:8000], own[:, 21]) == pytest.approx(0.5, abs=0.05)


def test_a_level_leans_the_same_way_whichever_class_is_rarer():
    codes = np.array([0] * 10 + [1] * 10)
    for positives in (9, 11):
        first, second = target_encoding(codes, np.arange(20) < positives, 2)
        assert first > 0 > second
