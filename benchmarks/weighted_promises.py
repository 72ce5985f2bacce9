"""Simulations: do thresholds and intervals hold with row weights, and with heavy-tailed values?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import norm

from benchmarks.record import AtLeast, AtMost, Figure, Record
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibrate, on_average
from rolltune.tuners.spec import Objective
from rolltune.tuners.verdict.compare import compare_all
from rolltune.tuners.verdict.figures import flagged_rate, ranking_figures

_TARGET, _NEGATIVES = Target("fpr", 0.01), 5000
_THRESHOLDS, _TESTS, _POPULATION = 2000, 200, 2_000_000
# Strata of negatives: each one's share of the population, mean score and weight.
_SAMPLINGS = {
    "equal weights": [(1, 0, 10)],
    "low scores sampled": [(0.9, 0, 10), (0.1, 2, 1)],
    "high scores sampled": [(0.9, 0, 1), (0.1, 2, 10)],
    "a rare heavy stratum": [(0.98, 0, 1), (0.02, 3, 40)],
}
# Positives, the deviation of log values, and the negatives' sampling.
_MONEY = [
    (50, 1.5, "equal weights"),
    (300, 1.5, "equal weights"),
    (300, 2.5, "equal weights"),
    (300, 1.5, "high scores sampled"),
]


def run(record: Record) -> Iterator[Figure]:
    for name in _SAMPLINGS:
        found = record.once(thresholds, name)
        detail = f"mean FPR {found['margin']:.4f}; `average` gives {found['average']:.4f}"
        # Its heavy rows are too few for a margin, or are missing from the sample.
        target = None if name == "a rare heavy stratum" else AtMost(6)
        yield Figure(f"Thresholds past FPR 0.01, %, {name}", found["broken"], target, detail)
    for case in _MONEY:
        for measure, covered in record.once(intervals, *case).items():
            detail = "{} positives, log values with a deviation of {}, {}".format(*case)
            yield Figure(f"Coverage of {measure}, %", covered, AtLeast(92), detail)


def thresholds(sampling: str) -> dict[str, float]:
    rng, (shares, means, _) = np.random.default_rng(0), np.transpose(_SAMPLINGS[sampling])
    rates = []
    for _ in range(_THRESHOLDS):
        scores, weights = _negatives(sampling, _NEGATIVES, rng)
        cautious = calibrate(scores, _TARGET, 0.95, weights=weights).value
        found = cautious, on_average(scores, _TARGET, weights)
        rates.append([shares @ norm.sf(threshold - means) for threshold in found])
    margin, average = np.transpose(rates)
    broken = 100 * np.mean(margin > _TARGET.rate)
    return {"broken": broken, "margin": margin.mean(), "average": average.mean()}


def intervals(positives: int, deviation: float, sampling: str) -> dict[str, float]:
    """How often the 95% intervals hold the population's figure."""
    rng, objective = np.random.default_rng(0), Objective(metric="value_at_fpr", fpr=_TARGET.rate)
    rows, scores = _test(_POPULATION, _POPULATION, deviation, sampling, rng)
    ours, theirs = (objective.of_rows(s, rows.positive, rows.stakes) for s in scores.values())
    negative = ~rows.positive
    threshold = on_average(scores["roll"][negative], _TARGET, rows.weights[negative])
    truth = {"value_at_fpr": ours, "value_caught": ours, "fpr": 0.01, "a difference": ours - theirs}
    covered = dict.fromkeys(truth, 0.0)
    for seed in range(_TESTS):
        rows, scores = _test(_NEGATIVES, positives, deviation, sampling, rng)
        flags, ranking = (
            scores["roll"] > threshold,
            ranking_figures(scores["roll"], rows, _TARGET, seed),
        )
        found = (
            ranking.test_intervals["value_at_fpr"],
            flagged_rate(flags, rows, rows.positive).value,
            flagged_rate(flags, rows, ~rows.positive),
            *compare_all(scores, rows.positive, objective, seed=seed, stakes=rows.stakes),
        )
        for (name, true), interval in zip(truth.items(), found, strict=True):
            covered[name] += 100 / _TESTS * (interval.low <= true <= interval.high)
    return covered


def _negatives(
    sampling: str, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    shares, means, weights = np.transpose(_SAMPLINGS[sampling])
    strata = rng.choice(len(shares), count, p=shares / weights / np.sum(shares / weights))
    return rng.normal(means[strata]), weights[strata]


def _test(
    negatives: int, positives: int, deviation: float, sampling: str, rng: np.random.Generator
) -> tuple[Rows, dict[str, np.ndarray]]:
    """Rows, and two models' scores. One ranks with the value, and the other without."""
    low, weights = _negatives(sampling, negatives, rng)
    plain = 2.5 * np.append(low, rng.normal(np.average(low, weights=weights) + 2.5, 1, positives))
    numbers, logs = np.arange(len(plain)), rng.normal(0, deviation, len(plain))
    weights = np.append(weights, np.ones(positives))
    nothing = Features(pd.DataFrame(index=numbers))
    rows = Rows(nothing, numbers >= negatives, numbers, weights=weights, values=np.exp(logs))
    return rows, {"roll": plain + logs, "cslr": plain}
