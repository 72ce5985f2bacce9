import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from rolltune.roll import load_model
from rolltune.roll.training.cslr import fit_cslr
from rolltune.tuners import tune
from support.folds import fold_of
from support.product import ONE_SPLIT


def documents(rows, width):
    """Each has 23 words at random. In most positives, two come from the first 150."""
    rng = np.random.default_rng(0)
    positive = rng.random(rows) < 0.2
    words = rng.integers(0, width, (rows, 23))
    is_marked = positive ^ (rng.random(rows) < 0.1)
    words[is_marked, :2] = rng.integers(0, min(width, 150), (is_marked.sum(), 2))
    entries = np.ones(words.size), (np.arange(rows).repeat(23), words.ravel())
    return sparse.csr_matrix(entries, (rows, width)), positive


@pytest.mark.parametrize("is_sparse", [True, False])
def test_cslr_with_no_hessian_matches_scikit_learn(is_sparse):
    matrix, positive = documents(600, 500)
    features = (matrix if is_sparse else matrix.toarray()).astype(np.float32)
    c_pos, l2 = np.array([4, 0.5]), np.array([1e-2, 1e-4])
    found = fit_cslr(*fold_of(features, positive), c_pos=c_pos, c_neg=np.ones(2), l2=l2)
    for number in range(2):
        peer = LogisticRegression(
            C=1 / (600 * l2[number]),
            class_weight={1: c_pos[number], 0: 1},
            solver="newton-cholesky",
            tol=1e-12,
        ).fit(matrix, positive)
        np.testing.assert_allclose(found.weights["linear"][number], peer.coef_[0], atol=2e-3)


def test_a_wide_sparse_table_is_tuned_and_scored_without_being_made_dense(tmp_path):
    X, y = documents(2000, 50_000)
    methods = ["cslr", "roll", "trees", "roll-blend"]
    few = {"trees": {"rounds": 10}, "roll": {"lr": 1e-4}}
    options = {"methods": methods, "space": few, "trials": 1} | ONE_SPLIT
    tune(X[:400, :50], y[:400], executor="local", **options)  # Imports.
    tracemalloc.start()
    result = tune(X, y, fpr=0.05, executor="local", **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.shape[0] * X.shape[1] * 4 / 4

    result.save(tmp_path / "out")
    test = result.test_scores.numbers - 1
    rest = np.setdiff1d(np.arange(2000), test)
    peer = LogisticRegression().fit(X[rest], y[rest]).decision_function(X[test])
    dump_svmlight_file(X[test[:9]], y[test[:9]], str(tmp_path / "new"), zero_based=False)
    for method in methods:
        model, scores = (
            load_model(tmp_path / "out" / "models" / method),
            result.test_scores.scores[method],
        )
        np.testing.assert_array_equal(model.decision_function(X[test]), scores)
        np.testing.assert_array_equal(model.decision_function(tmp_path / "new"), scores[:9])
        if method != "trees":
            assert result.methods[method].test["auc"] > roc_auc_score(y[test], peer) - 0.03
            queue = model.review(X[test], reasons=1, top=5)
            words = [int(reason[1:].partition("=")[0]) - 1 for reason in queue["reason_1"]]
            assert max(words) < 150 and X[test[queue["row"] - 1], words].all()


def test_a_narrow_sparse_matrix_gives_what_the_dense_one_does():
    X, y = documents(600, 120)
    thin, dense = (tune(x, y, methods="cslr", trials=2, executor="local") for x in (X, X.toarray()))
    assert thin.trials == dense.trials


def test_a_model_of_sparse_columns_takes_dense_rows_too():
    X, y = documents(600, 500)
    model = tune(X, y, methods="cslr", trials=1, executor="local").models["cslr"]
    frame = pd.DataFrame(X.toarray(), columns=model.columns[:-1]).iloc[:, ::-1]
    np.testing.assert_array_equal(model.decision_function(frame), model.decision_function(X))
