"""Training and encoding with row weights."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from rolltune.roll import CostSensitiveLR, InputError, ROLLClassifier
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.encoding.encoder import Encoder
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.roc.metrics import auc
from rolltune.roll.training.batches import draw_batches
from rolltune.roll.training.cslr import fit_cslr
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.tuners.methods import METHOD_SETS, METHODS
from rolltune.tuners.methods.portfolio import PORTFOLIO
from rolltune.tuners.worker.evaluate import train
from support.folds import TARGET, configured

ON_A_CPU = [name for name, (method, _) in PORTFOLIO.items() if method.scorer != "deep"]
RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 3)).astype(np.float32)
Y = X[:, 0] + RNG.normal(size=600) > 1.2
# A third of the rows follow the first column. The rest run the other way, with next to no weight.
IS_TRUE = np.arange(600) < 200
MISLEADING = np.where(IS_TRUE, X[:, 0] > 0.5, X[:, 0] < -0.5), np.where(IS_TRUE, 1, 1e-4)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("weights", [RNG.lognormal(size=600), np.where(Y, 1.0, 10)])
def test_weighted_cslr_matches_scikit_learn(form, weights):
    costs = {"c_pos": np.array([3.0]), "c_neg": np.array([0.5]), "l2": np.array([0.01])}
    ours = fit_cslr(TrainingRows(form(X), Y, weights), Context(), **costs).weights
    theirs = LogisticRegression(C=100 / weights.sum(), class_weight={1: 3, 0: 0.5}, tol=1e-10)
    theirs.fit(X.astype(float), Y, weights)
    assert ours["linear"] == pytest.approx(theirs.coef_, abs=1e-4)
    assert ours["bias"] == pytest.approx(theirs.intercept_, abs=1e-4)


def test_rows_are_drawn_in_proportion_to_their_weights():
    positive, weights = np.arange(40) < 10, np.tile([1.0, 2, 3, 4, 10], 8)
    batches = draw_batches(positive, (30, 10), 1000, 0, weights)
    assert np.bincount(batches.rows.ravel()) / 1000 == pytest.approx(weights / 4, abs=0.08)
    assert not positive[batches.rows[:, :30]].any()


@pytest.mark.parametrize(
    ("method", "given"),
    [(m, {}) for m in [*METHOD_SETS["best"], "lr-undersample", "coteaching", *ON_A_CPU]]
    + [("roll-deep", {"width": 8, "steps": 5})]
    + [("roll", {"teacher": "stack"}), ("roll-linear", {"teacher": "stack"})],
)
def test_a_method_heeds_the_weights(method, given, brief_training):
    # A combiner is given two members, of which the second is right about the light rows.
    is_combiner = method in METHODS and METHODS[method].inputs == "members"
    features = X[:, :1] * np.float32([1, -1]) if is_combiner else X
    params = PORTFOLIO[method][1] if method in PORTFOLIO else configured(method, **given)
    rows = TrainingRows(features, *MISLEADING)
    (scores,) = train(method, rows, Context(TARGET), [params]).scores(features)
    assert auc(scores[X[:, 0] <= 0.5], scores[X[:, 0] > 0.5]) > 0.9


def test_a_method_that_cannot_heed_them_refuses():
    with pytest.raises(InputError, match="auc-dfo cannot take row weights"):
        train("auc-dfo", TrainingRows(X, *MISLEADING), Context(), [configured("auc-dfo")])


def test_numbers_are_standardised_as_repeated_rows_would_be():
    frame, weights = pd.DataFrame({"x": [1.0, np.nan, 5, 20, 7]}), np.array([3, 1, 1, 4, 0])
    (ours,) = Preprocessor.fit(Features(frame), weights=weights).columns
    (repeated,) = Preprocessor.fit(Features(frame.loc[frame.index.repeat(weights)])).columns
    assert dict(ours) == pytest.approx(dict(repeated))


def test_what_is_learnt_of_categories_follows_the_weights():
    positive, weights = MISLEADING
    levels = pd.Series(np.argsort(np.argsort(X[:, 0])) // 15).astype(str).astype("category")
    features = Features(pd.DataFrame({"a": levels, "b": levels}))
    encoding, _ = Encoder(Rows(features, positive, np.arange(600), weights=weights)).encoded(
        "codes"
    )
    matrix, is_high = encoding.transform(features), X[:, 0] > 0.5
    kinds = ["target", "target", *(derived.kind for derived in encoding.derived)]
    assert {"level score", "cross"} < set(kinds)
    for kind, column in zip(kinds, matrix.T, strict=True):
        assert kind == "frequency" or auc(column[~is_high], column[is_high]) > 0.9, kind


def test_the_linear_estimator_takes_a_weight_of_2_as_two_rows():
    weights = np.random.default_rng(1).integers(0, 3, 600)
    ours = CostSensitiveLR().fit(X, Y, sample_weight=weights)
    repeated = CostSensitiveLR().fit(X.repeat(weights, axis=0), Y.repeat(weights))
    assert ours.decision_function(X) == pytest.approx(repeated.decision_function(X), abs=1e-9)


def test_the_roll_estimator_guarantees_only_with_equal_negatives(brief_training):
    roll = ROLLClassifier(0.1, scorer="linear")
    assert roll.fit(X, Y, sample_weight=np.where(Y, 1 + np.arange(600) % 3, 10)).guaranteed_
    with pytest.warns(UserWarning, match="negatives need equal weights"):
        flags = roll.fit(X, *MISLEADING).predict(X)
    assert not roll.guaranteed_ and flags[X[:, 0] > 0.5].mean() > 0.8
    assert flags[X[:, 0] <= 0.5].mean() < 0.2


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (np.where(np.arange(600) == 7, -1, 1), r"sample_weight\[7\] is -1"),
        (np.full(600, np.nan), "is nan"),
        (["a"] * 600, "must hold numbers"),
        (np.ones(5), r"shape \(5,\)"),
        (np.zeros(600), "zero for every row"),
    ],
)
def test_an_estimator_refuses_bad_weights(weights, cause):
    with pytest.raises(InputError, match=cause):
        CostSensitiveLR().fit(X, Y, sample_weight=weights)
