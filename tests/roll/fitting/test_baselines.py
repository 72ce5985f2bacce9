"""Each baseline has its published formula, and does what it is for."""

import numpy as np
import pytest
import torch
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture

from rolltune.roll.fitting.noisy_labels import anchored_flip_rates
from rolltune.roll.losses import Step, peers, pointwise
from rolltune.roll.losses.auc_margin import auc_margin
from rolltune.roll.losses.reweighting import Reweighting
from rolltune.roll.scorers import ScorerPack, linear_scores
from rolltune.roll.training.linear_start import linear_start
from support.folds import caught, fitted, fold_of

LOGITS = np.linspace(-6, 6, 25)
P = expit(LOGITS)
EXCESS = np.maximum(P - 0.05, 0)
NOISE = np.array([[0.9, 0.1], [0.3, 0.7]])
FLIPS = {"to_positive": 0.1, "to_negative": 0.3}


def gaussians(rows=4000, share=0.2, shift=(3, 0), seed=0):
    rng = np.random.default_rng(seed)
    positive = rng.random(rows) < share
    return rng.normal(np.outer(positive, shift)).astype(np.float32), positive


def linear(*weights, bias=0.0):
    return ScorerPack("linear", {"linear": np.array([weights], float), "bias": np.array([bias])})


@pytest.mark.parametrize(
    ("row_loss", "settings", "expected"),
    [
        (pointwise.cross_entropy, {}, -np.log([1 - P, P])),
        (pointwise.focal, {"gamma": 2}, -np.square([P, 1 - P]) * np.log([1 - P, P])),
        (pointwise.mean_absolute_error, {}, [P, 1 - P]),
        (pointwise.generalised_cross_entropy, {"q": 0.7}, (1 - np.power([1 - P, P], 0.7)) / 0.7),
        (
            pointwise.asymmetric,
            {"gamma": 4, "margin": 0.05},
            [-(EXCESS**4) * np.log(1 - EXCESS), -np.log(P)],
        ),
        (
            pointwise.asymmetric_generalised,
            {"a": 2, "q": 3},
            (27 - np.power([3 - P, 2 + P], 3)) / 3,
        ),
        (pointwise.forward_corrected, FLIPS, -np.log(NOISE.T @ [1 - P, P])),
        (pointwise.backward_corrected, FLIPS, np.linalg.solve(NOISE, -np.log([1 - P, P]))),
    ],
)
def test_the_formula(row_loss, settings, expected):
    given = {name: torch.tensor([[value]], dtype=torch.float64) for name, value in settings.items()}
    found = [row_loss(torch.tensor(LOGITS)[None], sign, **given)[0] for sign in (-1, 1)]
    np.testing.assert_allclose(found, expected, atol=1e-10)


def test_bce_reaches_scikit_learns_weighted_logistic_regression():
    features, positive = gaussians(600, shift=(1, 1))
    features[positive, 1] *= 3
    fold = fold_of(features, positive)
    weights = {True: 0.05 * fold.rows.negatives / fold.rows.positives, False: 1}
    oracle = LogisticRegression(C=np.inf, class_weight=weights).fit(features, positive)
    found = fitted("bce-linear", fold, {"weight": 0.05, "lr": 0.1, "pull": 0}).weights["linear"]
    np.testing.assert_allclose(found, oracle.coef_, atol=0.03)
    assert not np.allclose(linear_start(*fold).weights["linear"], oracle.coef_, atol=0.1)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("bce-hard", {"share": 0.05}),
        ("focal", {"gamma": 4, "weight": 0.05}),
        ("asl", {"gamma": 8, "weight": 0.05}),
    ],
)
def test_focusing_on_hard_negatives_catches_more_at_a_low_fpr(method, settings):
    features, positive = gaussians(shift=(3, 1.5))
    # A few negatives look positive in the first feature, so only the second can rule them out.
    hard = ~positive & (np.arange(len(positive)) % 25 == 0)
    features[hard] += [4.5, -1.5]
    fold = fold_of(features, positive)
    trained = fitted(f"{method}-linear", fold, settings | {"lr": 0.1})
    before, after = (caught(p, features, positive, 0.005) for p in (linear_start(*fold), trained))
    assert after > before + 0.05


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("mae", {"weight": 1}),
        ("gce", {"q": 0.7, "weight": 1}),
        ("agce", {"a": 1, "q": 1.5}),
    ],
)
def test_wrong_labels_far_out_do_not_tilt_a_robust_method(method, settings):
    features, positive = gaussians()
    wrong = positive & (np.arange(len(positive)) % 7 == 0)
    features[wrong] += [-6, 4]
    fold = fold_of(features, positive)
    trained = fitted(f"{method}-linear", fold, settings | {"lr": 0.1})
    before, after = (
        abs(np.divide(*p.weights["linear"][0][::-1])) for p in (linear_start(*fold), trained)
    )
    assert before > 0.5 and after < before / 2


@pytest.mark.parametrize("method", ["forward", "backward"])
def test_a_correction_recovers_the_slope_that_the_noise_has_flattened(method):
    features, positive = gaussians(20_000, shift=(2, 0))
    flipped = np.random.default_rng(1).random(len(positive)) < np.where(positive, 0.3, 0.1)
    fold = fold_of(features, positive ^ flipped)
    given = {"positive_flips": 0.3, "negative_flips": 0.1, "lr": 0.05, "pull": 0}
    assert linear_start(*fold).weights["linear"][0, 0] < 1
    assert fitted(f"{method}-linear", fold, given).weights["linear"][0, 0] == pytest.approx(
        2, abs=0.3
    )


def test_anchors_find_the_flip_rates_with_one_percent_positives():
    features, positive = gaussians(100_000, 0.01, (7, 0))
    given = positive ^ (
        np.random.default_rng(1).random(len(positive)) < np.where(positive, 0.2, 0.01)
    )
    odds = np.sum(~given) / np.sum(given)
    # The exact balanced posterior of the given label, as the anchors would see it.
    truly = expit(7 * features[:, 0] - 24.5 + logit(0.01))
    fold = fold_of((logit(0.01 + 0.79 * truly) + np.log(odds))[:, None], given)
    to_positive, to_negative = anchored_flip_rates(*fold, linear(1))
    assert expit(logit(to_positive) - np.log(odds)) == pytest.approx(0.01, rel=0.05)
    assert expit(logit(to_negative) + np.log(odds)) == pytest.approx(0.2, rel=0.05)


def test_the_auc_margin_loss_has_its_closed_form_at_the_saddle_point():
    scores = torch.tensor(np.random.default_rng(0).random((1, 50)))
    low, high, margin = scores[0, :40], scores[0, 40:], torch.tensor([0.7])
    shortfall = margin[0] - high.mean() + low.mean()
    saddle = torch.stack([high.mean(), low.mean(), shortfall])[:, None].requires_grad_()
    (loss := auc_margin(scores, 40, saddle, margin)).backward()
    assert saddle.grad.abs().max() < 1e-7
    assert loss.item() == pytest.approx(0.16 * (low.var(False) + high.var(False) + shortfall**2))


def test_pesg_climbs_to_the_best_auc():
    fold = fold_of(*gaussians(shift=(1, 1)))
    fold.preset(linear_start, linear(0.5, -0.3))
    (weights,) = fitted("aucm-linear", fold, {"margin": 1, "lr": 2}).weights["linear"]
    assert norm.cdf(weights.sum() / np.linalg.norm(weights) / 2**0.5) > norm.cdf(1) - 0.005


def test_reweighting_matches_the_inner_products_of_each_rows_gradient():
    features, positive = gaussians(60, 0.5, (1, 0))
    rows, signs = features[np.argsort(positive)].astype(float), np.sort(2 * positive - 1)
    weights, negatives = np.array([0.5, -0.3]), int((~positive).sum())
    gradients = (-signs * expit(-signs * (rows @ weights)))[:, None] * np.c_[rows, np.ones(60)]
    agreement = np.maximum(0, gradients @ gradients[[0, 1, -2, -1]].mean(axis=0))
    losses = np.log1p(np.exp(-signs * (rows @ weights)))
    expected = np.mean(
        [np.average(losses[signs == s], weights=agreement[signs == s]) for s in (-1, 1)]
    )
    leaves = {n: torch.tensor(w, requires_grad=True) for n, w in linear(*weights).weights.items()}
    step = Step(linear_scores, leaves, torch.tensor(rows), negatives, 0, 1)
    assert Reweighting(step.features[[0, 1, -2, -1]], 2)(step).item() == pytest.approx(expected)


def test_each_co_teacher_learns_from_the_rows_of_each_class_that_its_peer_fits():
    scores = torch.tensor(
        [[-1.0, -2, -3, 5, 1, 2, 3, 4], [5, -1, -2, -3, 4, 3, 2, 1]], requires_grad=True
    )
    step = Step(lambda *_: scores, {}, torch.empty(0), 4, 99, 100)
    peers.CoTeaching(np.array([0.25]))(step).sum().backward()
    assert (scores.grad == 0).nonzero().tolist() == [[0, 0], [0, 7], [1, 3], [1, 4]]


def test_the_mixture_agrees_with_scikit_learns():
    rng = np.random.default_rng(0)
    losses = np.abs(np.append(rng.normal(0, 0.3, 400), rng.normal(3, 0.8, 100)))
    mixture = GaussianMixture(2, random_state=0).fit(losses[:, None])
    expected = mixture.predict_proba(losses[:, None])[:, mixture.means_.argmin()]
    assert (
        np.abs(peers.clean_probability(torch.tensor(losses)[None])[0].numpy() - expected).mean()
        < 0.01
    )


@pytest.mark.parametrize(
    ("method", "settings"),
    [("coteaching", {"forget_rate": 0.35}), ("dividemix", {}), ("reweight", {})],
)
def test_sifting_keeps_a_network_from_learning_wrong_labels(method, settings):
    features, positive = gaussians(700, 0.3, (3, *[0] * 9))
    fold = fold_of(features, positive ^ (np.random.default_rng(1).random(700) < 0.12))
    test = gaussians(10_000, 0.3, (3, *[0] * 9), seed=2)
    free = {"lr": 0.03, "pull": 0}
    plain = caught(fitted("bce", fold, free | {"weight": 1}), *test)
    assert caught(fitted(method, fold, settings | free), *test) > plain + 0.05


def test_trees_match_lightgbms_own_classifier():
    from lightgbm import LGBMClassifier

    features, positive = gaussians(1000, shift=(1, 1))
    settings = {"lr": 0.1, "leaves": 5, "leaf_rows": 20, "weight": 1, "l2": 0, "rounds": 30}
    trees = fitted(
        "trees", fold_of(features, positive), settings | {"feature_share": 1, "row_share": 1}
    )
    odds = (~positive).sum() / positive.sum()
    oracle = LGBMClassifier(
        num_leaves=5, n_estimators=30, scale_pos_weight=odds, n_jobs=1, verbose=-1
    )
    expected = oracle.fit(features, positive).booster_.predict(features, raw_score=True)
    np.testing.assert_allclose(trees.scores(features)[0], expected, atol=1e-5)


def test_rolls_trees_move_rows_across_the_threshold_that_their_start_does_not():
    features, positive = gaussians(shift=(1.5, 1))
    fold = fold_of(features, positive)
    settings = {"lr": 0.1, "leaves": 8, "leaf_rows": 14, "weight": 0.2, "bandwidth_scale": 1}
    start = fitted("trees", fold, settings | {"rounds": 100})
    rolled = fitted("roll-trees", fold, settings | {"rounds": 100, "train_fpr": 0.05})
    assert caught(rolled, features, positive) > caught(start, features, positive) + 0.01
