"""The baselines, each against an oracle. Every method in the table runs as a job."""

import numpy as np
import pytest
import torch
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from rolltune.roll import load_model
from rolltune.roll.fitting import cslr
from rolltune.roll.fitting.ranking import pairwise
from rolltune.roll.losses.pairwise import SURROGATES, pairwise_loss
from rolltune.roll.roc.target import Target
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.linear_start import linear_start
from rolltune.tuners.methods import METHODS
from rolltune.tuners.methods.auc_dfo import Ascent, auc_dfo
from support.folds import fold_of
from support.jobs import finish
from support.tables import payments, prepared
from support.training import training_briefly

SHIFT = np.array([1.5, 0.2, -1, 0])
SPREADS = np.array([[1, 0.2, 3, 1], [4, 0.2, 0.3, 1]])
SEARCH = {"evaluations": 254, "metric": "auc", "sampling": "all", "start": "random"}
MIDDLE_ONLY = {"trials": 1, "start": {method: [{}] for method in METHODS}, "split": {"folds": 2}}


def gaussians(rows=20_000, **options):
    rng = np.random.default_rng(0)
    positive = np.arange(rows) % 10 == 0
    features = rng.normal(np.outer(positive, SHIFT), SPREADS[positive.astype(int)])
    target = Target("fpr", 0.02)
    return fold_of(features.astype(np.float32), positive, target, **options)


def true_auc(weights):
    return norm.cdf(weights @ SHIFT / np.linalg.norm(SPREADS * weights))


def true_tpr(weights):
    low, high = np.linalg.norm(SPREADS * weights, axis=1)
    return norm.sf(norm.isf(0.02) * low, weights @ SHIFT, high)


BEST_AUC = true_auc(SHIFT / (SPREADS**2).sum(axis=0))


def test_every_method_learns_and_predicts_as_saved(tmp_path):
    with training_briefly(steps=50):
        narrow = {method: {"width": 32, "steps": 5} for method in ("roll-deep", "bce-deep")}
        output = finish(prepared(methods="all", space=narrow, **MIDDLE_ONLY))
    output.save(tmp_path)
    assert list(output.methods) == [name for name in METHODS if name != "own-loss"]
    test = payments().iloc[output.test_scores.numbers - 1]
    for method, found in output.methods.items():
        assert found.test["auc"] > 0.8 and not found.failed_trials, method
        scores = load_model(tmp_path / "models" / method).decision_function(test)
        np.testing.assert_array_equal(scores, output.test_scores.scores[method])


def test_a_method_with_nothing_to_tune_runs_once_and_gives_no_warning_about_its_search():
    output = finish(prepared(methods=["auc-dfo"], space={"auc-dfo": {"evaluations": 20}}))
    assert output.methods["auc-dfo"].trials == 1
    assert all(warning.startswith("The guarantee is costly") for warning in output.warnings)


@pytest.mark.parametrize(
    "objective",
    [
        {"tpr": 0.8},
        {"metric": "pauc", "fpr": 0.1},
        {"metric": "auc"},
        {"metric": "auc", "tpr": 0.8},
    ],
    ids=str,
)
def test_every_objective_runs_from_training_to_threshold(objective):
    methods = ["roll", "roll-gaussian-linear", "roll-trees", "roll-blend"]
    output = finish(prepared(methods=methods, objective=objective, **MIDDLE_ONLY))
    for found in output.methods.values():
        assert found.test["auc"] > 0.8
        assert found.test["tpr"] > 0.7 if "tpr" in objective else found.test["fpr"] < 0.13
    assert len(output.methods) == 4
    assert ("train_fpr" in output.methods["roll"].best_params) == (
        objective.get("metric") == "pauc"
    )


@pytest.mark.parametrize(
    ("fit", "ratio", "weights"),
    [
        (cslr.cslr_ratio, None, "balanced"),
        (cslr.lr_oversample, 3 / 9, {True: 3, False: 1}),
        (cslr.lr_oversample, 0.05, None),
        (cslr.lr_undersample, 0.05, None),
    ],
)
def test_class_ratios_match_scikit_learns_weights(fit, ratio, weights):
    fold = gaussians(1000)
    rows = 1200 if isinstance(weights, dict) else 1000
    oracle = LogisticRegression(C=1 / (0.1 * rows), class_weight=weights, tol=1e-10)
    oracle.fit(fold.rows.features.astype(float), fold.rows.positive)
    found = fit(*fold, [{"l2": 0.1, "ratio": ratio}]).weights
    np.testing.assert_allclose(found["linear"], oracle.coef_, atol=1e-5)
    np.testing.assert_allclose(found["bias"], oracle.intercept_, atol=1e-5)


def test_undersampling_sets_the_odds_to_the_ratio():
    found = cslr.lr_undersample(*gaussians(1000), [{"l2": 1e9, "ratio": r} for r in (0.25, 1)])
    np.testing.assert_allclose(np.exp(found.weights["bias"]), [0.25, 1], atol=1e-5)


@pytest.mark.parametrize("negatives", [5, 25])
def test_with_a_small_class_the_pairwise_loss_is_the_mean_over_all_pairs(negatives):
    scores = np.random.default_rng(0).normal(size=30)
    m = scores[negatives:, None] - scores[:negatives]
    penalties = {
        "hinge": np.maximum(0, 1 - m),
        "logistic": np.log1p(np.exp(-m)),
        "exponential": np.exp(-m),
        "squared": (1 - m) ** 2,
        "sigmoid": 1 / (1 + np.exp(m)),
    }
    losses = [pairwise_loss(name)(torch.tensor(scores)[None], negatives)[0] for name in SURROGATES]
    np.testing.assert_allclose(losses, [penalties[name].mean() for name in SURROGATES])


def test_every_surrogate_reaches_the_best_auc_from_a_poor_start():
    fold = gaussians()
    fold.preset(
        linear_start, ScorerPack("linear", {"linear": np.eye(4)[3:] / 4, "bias": np.zeros(1)})
    )
    found = pairwise.linear(
        *fold, [{"surrogate": name, "lr": 0.3, "pull": 0} for name in SURROGATES]
    )
    assert min(map(true_auc, found.weights["linear"])) > BEST_AUC - 0.01


def test_auc_dfo_reaches_the_best_auc_and_does_so_from_fewer_rows_if_stochastic():
    ascents = [Ascent(*gaussians(), SEARCH | {"sampling": kind}) for kind in ("all", "growing")]
    for ascent in ascents:
        steps = zip(range(254), ascent, strict=False)
        assert any(true_auc(weights) > BEST_AUC - 0.003 for _, weights in steps)
    assert ascents[1].rows_scored < ascents[0].rows_scored / 2


def test_auc_dfo_can_climb_the_jobs_own_metric():
    fold = gaussians(metric="tpr_at_fpr")
    for_auc, for_tpr = auc_dfo(*fold, [SEARCH, SEARCH | {"metric": "objective"}]).weights["linear"]
    assert true_tpr(for_tpr) > true_tpr(for_auc) + 0.1


def test_auc_dfo_makes_headway_with_more_features_than_evaluations():
    rng = np.random.default_rng(0)
    cause = rng.normal(size=2000)
    features = np.outer(cause, rng.normal(size=100)) + rng.normal(size=(2000, 100))
    fold = fold_of(features.astype(np.float32), cause > 1, Target("fpr", 0.02))
    (weights,) = auc_dfo(*fold, [SEARCH | {"evaluations": 80}]).weights["linear"]
    assert np.corrcoef(features @ weights, cause)[0, 1] > 0.8
