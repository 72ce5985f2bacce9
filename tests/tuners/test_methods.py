"""The baselines, each against an oracle. Every method in the table runs as a job."""

import numpy as np
import pytest
import torch
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from rolltune.roll.fitting import cslr, pairwise
from rolltune.roll.fold import Fold
from rolltune.roll.losses.pairwise import SURROGATES, PackPairwise
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.target import Target
from rolltune.tuners.auc_dfo import Ascent, auc_dfo
from rolltune.tuners.methods import METHODS
from support.sweeps import finish
from support.tables import prepared

SHIFT = np.array([1.5, 0.2, -1, 0])
SPREADS = np.array([[1, 0.2, 3, 1], [4, 0.2, 0.3, 1]])
SEARCH = {"evaluations": 254, "metric": "auc", "sampling": "all", "start": "random"}


def gaussians(rows=20_000, **options):
    rng = np.random.default_rng(0)
    positive = np.arange(rows) % 10 == 0
    features = rng.normal(np.outer(positive, SHIFT), SPREADS[positive.astype(int)])
    target = Target("fpr", 0.02)
    return Fold(features.astype(np.float32), positive, target=target, seed=0, **options)


def true_auc(weights):
    return norm.cdf(weights @ SHIFT / np.linalg.norm(SPREADS * weights))


def true_tpr(weights):
    low, high = np.linalg.norm(SPREADS * weights, axis=1)
    return norm.sf(norm.isf(0.02) * low, weights @ SHIFT, high)


BEST_AUC = true_auc(SHIFT / (SPREADS**2).sum(axis=0))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_and_is_saved(method, tmp_path):
    output = finish(prepared(methods=[method], trials=3))
    output.save(tmp_path)
    assert output.methods[method].test["auc"] > 0.8 and not output.methods[method].failed_trials
    assert output.methods[method].trials == (1 if method == "auc-dfo" else 3)
    assert not any("space" in warning for warning in output.warnings)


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
    oracle.fit(fold.features.astype(float), fold.positive)
    found = fit(fold, [{"l2": 0.1, "ratio": ratio}]).weights
    np.testing.assert_allclose(found["linear"], oracle.coef_, atol=1e-5)
    np.testing.assert_allclose(found["bias"], oracle.intercept_, atol=1e-5)


def test_undersampling_sets_the_odds_to_the_ratio():
    found = cslr.lr_undersample(gaussians(1000), [{"l2": 1e9, "ratio": r} for r in (0.25, 1)])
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
    losses = PackPairwise(list(SURROGATES), "cpu")(torch.tensor(scores).repeat(5, 1), negatives)
    np.testing.assert_allclose(losses, [penalties[name].mean() for name in SURROGATES])


@pytest.mark.parametrize("score", [-200.0, 0.0, 200.0])
def test_pairwise_losses_and_gradients_stay_finite(score):
    scores = torch.tensor([[-score] * 20 + [score] * 10] * 5, requires_grad=True)
    losses = PackPairwise(list(SURROGATES), "cpu")(scores, 20)
    losses.sum().backward()
    assert losses.isfinite().all() and scores.grad.isfinite().all()


def test_every_surrogate_reaches_the_best_auc_from_a_poor_start():
    fold = gaussians()
    fold.linear_start = ScorerPack("linear", {"linear": np.eye(4)[3:] / 4, "bias": np.zeros(1)})
    found = pairwise.pairwise_linear(fold, [{"surrogate": name, "lr": 0.3} for name in SURROGATES])
    assert min(map(true_auc, found.weights["linear"])) > BEST_AUC - 0.01


def test_auc_dfo_reaches_the_best_auc_and_does_so_from_fewer_rows_if_stochastic():
    ascents = [Ascent(gaussians(), SEARCH | {"sampling": kind}) for kind in ("all", "growing")]
    for ascent in ascents:
        steps = zip(range(254), ascent, strict=False)
        assert any(true_auc(weights) > BEST_AUC - 0.003 for _, weights in steps)
    assert ascents[1].rows_scored < ascents[0].rows_scored / 2


def test_auc_dfo_can_climb_the_jobs_own_metric():
    fold = gaussians(metric="tpr_at_fpr")
    for_auc, for_tpr = auc_dfo(fold, [SEARCH, SEARCH | {"metric": "objective"}]).weights["linear"]
    assert true_tpr(for_tpr) > true_tpr(for_auc) + 0.1


def test_auc_dfo_makes_headway_with_more_features_than_evaluations():
    rng = np.random.default_rng(0)
    cause = rng.normal(size=2000)
    features = np.outer(cause, rng.normal(size=100)) + rng.normal(size=(2000, 100))
    fold = Fold(features.astype(np.float32), cause > 1, target=Target("fpr", 0.02), seed=0)
    (weights,) = auc_dfo(fold, [SEARCH | {"evaluations": 80}]).weights["linear"]
    assert np.corrcoef(features @ weights, cause)[0, 1] > 0.8
