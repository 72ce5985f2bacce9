"""Making the summary of a table's columns."""

import base64
import re
from collections.abc import Iterator
from typing import Literal

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.drift.bins import bin_shares, cuts_for
from rolltune.roll.drift.contents import (
    Content,
    content_of,
    gaps_in,
    level_buckets,
    sparse_contents,
    standard_ranks,
)
from rolltune.roll.drift.sampling import FEWEST_UNITS, Sample
from rolltune.roll.drift.summary import Categories, Column, Numbers, TableSummary
from rolltune.roll.roc.weights import weighted_quantile

_MOST_ROWS, _MOST_CELLS, _ROWS_IN_ANY_CASE = 50_000, 2_000_000, 2000
_MOST_SPARSE, _MOST_LINKED = 200, 100
_MOST_LEVELS, _LONGEST_LEVEL, _LEVELS_FOR_LIKENESS = 50, 200, 10
_DIGITS = 6

# A column whose ranks correlate this well with the rows' order is a counter.
_IN_ORDER, _ROWS_FOR_ORDER = 0.95, 1000
_CLOCK_NAME = re.compile(
    r"(?i:time|day|week|month|period|step|seq|sequence|counter)"
    r"|(?i:(.*[\W_])?(timestamp|ts|epoch|date|dt|year))|.*[a-z](Timestamp|Date|DT|Year)"
)
# From 2001 to 2039.
_UNIX_TIMES = 1e9, 2.2e9


def weights_of(rows: Rows, prevalence: float | None = None) -> np.ndarray:
    """Each row's weight in the population, which has this `prevalence` if one is given."""
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    if prevalence is None:
        return weights
    totals = np.bincount(rows.positive, weights, 2)
    return weights * (np.array([1 - prevalence, prevalence]) / totals)[rows.positive.astype(int)]


def summarise(rows: Rows, inputs: Schema, weights: np.ndarray, weight: str | None) -> TableSummary:
    """Summarise the rows, or a sample of a large table. `weight` names their weights' column."""
    whole, counted = rows.features, np.flatnonzero(weights > 0)
    width = len(inputs.columns) + min(len(inputs.sparse), _MOST_SPARSE)
    most = max(min(_MOST_ROWS, _MOST_CELLS // width), _ROWS_IN_ANY_CASE)
    if len(counted) > most:
        counted = np.sort(np.random.default_rng(0).choice(counted, most, replace=False))
    rows = rows if len(counted) == len(rows) else rows.take(counted)
    sample = Sample.of(weights[counted], rows.groups)

    columns, linked, ranks = list[Column](), list[int](), list[np.ndarray]()
    for name, kind, content in _contents(rows.features, inputs):
        if kind == "categorical":
            column: Column = _categories(name, content, sample, content_of(whole, name))
        else:
            column = _numbers(name, kind, content, sample, rows)
        if len(linked) < _MOST_LINKED and not (
            column.kind != "categorical" and column.clock != "no"
        ):
            linked.append(len(columns))
            ranks.append(standard_ranks(content, sample.weights))
        columns.append(column)
    matrix = np.reshape(ranks, (len(linked), len(rows)))
    correlations = ((matrix * sample.weights) @ matrix.T)[np.tril_indices(len(linked), -1)]
    return TableSummary(
        pairs=sample.pairs,
        columns=columns,
        linked=linked,
        correlations=base64.b64encode(correlations.astype("<f2").tobytes()).decode(),
        weight=weight,
    )


def _contents(features: Features, inputs: Schema) -> Iterator[tuple[str, str, Content]]:
    """The name, kind and content of each dense column, and of the fullest sparse ones."""
    for known in inputs.columns:
        yield known.name, known.kind, content_of(features, known.name)
    if features.sparse is not None:
        counts = np.bincount(features.sparse.indices, minlength=len(inputs.sparse))
        fullest = sorted(np.argsort(-counts, kind="stable")[:_MOST_SPARSE].tolist())
        for position, content in zip(fullest, sparse_contents(features, fullest), strict=True):
            yield inputs.sparse[position], "numeric", content


def _of_gaps(name: str, gaps: np.ndarray, sample: Sample) -> dict:
    share = round(sample.share(gaps), _DIGITS)
    return {"name": name, "gaps": share, "gap_likeness": sample.likeness([gaps])}


def _numbers(name: str, kind: str, content: np.ndarray, sample: Sample, rows: Rows) -> Numbers:
    gaps = gaps_in(content)
    known = _of_gaps(name, gaps, sample) | {"kind": kind}
    if gaps.all():
        return Numbers(**known, cuts=[], shares=[1])
    values, sample = content[~gaps], sample.take(~gaps) if gaps.any() else sample
    cuts, size = cuts_for(values, sample), 0.0
    if np.count_nonzero(nonzero := values != 0) >= 2 * FEWEST_UNITS:
        size = float(weighted_quantile(np.abs(values[nonzero]), sample.weights[nonzero], 0.5))
    return Numbers(
        **known,
        cuts=cuts,
        shares=bin_shares(values, sample.weights, cuts).round(_DIGITS).tolist(),
        size=float(f"{size:.3g}"),
        clock=_clock(name, content, cuts, rows) if kind == "numeric" else _CLOCKS[kind],
        likeness=sample.likeness(values <= cut for cut in cuts[:: len(cuts) // 8 + 1]),
    )


_CLOCKS: dict[str, Literal["no", "yes"]] = {"datetime": "yes", "text": "no"}


def _clock(
    name: str, values: np.ndarray, cuts: list[float], rows: Rows
) -> Literal["no", "maybe", "yes"]:
    # A table may list one class after the other.
    some = np.flatnonzero((rows.positive == (rows.positive.mean() > 0.5)) & ~np.isnan(values))
    some = some[:: len(some) // _ROWS_FOR_ORDER + 1]
    if len(some) >= 4 * FEWEST_UNITS:
        even, order = np.full(len(some), 1 / len(some)), rows.numbers
        order = order if rows.times is None else rows.times
        ranks = standard_ranks(values[some], even) * standard_ranks(order[some].astype(float), even)
        if abs(ranks.mean()) >= _IN_ORDER:
            return "yes"
    first, last = _UNIX_TIMES
    is_unix = cuts and any(first < cuts[0] / per and cuts[-1] / per < last for per in (1, 1000))
    return "maybe" if is_unix or _CLOCK_NAME.fullmatch(name) else "no"


def _categories(
    name: str, content: pd.Categorical, sample: Sample, whole: pd.Categorical
) -> Categories:
    """A new row's level is as often rare, or unseen, as a known row's is without it (Good-Turing).

    The known rows' own shares would be too low, most of all where there are many levels.
    """
    gaps = gaps_in(content)
    seen = np.flatnonzero(np.bincount(level_buckets(whole)[~gaps_in(whole)])).astype("<u2")
    known = _of_gaps(name, gaps, sample) | {"seen": base64.b64encode(seen.tobytes()).decode()}
    if gaps.all():
        return Categories(**known, shares={}, others=1, new=1)
    content, sample = content[~gaps], sample.take(~gaps) if gaps.any() else sample
    codes, buckets = content.codes.astype(int), level_buckets(content)
    units, shares = _units_by(codes, sample), np.bincount(codes, sample.weights)
    order = np.argsort(-units, kind="stable")
    fewest = max(FEWEST_UNITS, units[order[_MOST_LEVELS]] + 1 if len(order) > _MOST_LEVELS else 0)
    common = [code for code in order[:_MOST_LEVELS] if units[code] >= fewest]
    common = [code for code in common if len(content.categories[code]) <= _LONGEST_LEVEL]
    is_other = ~np.isin(codes, common) | (units[codes] == fewest)
    is_new = _units_by(buckets, sample)[buckets] == 1
    sets = [is_other, is_new, *(codes == code for code in order[:_LEVELS_FOR_LIKENESS])]
    return Categories(
        **known,
        shares={content.categories[code]: round(shares[code], _DIGITS) for code in common},
        others=round(sample.share(is_other), _DIGITS),
        new=round(sample.share(is_new), _DIGITS),
        likeness=sample.likeness(sets),
    )


def _units_by(codes: np.ndarray, sample: Sample) -> np.ndarray:
    """The number of rows, or of groups, that have each code."""
    if sample.groups is not None:
        codes = pd.unique(codes.astype(int) * len(codes) + sample.groups) // len(codes)
    return np.bincount(codes)
