import numpy as np
import pytest
from scipy.stats import binom, norm

from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibrate, calibration_minimum, guaranteed_rank, on_average


@pytest.mark.parametrize(("tail", "fewest"), [(0.05, 59), (0.01, 299), (0.001, 2995)])
def test_the_rank_is_the_least_that_keeps_the_risk(tail, fewest):
    assert calibration_minimum(tail, 0.95) == fewest
    for rows in (fewest - 1, fewest, 100, 1000, 10_000):
        ranks = np.arange(1, rows + 1)
        safe = ranks[binom.sf(ranks - 1, rows, 1 - tail) <= 0.05]
        assert guaranteed_rank(rows, tail, 0.95) == (safe[0] if len(safe) else None)


@pytest.mark.parametrize("target", [Target("fpr", 0.05), Target("tpr", 0.95)], ids=str)
def test_the_promise_is_kept_and_is_not_much_stricter(target):
    samples = np.random.default_rng(0).normal(size=(2000, 1000))
    flagged = norm.sf([calibrate(sample, target, 0.95).value for sample in samples])
    broken = flagged > target.rate if target.kind == "fpr" else flagged < target.rate
    assert 0.02 < broken.mean() < 0.06


def test_ties_fall_on_the_safe_side():
    scores = np.ones(500, dtype=np.float32)
    assert not calibrate(scores, Target("fpr", 0.05), 0.95).value < 1
    assert calibrate(scores, Target("tpr", 0.95), 0.95).value < 1


def test_too_few_rows_give_a_plain_quantile_and_no_guarantee():
    threshold = calibrate(np.arange(200.0), Target("fpr", 0.01), 0.95)
    assert (threshold.value, threshold.guaranteed) == (197, False)


@pytest.mark.parametrize("target", [Target("fpr", 0.01), Target("tpr", 0.99)], ids=str)
def test_the_average_threshold_meets_its_target_on_average_and_is_safe_with_ties(target):
    samples = np.random.default_rng(0).normal(size=(3000, 250))
    flagged = norm.sf([on_average(sample, target) for sample in samples])
    assert flagged.mean() == pytest.approx(target.rate, abs=0.0007)
    assert (on_average(np.ones(500, np.float32), target) < 1) == (target.kind == "tpr")
