"""Weighted metrics and thresholds."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score, roc_curve

from rolltune.roll.roc.metrics import METRICS, auc, nearby_area, tpr_at_fpr
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibrate, on_average

TARGET = Target("fpr", 0.05)


def tied_scores(rng):
    return rng.normal(0, 1, 300).round(1), rng.normal(1.5, 1, 60).round(1)


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("rate", [0.01, 0.1, 0.9])
def test_whole_weights_measure_as_repeated_rows(name, rate):
    classes = tied_scores(rng := np.random.default_rng(0))
    weights = tuple(rng.integers(0, 4, len(scores)) for scores in classes)
    repeated = list(map(np.repeat, classes, weights))
    metric = METRICS[name]
    assert metric.measure(*classes, rate, weights) == pytest.approx(metric.measure(*repeated, rate))
    target = Target(metric.targets[0], rate)
    assert nearby_area(target, *classes, weights) == pytest.approx(nearby_area(target, *repeated))


def test_any_weights_measure_as_in_scikit_learn():
    classes = tied_scores(rng := np.random.default_rng(1))
    weights = tuple(rng.lognormal(0, 2, len(scores)) for scores in classes)
    rows = np.arange(360) >= 300, np.concatenate(classes)
    by_row = {"sample_weight": np.concatenate(weights)}
    fprs, tprs, _ = roc_curve(*rows, **by_row, drop_intermediate=False)
    assert tpr_at_fpr(*classes, 0.05, weights) == pytest.approx(tprs[fprs <= 0.05].max())
    assert auc(*classes, weights) == pytest.approx(roc_auc_score(*rows, **by_row))


@pytest.mark.parametrize("target", [TARGET, Target("tpr", 0.9)])
def test_equal_weights_keep_the_guarantee_and_nearly_equal_ones_only_its_threshold(target):
    scores = np.random.default_rng(2).normal(size=500)
    plain, nearly = calibrate(scores, target, 0.95), 10 + 1e-9 * np.arange(500)
    assert plain.guaranteed and calibrate(scores, target, 0.95, weights=np.full(500, 10)) == plain
    found = calibrate(scores, target, 0.95, weights=nearly)
    assert (found.value, found.guaranteed, found.has_margin) == (plain.value, False, True)
    assert on_average(scores, target, nearly) == pytest.approx(on_average(scores, target))


@pytest.mark.parametrize("rows_in_a_group", [None, 3])
def test_a_weighted_threshold_keeps_the_populations_rate(rows_in_a_group):
    """A fifth of the population scores higher, and was sampled at a fifth."""
    rng, rates = np.random.default_rng(3), []
    for _ in range(150):
        is_high = rng.random(1000) < 0.04 / 0.84
        scores, weights, groups = rng.normal(2.0 * is_high), np.where(is_high, 5, 1), None
        if rows_in_a_group:
            scores, weights, groups = (a.repeat(3) for a in (scores, weights, np.arange(1000)))
        cautious = calibrate(scores, TARGET, 0.95, groups, weights).value
        found = np.array([cautious, on_average(scores, TARGET, weights)])
        rates.append(0.8 * norm.sf(found) + 0.2 * norm.sf(found - 2))
    margin, average = np.transpose(rates)
    assert np.mean(margin > 0.05) < 0.08 and margin.mean() > 0.015
    assert average.mean() == pytest.approx(0.05, abs=0.005)


def test_a_few_heavy_rows_allow_no_margin():
    scores, weights = np.arange(1000.0), np.where(np.arange(1000) < 3, 1000, 1)
    found = calibrate(scores, TARGET, 0.95, weights=weights)
    # 5% of the weight of 3,997 is 199 rows.
    assert (found.value, found.has_margin) == (800, False)
