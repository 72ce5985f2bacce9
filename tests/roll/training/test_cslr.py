import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from rolltune.roll.training.cslr import fit_cslr
from rolltune.roll.training.deadline import DeadlinePassed, deadline
from support.folds import fold_of

pytestmark = pytest.mark.usefixtures("either_path")


def fit(features, positive, settings):
    c_pos, c_neg, l2 = np.array(settings, dtype=float).T
    fold = fold_of(features.astype(np.float32), positive)
    pack = fit_cslr(*fold, c_pos=c_pos, c_neg=c_neg, l2=l2)
    return pack.weights["linear"], pack.weights["bias"]


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    positive = rng.random(3000) < 0.05
    features = rng.normal(size=(3000, 5)) @ rng.normal(size=(5, 5)) + positive[:, None]
    return features.astype(np.float32).astype(float), positive


def test_each_model_of_a_pack_matches_scikit_learn(rows):
    features, positive = rows
    settings = [(1, 1, 1e-2), (500, 1, 1e-8), (0.05, 1, 10), (20, 0.3, 1e-4)]
    for (c_pos, c_neg, l2), weights, bias in zip(settings, *fit(*rows, settings), strict=True):
        reference = LogisticRegression(
            C=1 / (l2 * len(features)),
            class_weight={True: c_pos, False: c_neg},
            solver="newton-cholesky",
            tol=1e-12,
        ).fit(features, positive)
        np.testing.assert_allclose(weights, reference.coef_[0], rtol=1e-6, atol=1e-8)
        assert bias == pytest.approx(reference.intercept_[0], rel=1e-6)


def test_separable_rows_with_collinear_columns_converge():
    positive = np.arange(200) < 20
    features = np.column_stack([positive, ~positive, positive * 1e3]).astype(float)
    weights, bias = fit(features, positive, [(1, 1, 1e-8), (500, 1, 1e-12)])
    np.testing.assert_array_equal(weights @ features.T + bias[:, None] > 0, [positive, positive])


def test_a_model_that_overflows_fails_alone(rows):
    weights, _ = fit(*rows, [(np.inf, 1, 1e-3), (3, 1, 1e-3)])
    assert np.isnan(weights[0]).all()
    np.testing.assert_allclose(weights[1], fit(*rows, [(3, 1, 1e-3)])[0][0], rtol=1e-9)


def test_training_stops_at_its_deadline(rows):
    with deadline(0), pytest.raises(DeadlinePassed):
        fit_cslr(*fold_of(*rows), c_pos=np.ones(1), c_neg=np.ones(1), l2=np.ones(1))
