"""What a model does on labelled rows that it never saw, with 95% intervals."""

import re

import numpy as np
from scipy.special import betaincinv

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.model import Model
from rolltune.roll.roc.groups import effective_count
from rolltune.roll.roc.metrics import METRICS
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import beta_shape
from rolltune.roll.roc.weights import at, by_class, uneven, within_class
from rolltune.tuners.results import (
    AtPrevalence,
    Figures,
    Interval,
    RankingFigures,
    Rate,
    Slice,
    ValueCaught,
)
from rolltune.tuners.verdict.bootstrap import Sample, draw_auc, draw_metric, widened

_DRAWS = 2000
_TAIL = 0.025


def model_figures(
    model: Model,
    scores: np.ndarray,
    rows: Rows,
    *,
    prevalence: float | None,
    seed: int,
    widening: float = 1,
) -> Figures:
    ranking, flags = (
        ranking_figures(scores, rows, model.target, seed, widening),
        model.flags(scores),
    )
    caught, false_alarms = (flagged_rate(flags, rows, c) for c in (rows.positive, ~rows.positive))
    rates: dict[str, Rate | ValueCaught] = {"tpr": caught, "fpr": false_alarms}
    if caught.value:
        rates["value_caught"] = caught.value
    return Figures(
        threshold=model.threshold,
        guaranteed=model.guaranteed,
        test=ranking.test | {name: rate.share for name, rate in rates.items()},
        test_intervals=ranking.test_intervals
        | {name: Interval(low=rate.low, high=rate.high) for name, rate in rates.items()},
        test_positives=caught,
        test_negatives=false_alarms,
        at_prevalence=_at_prevalence(caught, false_alarms, prevalence) if prevalence else None,
        by=_slices(flags, rows),
    )


def ranking_figures(
    scores: np.ndarray, rows: Rows, target: Target, seed: int, widening: float = 1
) -> RankingFigures:
    """The ranking metrics and their intervals. These do not depend on the model's threshold."""
    positive, rng = rows.positive, np.random.default_rng(seed)
    values, intervals = {}, {}
    for name, metric in METRICS.items():
        if target.kind in metric.targets and (rows.values is not None or not metric.by_value):
            weights = rows.stakes if metric.by_value else rows.weights
            sample = Sample(scores[None], positive, rows.groups, within_class(weights, positive))
            classes = scores[~positive], scores[positive]
            value = metric.measure(*classes, target.rate, by_class(weights, positive))
            low, high = widened(value, _bounds(sample, name, target.tail, rng), widening, 0)
            values[name] = value
            intervals[name] = Interval(low=low, high=high)
    return RankingFigures(test=values, test_intervals=intervals)


def flagged_rate(flags: np.ndarray, rows: Rows, members: np.ndarray) -> Rate:
    """How many of the rows in the mask `members`, which are of one class, are flagged."""
    flags, groups, value = flags[members], at(rows.groups, members), None
    if not len(flags):
        return Rate(flagged=0, rows=0, low=0, high=1)
    stakes = None if rows.values is None else at(rows.stakes, members & rows.positive)
    if stakes is not None and stakes.any():
        caught, total = stakes[flags == 1].sum(), stakes.sum()
        value = ValueCaught(caught=caught, total=total, **_interval(flags, uneven(stakes), groups))
    weights = uneven(at(rows.weights, members))
    return Rate(
        flagged=int(flags.sum()),
        rows=len(flags),
        weighted=None if weights is None else np.average(flags, weights=weights),
        value=value,
        **_interval(flags, weights, groups),
    )


def slice_of(value: str, flags: np.ndarray, rows: Rows, members: np.ndarray) -> Slice:
    caught = flagged_rate(flags, rows, members & rows.positive)
    alarms = flagged_rate(flags, rows, members & ~rows.positive)
    tpr, fpr = (rate.share if rate.rows else None for rate in (caught, alarms))
    return Slice(value=value, tpr=tpr, fpr=fpr, positives=caught, negatives=alarms)


def _bounds(sample: Sample, metric: str, tail: float, rng: np.random.Generator) -> list[float]:
    """A metric's 95% bootstrap interval.

    As in exact binomial intervals, the lower end gets one extra missed positive, and the upper end
    one extra caught positive.
    """
    if metric == "fpr_at_tpr":
        low, high = _bounds(sample.mirrored(), "tpr_at_fpr", tail, rng)
        return [1 - high, 1 - low]
    if metric == "auc":
        draws = draw_auc(sample.scarcer_as_positives(), _DRAWS, rng)
    else:
        draws = draw_metric(sample, metric, tail, _DRAWS, rng)
    extra = rng.standard_exponential(_DRAWS)
    credit, total = draws.values[0] * draws.weight, draws.weight + extra
    return [np.quantile(credit / total, _TAIL), np.quantile((credit + extra) / total, 1 - _TAIL)]


def _interval(
    flags: np.ndarray, weights: np.ndarray | None, groups: np.ndarray | None
) -> dict[str, float]:
    """Clopper and Pearson's interval of the flagged share, at the groups' effective sample size.

    With weights, each end adds one row of the largest weight against it (Fay and Feuer, 1997).
    """
    ends = []
    if weights is None or groups is not None:
        share = np.average(flags, weights=weights)
        worth = len(flags) if groups is None else _effective_size(flags, groups, weights)
        flagged, passed = worth * share, worth * max(1 - share, 0)
        ends.append(betaincinv(flagged, passed + 1, _TAIL) if flagged else 0)
        ends.append(betaincinv(flagged + 1, passed, 1 - _TAIL) if passed else 1)
    if weights is not None:
        relative = weights / weights.max()
        ends += [_lower_end(relative, flags == 1), 1 - _lower_end(relative, flags == 0)]
    return {"low": min(ends), "high": max(ends)}


def _lower_end(weights: np.ndarray, members: np.ndarray) -> float:
    """The lower end for the members' share of `weights`, whose largest is 1."""
    part, squares = weights[members], np.square(weights)
    if part.sum() < 1e-100:
        return 0
    shape = beta_shape(part.sum(), squares[members].sum(), weights.sum() + 1, squares.sum() + 1)
    return min(betaincinv(*shape, _TAIL), part.sum() / weights.sum())


def _effective_size(flags: np.ndarray, groups: np.ndarray, weights: np.ndarray | None) -> float:
    """Korn and Graubard's (1998) effective sample size, or `effective_count` if no flags differ."""
    _, groups = np.unique(groups, return_inverse=True)
    share, least = np.average(flags, weights=weights), effective_count(groups, weights)
    errors = flags - share if weights is None else (flags - share) * weights / weights.mean()
    # Add one group with only the rarer outcome, to stand for groups that the sample missed.
    squares = np.square(np.bincount(groups, errors)).sum() + (len(flags) / least) ** 2
    return float(np.clip(share * (1 - share) * len(flags) ** 2 / squares, least, len(flags)))


def _at_prevalence(caught: Rate, false_alarms: Rate, prevalence: float) -> AtPrevalence:
    def alerts(tpr: float, fpr: float) -> float:
        return 1000 * (prevalence * tpr + (1 - prevalence) * fpr)

    def precision(tpr: float, fpr: float) -> float:
        return 1000 * prevalence * tpr / alerts(tpr, fpr)

    rates = caught.share, false_alarms.share
    return AtPrevalence(
        prevalence=prevalence,
        precision=precision(*rates) if any(rates) else None,
        precision_interval=Interval(
            low=precision(caught.low, false_alarms.high),
            high=precision(caught.high, false_alarms.low),
        ),
        alerts_per_1000=alerts(*rates),
        alerts_interval=Interval(
            low=alerts(caught.low, false_alarms.low), high=alerts(caught.high, false_alarms.high)
        ),
    )


def _slices(flags: np.ndarray, rows: Rows) -> list[Slice] | None:
    if rows.slices is None:
        return None
    values = sorted(rows.slices.unique(), key=_natural_order)
    return [slice_of(value, flags, rows, rows.slices == value) for value in values]


def _natural_order(text: str) -> str:
    """A sort key that orders digits as numbers, so that month 2 comes before month 10."""
    return re.sub(r"\d+", lambda digits: digits.group().zfill(20), text)
