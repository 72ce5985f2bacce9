import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from rolltune.roll import CostSensitiveLR, InputError, ROLLClassifier


def gaussians(rows=6000, seed=0):
    rng = np.random.default_rng(seed)
    positive = rng.random(rows) < 0.1
    return 100 + 7 * rng.normal(np.outer(positive, [3, 0, 0])), positive


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [CostSensitiveLR(), ROLLClassifier(fpr=0.01)], ids=repr)
def test_scikit_learns_checks_pass(estimator, monkeypatch):
    # The checks fit a hundred times, and none of them is about how well.
    monkeypatch.setattr("rolltune.roll.training.network_start._STEPS", 20)
    monkeypatch.setattr("rolltune.roll.training.batches._STEPS", 20)
    assert {check["status"] for check in check_estimator(estimator)} <= {"passed", "skipped"}


def test_cslr_matches_scikit_learn_on_features_as_given():
    X, y = gaussians(1000)
    ours = CostSensitiveLR(c_pos=4, l2=0.1).fit(X, y)
    oracle = LogisticRegression(C=0.01, class_weight={1: 4}, solver="newton-cholesky", tol=1e-10)
    np.testing.assert_allclose(ours.predict_proba(X), oracle.fit(X, y).predict_proba(X), atol=1e-6)
    np.testing.assert_allclose(ours.coef_, oracle.coef_, atol=1e-6)


@pytest.mark.parametrize("scorer", ["network", "linear"])
def test_roll_keeps_its_target_and_comes_near_the_optimum(scorer):
    new, truth = gaussians(100_000, seed=1)
    by_fpr = ROLLClassifier(fpr=0.02, scorer=scorer).fit(*gaussians())
    flags = by_fpr.predict(new)
    assert by_fpr.guaranteed_ and 0.005 < flags[~truth].mean() < 0.02
    assert flags[truth].mean() > norm.cdf(3 - norm.isf(flags[~truth].mean())) - 0.03
    assert (
        ROLLClassifier(tpr=0.9, scorer=scorer, confidence=0.999)
        .fit(*gaussians())
        .predict(new)[truth]
        .mean()
        > 0.9
    )


@pytest.mark.parametrize(
    "estimator", [CostSensitiveLR(3), ROLLClassifier(scorer="linear")], ids=repr
)
@pytest.mark.parametrize("names", [("ok", "fraud"), (-1, 1), (2, 1), ("no", "yes")], ids=str)
def test_any_pair_of_labels_gives_the_same_flags(estimator, names):
    X, y = gaussians(1000)
    expected = estimator.fit(X, y).predict(X)
    assert list(estimator.fit(X, np.take(names, y)).predict(X)) == list(np.take(names, expected))
    assert estimator.positive_ == names[1]


def test_a_grid_search_over_a_pipeline_finds_the_better_setting():
    rng = np.random.default_rng(0)
    y = rng.random(1500) < 0.2
    X = rng.normal(0, 1 + 3 * y[:, None], (1500, 2))
    pipeline = make_pipeline(StandardScaler(), ROLLClassifier(fpr=0.05))
    grid = {"rollclassifier__scorer": ["linear", "network"]}
    search = GridSearchCV(pipeline, grid, scoring="recall", cv=2).fit(X, y)
    assert search.best_params_ == {"rollclassifier__scorer": "network"} and search.best_score_ > 0.6


def test_too_few_rows_for_the_guarantee_are_said():
    with pytest.warns(UserWarning, match="too few negatives to guarantee FPR 0.001"):
        assert not ROLLClassifier(fpr=0.001, scorer="linear").fit(*gaussians(500)).guaranteed_


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (ROLLClassifier(fpr=5), "fpr must be a number between 0 and 1"),
        (ROLLClassifier(fpr=0.1, tpr=0.9), "not both"),
        (ROLLClassifier(positive="yes"), "y has no 'yes'"),
        (CostSensitiveLR(c_pos="auto"), "c_pos must be a number above 0"),
    ],
)
def test_misuse_is_named(estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(*gaussians(100))
