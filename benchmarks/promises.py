"""Do the guarantee, the verdict and the intervals hold? Simulation from known distributions."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.integrate import quad
from scipy.stats import norm

from benchmarks.record import AtLeast, AtMost, Figure, Record
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import calibrate
from rolltune.tuners.results import Comparison
from rolltune.tuners.spec import Objective
from rolltune.tuners.verdict.compare import compare_all
from rolltune.tuners.verdict.figures import flagged_rate, ranking_figures

_DRAWS = 1000
# 5% of the draws, plus sampling error.
_MOST_FAULTS = AtMost(73)
_TAIL, _LIMITED_UNITS = 0.05, 400
# The share of a score's variance that the rows of a group, or two scorers, have in common.
_SHARED = 0.7


def run(record: Record) -> Iterator[Figure]:
    kinds = ("fpr", "tpr")
    cases = product(kinds, ("plain", "ties", "groups"))
    for (kind, rows), broken in record.each(broken_guarantees, cases).items():
        yield Figure(
            f"Guarantees broken in {_DRAWS:,}: {kind} target, {rows}", broken, _MOST_FAULTS
        )
    cases = product(kinds, (10, 30, 100), (_TAIL, 0.7), (1, 4))
    claims = record.each(false_winners, cases)
    for rate, title in ((_TAIL, "unrelated labels"), (0.7, "equally good scorers")):
        worst = max(count for case, count in claims.items() if case[2] == rate)
        yield Figure(f"Winners claimed in {_DRAWS:,}, at most: {title}", worst, _MOST_FAULTS)
    covered = record.each(coverage, product(kinds, (10, 30, 100), (0.5, 0.8, 0.95), (1, 4)))
    for name in dict.fromkeys(name for shares in covered.values() for name in shares):
        least, case = min((s[name], case) for case, s in covered.items() if name in s)
        detail = "{} target, {} independent rows, rate {}, groups of {}".format(*case)
        yield Figure(f"Least coverage of the interval of {name}", least, AtLeast(0.93), detail)


def broken_guarantees(kind: str, rows: str) -> int:
    rng, size, broken = np.random.default_rng(0), 8 if rows == "groups" else 1, 0
    target = Target("fpr", _TAIL) if kind == "fpr" else Target("tpr", 1 - _TAIL)
    for _ in range(_DRAWS):
        scores, groups = _grouped(rng, 300, size), np.arange(300).repeat(size)
        scores = np.ceil(scores * 4) / 4 if rows == "ties" else scores
        threshold = calibrate(scores, target, 0.95, groups if size > 1 else None).value
        flagged = norm.sf(np.floor(threshold * 4) / 4 if rows == "ties" else threshold)
        broken += flagged > target.rate if kind == "fpr" else flagged < target.rate
    return int(broken)


def false_winners(kind: str, units: int, rate: float, size: int) -> int:
    rng = np.random.default_rng(0)
    found = (
        _compared(*_two_scorers(rng, kind, units, size, rate, rate), kind) for _ in range(_DRAWS)
    )
    return sum(c.verdict != "no_detectable_difference" for c in found)


def coverage(
    kind: str, units: int, rate: float, size: int, draws: int = _DRAWS
) -> dict[str, float]:
    """The class that is not limited has `units` groups of `size`, and `rate` of it is got right."""
    rng, shift, hits = np.random.default_rng(0), _shift(rate), Counter[str]()
    partial = quad(lambda fpr: norm.sf(norm.isf(fpr) - shift), 0, _TAIL)[0] / _TAIL
    truths = {"tpr_at_fpr": rate, "fpr_at_tpr": 1 - rate, "pauc": partial}
    truths["auc"], sign = norm.cdf(shift / 2**0.5), 1 if kind == "fpr" else -1
    for _ in range(draws):
        scores, rows = _two_scorers(rng, kind, units, size, rate, rate - 0.15)
        figures = ranking_figures(scores[0], rows, _objective(kind).target, seed=0)
        intervals = {name: (i, truths[name]) for name, i in figures.test_intervals.items()}
        intervals["a difference"] = _compared(scores, rows, kind), sign * 0.15
        is_right, members = sign * scores[0] > norm.isf(_TAIL), rows.positive == (kind == "fpr")
        intervals["a delivered rate"] = flagged_rate(is_right, rows, members), rate
        hits.update({name: int(i.low <= true <= i.high) for name, (i, true) in intervals.items()})
    return {name: count / draws for name, count in hits.items()}


def _two_scorers(
    rng: np.random.Generator, kind: str, units: int, size: int, *rates: float
) -> tuple[np.ndarray, Rows]:
    groups = np.arange(_LIMITED_UNITS + units).repeat(size)
    common, *own = (_grouped(rng, _LIMITED_UNITS + units, size) for _ in range(3))
    is_other = groups >= _LIMITED_UNITS
    noise = _SHARED**0.5 * common + (1 - _SHARED) ** 0.5 * np.array(own)
    scores = noise + np.outer([_shift(rate) for rate in rates], is_other)
    scores, positive = (scores, is_other) if kind == "fpr" else (-scores, ~is_other)
    return scores, Rows(Features(pd.DataFrame()), positive, groups, groups if size > 1 else None)


def _grouped(rng: np.random.Generator, groups: int, size: int) -> np.ndarray:
    """Standard normal scores that are alike within each group."""
    shared = rng.standard_normal(groups).repeat(size)
    return _SHARED**0.5 * shared + (1 - _SHARED) ** 0.5 * rng.standard_normal(groups * size)


def _shift(rate: float) -> float:
    return norm.isf(_TAIL) + norm.ppf(rate)


def _objective(kind: str) -> Objective:
    return Objective.parse({kind: _TAIL if kind == "fpr" else 1 - _TAIL})


def _compared(scores: np.ndarray, rows: Rows, kind: str) -> Comparison:
    named = dict(zip(("roll", "cslr"), scores, strict=True))
    return compare_all(named, rows.positive, _objective(kind), seed=0, groups=rows.groups)[0]
