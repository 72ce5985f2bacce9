"""Finding the few formulas that say something which the columns do not say one by one.

Everything is cut into bins. An additive model is fitted to the columns' bins, and a formula is
tested by how much its own bins explain of that model's residuals.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.special import chdtri, expit, logit

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.columns.schema import typical_size
from rolltune.roll.data.encoding.derived import inner_parts
from rolltune.roll.data.encoding.formulas import Formula, Operation, numbers_of

_MOST_FORMULAS = 8
_MOST_ROWS_OF_A_CLASS = 15_000
_ADDITIVE_COLUMNS, _PAIRED_COLUMNS, _SHORTLIST = 40, 14, 40
# How many single columns, and how many ratios, are held against how many categorical columns.
_VALUES_WITHIN, _CATEGORIES, _FEWEST_LEVELS = 5, 3, 5
# Rare positives tend to lie in the tails, so the bins are finer there.
_CUTS = np.array([0.01, 0.04, 0.12, 0.25, 0.4, 0.6, 0.75, 0.88, 0.96, 0.99])
# The chance that pure noise gets a formula.
_SIGNIFICANCE = 0.05
# The L2 penalty on a bin's effect.
_PRIOR = 2.0


def useful_formulas(rows: Rows, encoded: np.ndarray) -> list[Formula]:
    """The formulas worth adding to the rows' `encoded` features, (rows, width), the best first."""
    classes = map(np.flatnonzero, (~rows.positive, rows.positive))
    sample = np.concatenate([c[:: len(c) // _MOST_ROWS_OF_A_CLASS + 1] for c in classes])
    rows, encoded = rows.take(sample), encoded[sample]
    model = _Additive(rows.positive)
    numbers = {n: numbers_of(c) for n, c in rows.features.frame.items() if c.dtype != "category"}
    names = sorted(numbers, key=lambda name: -model.gain(_bins(numbers[name])))[:_PAIRED_COLUMNS]
    if not names:
        return []
    model.fit(sorted(map(_bins, encoded.T), key=model.gain, reverse=True)[:_ADDITIVE_COLUMNS])

    dates = {name for name in names if rows.features.frame[name].dtype.kind == "M"}
    singles, pairs = _plain_formulas({name: numbers[name] for name in names}, dates)

    def applied(formula: Formula) -> np.ndarray:
        return formula.applied([numbers[name] for name in formula.columns])

    candidates = [(formula, _bins(applied(formula))) for formula in pairs]
    candidates.sort(key=lambda candidate: -model.gain(candidate[1]))
    ratios = [formula for formula, _ in candidates if formula.operation == "ratio"]
    values = [(f, applied(f)) for f in singles[:_VALUES_WITHIN] + ratios[:_VALUES_WITHIN]]
    return _chosen([*candidates, *_within_categories(rows, values)], model)


def _plain_formulas(
    numbers: dict[str, np.ndarray], dates: set[str]
) -> tuple[list[Formula], list[Formula]]:
    """The formulas of one column, and those of two."""
    sizes = {name: typical_size(values) or 1.0 for name, values in numbers.items()}
    amounts = {name for name, values in numbers.items() if not (values < 0).any()} - dates

    def formula(operation: Operation, *names: str) -> Formula:
        return Formula(operation=operation, columns=[*names], sizes=[sizes[n] for n in names])

    pairs = []
    for pair in combinations(numbers, 2):
        if len(dates.intersection(pair)) != 1:
            pairs.append(formula("difference", *pair))
        if dates.isdisjoint(pair):
            pairs.append(formula("product", *pair))
        if amounts.issuperset(pair):
            pairs.append(formula("ratio", *pair))
    return [formula("logarithm" if name in amounts else "value", name) for name in numbers], pairs


def _within_categories(
    rows: Rows, values: list[tuple[Formula, np.ndarray]]
) -> Iterator[tuple[Formula, np.ndarray]]:
    """Each value against its median in the columns with the most levels, with its bins."""
    frame, parts = rows.features.frame, inner_parts(rows)
    names = [n for n, c in frame.items() if c.dtype == "category" and n not in rows.features.texts]
    levels = {name: frame[name].nunique() for name in names}
    for name in sorted(levels, key=lambda name: -levels[name])[:_CATEGORIES]:
        if levels[name] < _FEWEST_LEVELS:
            return
        hashes = rows.features.level_hashes(name)
        for formula, results in values:
            within = formula.model_copy(update={"within": name})
            inputs = np.column_stack([results, hashes])
            yield within, _bins(within.held_out(inputs, rows.positive, parts))


def _chosen(candidates: list[tuple[Formula, np.ndarray]], model: "_Additive") -> list[Formula]:
    """Forward selection, for as long as the best candidate passes a Bonferroni test."""
    least, chosen = chdtri(len(_CUTS), _SIGNIFICANCE / max(len(candidates), 1)), list[Formula]()
    while candidates and len(chosen) < _MOST_FORMULAS:
        ranked = sorted(candidates, key=lambda candidate: -model.gain(candidate[1]))
        (formula, bins), *candidates = ranked[:_SHORTLIST]
        if model.gain(bins) < least:
            break
        chosen.append(formula)
        model.fit([bins])
    return chosen


def _bins(values: np.ndarray) -> np.ndarray:
    """Each row's bin, by quantiles. A missing value has a bin of its own."""
    known = np.sort(values[:: len(values) // 2000 + 1])
    known = known[~np.isnan(known)]
    bins = np.zeros(len(values), np.uint8)
    for cut in np.unique(known[(_CUTS * len(known)).astype(int)]) if len(known) else ():
        bins += values > cut
    bins[np.isnan(values)] = len(_CUTS) + 1
    return bins


class _Additive:
    """Log-odds that are a sum of effects, one for each bin of each column."""

    def __init__(self, positive: np.ndarray) -> None:
        self._positive, self._log_odds = positive, np.zeros(len(positive))
        self._move(logit(positive.mean()))

    def gain(self, bins: np.ndarray) -> float:
        """The score test's chi-squared statistic for adding these bins."""
        slope, curvature = self._sums(bins)
        return float(np.sum(slope**2 / curvature))

    def fit(self, columns: list[np.ndarray]) -> None:
        for bins in columns * 3:
            slope, curvature = self._sums(bins)
            self._move((slope / curvature).clip(-1.5, 1.5)[bins])

    def _sums(self, bins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        bins = bins.astype(np.intp)
        return np.bincount(bins, self._residuals), np.bincount(bins, self._variances) + _PRIOR

    def _move(self, change: np.ndarray) -> None:
        self._log_odds += change
        chance = expit(self._log_odds)
        self._residuals, self._variances = self._positive - chance, chance * (1 - chance)
