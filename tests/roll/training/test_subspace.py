import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from rolltune.roll.training import subspace
from rolltune.roll.training.cslr import fit_cslr
from rolltune.roll.training.network_start import network_start, start_in_subspace
from support.folds import fitted, fold_of


def wide_fold(rows, width):
    positive = np.arange(rows) % 5 == 0
    features = np.random.default_rng(0).normal(size=(rows, width)).astype(np.float32)
    features[positive, :10] += 1
    return fold_of(features, positive)


def test_cslr_in_the_span_of_the_rows_matches_scikit_learn_on_all_the_columns():
    fold = wide_fold(60, 300)
    features, positive = fold.rows.features, fold.rows.positive
    # Repeated rows make the span smaller than their number.
    features[50:] = features[:10]
    pack = fit_cslr(*fold, c_pos=np.array([4.0]), c_neg=np.ones(1), l2=np.array([0.1]))
    span, _ = fold.rows.cache[subspace.row_span, fold.context]
    assert span.basis.shape == (50, 300)
    reference = LogisticRegression(
        C=1 / (0.1 * 60), class_weight={True: 4, False: 1}, solver="newton-cholesky", tol=1e-12
    ).fit(features.astype(float), positive)
    np.testing.assert_allclose(pack.weights["linear"], reference.coef_, atol=1e-6)
    np.testing.assert_allclose(pack.weights["bias"], reference.intercept_, atol=1e-5)


def test_a_network_trains_on_few_inputs_and_loses_nothing_of_its_start():
    fold = wide_fold(60, 300)
    _, reduced, _ = start_in_subspace(*fold)
    assert reduced.features.shape[1] <= 33
    network, unseen = network_start(*fold), wide_fold(200, 300).rows.features[60:]
    expected = network.as_scorer(network.start).scores(unseen)[0]
    still, moved = fitted("bce", fold, {"lr": 0}, {"lr": 0.01}).scores(unseen)
    np.testing.assert_allclose(still, expected, atol=1e-4)
    assert np.abs(moved - expected).max() > 0.01


@pytest.mark.parametrize(
    ("rows", "width", "is_wide"), [(60, 256, False), (60, 257, True), (2570, 257, False)]
)
def test_only_tables_with_many_columns_for_their_rows_are_reduced(rows, width, is_wide):
    assert subspace.is_wide(wide_fold(rows, width).rows) == is_wide
