"""ROLL's other kernels, bandwidth rules and ranges, and its Gaussian fit."""

import numpy as np
import pytest
import torch
from scipy import stats
from scipy.optimize import brentq, minimize_scalar
from sklearn.linear_model import LogisticRegression

from rolltune.roll import ROLLLoss
from rolltune.roll.losses.bandwidth import LearntFactor, cross_validated_factor
from rolltune.roll.losses.roll import gaussian_fit_loss
from support.folds import fitted, fold_of

KERNELS = {
    "logistic": stats.logistic(),
    "gaussian": stats.norm(),
    "epanechnikov": stats.beta(2, 2, -1, 2),
}


def sample(negatives=600, positives=40, spread=1):
    """Evenly spaced quantiles, so that the sample is as good as its distribution."""
    low, high = (stats.norm.ppf((np.arange(n) + 0.5) / n) for n in (negatives, positives))
    return np.append(low, 1.5 + spread * high), np.arange(negatives + positives) >= negatives


def loss_of(scores, labels, **options):
    return ROLLLoss(**options)(torch.tensor(scores), torch.tensor(labels)).item()


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("shape", [np.positive, np.round])
@pytest.mark.parametrize("bandwidth", [0.3, 4.0, "silverman"])
def test_each_kernel_matches_scipys_distribution(name, shape, bandwidth):
    (scores, labels), kernel = sample(), KERNELS[name]
    scores, width = shape(scores), bandwidth
    if bandwidth == "silverman":
        width = 1.06 * scores.std(ddof=1) * len(scores) ** -0.2 / kernel.std()

    def above(tau, members, less=0):
        return kernel.sf((tau - scores[members]) / width).mean() - less

    for rate in (0.301, 0.013, 1e-4):
        tau = brentq(above, -99, 99, (~labels, rate), xtol=1e-14)
        found = loss_of(scores, labels, fpr=rate, kernel=name, bandwidth=bandwidth)
        assert found == pytest.approx(1 - above(tau, labels), abs=1e-8)
        tau = brentq(above, -99, 99, (labels, 1 - rate), xtol=1e-14)
        found = loss_of(scores, labels, tpr=1 - rate, kernel=name, bandwidth=bandwidth)
        assert found == pytest.approx(above(tau, ~labels), abs=1e-8)


@pytest.mark.parametrize("name", KERNELS)
def test_each_kernel_puts_tau_in_the_middle_of_a_wide_gap(name):
    scores, labels = np.array([0, 0, 9, 9, 4.2, 4.8, 4.8, 4.8]), np.arange(8) >= 4
    assert loss_of(scores, labels, fpr=0.5, kernel=name, bandwidth=0.01) == pytest.approx(0.25)


def test_a_range_gives_the_area_above_the_roc_curve():
    scores, labels = sample(20_000, 2000)
    partial = stats.norm.sf(stats.norm.isf(np.linspace(1e-6, 0.1, 5000)) - 1.5).mean()
    found = [
        loss_of(scores, labels, bandwidth=0.02, **o)
        for o in ({"fpr": 0.1, "metric": "pauc"}, {"metric": "auc"})
    ]
    assert found == pytest.approx([1 - partial, stats.norm.sf(1.5 / 2**0.5)], abs=0.005)


@pytest.mark.parametrize(
    ("kind", "metric", "expected"),
    [
        ("fpr", "tpr_at_fpr", stats.norm.cdf(stats.norm.isf(0.05), 1.5, 2)),
        ("tpr", "fpr_at_tpr", stats.norm.sf(stats.norm.ppf(0.05, 1.5, 2))),
        ("fpr", "auc", stats.norm.sf(1.5 / 5**0.5)),
    ],
)
def test_the_gaussian_fit_is_exact_for_gaussian_classes(kind, metric, expected):
    loss = gaussian_fit_loss(kind, tail=np.array([0.05]), metric=metric)
    assert loss(torch.tensor(sample(5000, 5000, 2)[0])[None], 5000) == pytest.approx(
        expected, abs=0.003
    )


def test_cross_validation_and_learning_find_the_likeliest_bandwidth():
    rng = np.random.default_rng(0)
    classes = rng.choice([-3, 0, 3], (2, 80)) + rng.normal(0, 0.3, (2, 80))

    def held_out_loss(width):
        densities = stats.logistic.pdf(classes[:, :, None], classes[:, None], width)
        return -np.log((densities * (1 - np.eye(80))).sum(axis=2)).sum()

    best = minimize_scalar(held_out_loss, bounds=(0.01, 2)).x
    factor = best / (1.06 * classes.std(ddof=1) * 160**-0.2 / stats.logistic.std())
    scores, learnt = torch.tensor(classes).view(1, -1), LearntFactor()
    assert factor < 0.3
    assert cross_validated_factor(scores, 80) == pytest.approx(factor, rel=0.2)
    assert [learnt(scores, 80) for _ in range(40)][-1] == pytest.approx(factor, rel=0.01)

    labels = np.arange(160) >= 80
    loss = ROLLLoss(fpr=0.2, bandwidth="learnt")
    found = [loss(scores[0], labels).item() for _ in range(40)]
    assert found[-1] == pytest.approx(
        loss_of(classes.ravel(), labels, fpr=0.2, bandwidth=best), abs=1e-3
    )
    unmoved = ROLLLoss(fpr=0.2, bandwidth="learnt").eval()
    assert unmoved(scores[0], labels) == pytest.approx(loss_of(classes.ravel(), labels, fpr=0.2))


def test_a_heavy_cross_entropy_term_leads_to_logistic_regression():
    rng = np.random.default_rng(0)
    positive = np.arange(700) >= 500
    fold = fold_of(
        rng.normal(np.outer(positive, [2, 0.5]), 1 + np.outer(positive, [0, 5])), positive
    )
    pure, mixed = fitted(
        "roll-linear", fold, *({"lr": 0.1, "cross_entropy": w} for w in (0, 100))
    ).weights["linear"]
    oracle = LogisticRegression(C=np.inf, class_weight="balanced")
    (logistic,) = oracle.fit(fold.rows.features, fold.rows.positive).coef_
    np.testing.assert_allclose(mixed, logistic, atol=0.05)
    assert not np.allclose(pure, logistic, atol=0.1)
