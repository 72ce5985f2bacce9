import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score, roc_curve

from rolltune.tuners.spec import Objective
from rolltune.tuners.verdict import compare
from rolltune.tuners.verdict.compare import compare_all

OBJECTIVES = [{"fpr": 0.1}, {"tpr": 0.8}, {"metric": "pauc", "fpr": 0.1}, {"metric": "auc"}]


def scorers(separations, negatives=500, positives=100, seed=0):
    rng = np.random.default_rng(seed)
    positive = np.arange(negatives + positives) < positives
    shared = 0.8 * rng.normal(size=len(positive))
    return {m: shared + rng.normal(d * positive, 0.6) for m, d in separations.items()}, positive


def compared(scores, positive, objective, **options):
    return compare_all(scores, positive, Objective.parse(objective), seed=0, **options)


def weighted_metric(scores, positive, weights, objective):
    fprs, tprs, _ = roc_curve(positive, scores, sample_weight=weights, drop_intermediate=False)
    if "tpr" in objective:
        return fprs[tprs >= objective["tpr"]].min()
    if "metric" not in objective:
        return tprs[fprs <= objective["fpr"]].max()
    if objective["metric"] == "pauc":
        return np.diff(np.minimum(fprs, objective["fpr"])) @ tprs[:-1] / objective["fpr"]
    return roc_auc_score(positive, scores, sample_weight=weights)


@pytest.mark.parametrize("objective", OBJECTIVES, ids=str)
def test_the_interval_matches_a_bootstrap_by_scikit_learn(objective):
    scores, positive = scorers({"roll": 2, "cslr": 1.5}, positives=500)
    scores = {method: values.round(1) for method, values in scores.items()}
    draws = [
        np.subtract(*(weighted_metric(s, positive, weights, objective) for s in scores.values()))
        for weights in np.random.default_rng(1).exponential(size=(800, len(positive)))
    ]
    (found,) = compared(scores, positive, objective)
    expected = np.quantile(draws, [0.025, 0.975])
    np.testing.assert_allclose([found.low, found.high], expected, atol=0.12 * np.ptp(expected))


@pytest.mark.parametrize("objective", OBJECTIVES, ids=str)
def test_the_verdict_points_the_right_way(objective):
    scores, positive = scorers({"focal": 3, "mae": 0.2, "cslr": 1.5}, positives=300)
    verdicts = [c.verdict for c in compared(scores | {"gce": scores["cslr"]}, positive, objective)]
    assert verdicts == ["better", "worse", "no_detectable_difference"]


@pytest.mark.parametrize(("positives", "separation"), [(10, 3.0), (60, 1.5)])
def test_intervals_cover_the_true_difference(positives, separation, monkeypatch):
    monkeypatch.setattr(compare, "_DRAWS", 500)
    truth = norm.cdf(separation - norm.isf(0.05)) - norm.cdf(separation - 0.5 - norm.isf(0.05))
    covered = 0
    for seed in range(200):
        scores, positive = scorers(
            {"roll": separation, "cslr": separation - 0.5}, 300, positives, seed
        )
        (found,) = compared(scores, positive, {"fpr": 0.05})
        covered += found.low <= truth <= found.high
    assert covered >= 0.93 * 200


def test_more_comparisons_widen_each_interval():
    scores, positive = scorers({"roll": 2, "cslr": 1.5, "mae": 1, "gce": 1})
    among_three = compared(scores, positive, {"fpr": 0.1})[0]
    (alone,) = compared({m: scores[m] for m in ("roll", "cslr")}, positive, {"fpr": 0.1})
    assert among_three.low < alone.low < alone.high < among_three.high


def test_too_few_test_rows_give_no_winner():
    (found,) = compared(*scorers({"roll": 4, "cslr": 0}), {"fpr": 0.001}, can_compare=False)
    assert found.low > 0 and found.verdict == "no_detectable_difference"


def test_roll_meets_its_twin_and_every_method_the_current_model():
    names = ["roll", "roll-linear", "cslr", "bce", "baseline-score"]
    found = compared(*scorers(dict.fromkeys(names, 1)), {"fpr": 0.1})
    assert {(c.method, c.baseline) for c in found} == {
        *((method, "cslr") for method in ("roll", "roll-linear", "bce")),
        ("roll", "bce"),
        *((method, "baseline-score") for method in names[:4]),
    }


@pytest.mark.parametrize("objective", OBJECTIVES, ids=str)
def test_copies_of_a_row_add_no_certainty_if_they_share_a_group(objective):
    scores, positive = scorers({"roll": 2, "cslr": 1.5})
    (once,) = compared(scores, positive, objective)
    copies = {method: values.repeat(5) for method, values in scores.items()}, positive.repeat(5)
    (grouped,) = compared(*copies, objective, groups=np.arange(600).repeat(5))
    (naive,) = compared(*copies, objective)
    width = once.high - once.low
    assert (grouped.low, grouped.high) == pytest.approx((once.low, once.high), abs=0.06 * width)
    assert naive.high - naive.low < 0.75 * width


def test_a_few_negatives_make_an_auc_as_unsure_as_a_few_positives():
    rng, rare = np.random.default_rng(0), np.arange(410) < 10
    scores = {name: rng.normal(3 * rare) for name in ("roll", "cslr")}
    mirrored, objective = {name: -s for name, s in scores.items()}, Objective(metric="auc")
    (few_positives,) = compare_all(scores, rare, objective, seed=0)
    (few_negatives,) = compare_all(mirrored, ~rare, objective, seed=0)
    assert (few_negatives.low, few_negatives.high) == (few_positives.low, few_positives.high)


def test_as_many_more_positives_as_an_undecided_verdict_asks_for_would_mostly_decide_it():
    separations, objective = {"roll": 1.3, "cslr": 1.1}, {"fpr": 0.1}
    # Of these draws, the one whose difference is nearest to the truth, about 0.075.
    draws = (compared(*scorers(separations, seed=seed), objective)[0] for seed in range(8))
    found = min(draws, key=lambda comparison: abs(comparison.difference - 0.075))
    assert found.verdict == "no_detectable_difference"
    count = 100 + found.more_positives
    larger = [compared(*scorers(separations, 5 * count, count, s), objective)[0] for s in range(10)]
    decided = [comparison for comparison in larger if comparison.verdict == "better"]
    assert len(decided) >= 6 and {comparison.more_positives for comparison in decided} == {None}
