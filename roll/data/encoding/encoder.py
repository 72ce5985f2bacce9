"""Encoding one set of training rows, in the view that each kind of scorer learns best from."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np

from rolltune.roll.data.columns.features import Features, Matrix
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.encoding.derived import Cross, Frequency, TextLength, inner_parts
from rolltune.roll.data.encoding.encodings import (
    INDICATORS_FOR_OWN_SCORER,
    CategoricalEncoding,
    CodeEncoding,
)
from rolltune.roll.data.encoding.formula_search import useful_formulas
from rolltune.roll.data.encoding.preprocessing import AnyDerived, Encoding, Preprocessor
from rolltune.roll.data.encoding.token_scores import LevelScore, TextScore
from rolltune.roll.roc.weights import uneven

# "additive" has no feature that joins two columns, so a linear model on it stays easy to explain.
# "generated" adds crosses and formulas. "codes" is the same, with a code in place of indicators.
View = Literal["additive", "generated", "codes"]

_MOST_CROSSED = 9
# A model stores up to one number for each row and pair, so a long table crosses fewer columns.
_MOST_CROSSED_CELLS = 1_000_000

_CrossFitted = list[tuple[AnyDerived, np.ndarray]]


class Encoder:
    """Each derived feature is learnt once, when the first view needs it."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._parts = rows, inner_parts(rows)
        self._base = Preprocessor.fit(rows.features, rows.positive, weights=uneven(rows.weights))
        self._categories = [c for c in self._base.columns if isinstance(c, CategoricalEncoding)]
        self._many_levelled = [c.name for c in self._categories if c.leanings]

    def encoded(self, view: View) -> tuple[Preprocessor, Matrix]:
        """The preprocessor for new rows, and the training rows' features."""
        derived = self._additive if view == "additive" else self._additive + self._generated
        columns = [*map(_as_code, self._base.columns)] if view == "codes" else self._base.columns
        preprocessor, dense = self._dense(columns, derived)
        return preprocessor, preprocessor.with_sparse(dense, self._rows.features)

    def for_own_scorer(self, names: Collection[str]) -> tuple[Preprocessor, Matrix]:
        """As `encoded`, with only the named columns and no derived feature."""
        columns = own_scorer_encoding(self._rows.features, self._rows.positive, names).columns
        return self._dense(columns, [])

    def _dense(
        self, columns: list[Encoding], derived: _CrossFitted
    ) -> tuple[Preprocessor, np.ndarray]:
        update = {"columns": columns, "derived": [feature for feature, _ in derived]}
        preprocessor, rows = self._base.model_copy(update=update), self._rows
        values = [held_out for _, held_out in derived]
        return preprocessor, preprocessor.dense_for_training(
            rows.features, rows.positive, self._parts, values, rows.weights
        )

    @cached_property
    def _additive(self) -> _CrossFitted:
        texts = list(self._rows.features.texts)
        derived: list[AnyDerived] = [Frequency(columns=[name]) for name in self._many_levelled]
        derived += [TextLength(columns=[name]) for name in texts]
        if len(self._many_levelled) > 1:
            derived.append(LevelScore(columns=self._many_levelled))
        if texts:
            derived.append(TextScore(columns=texts))
        return [feature.cross_fit(self._rows, self._parts) for feature in derived]

    @cached_property
    def _generated(self) -> _CrossFitted:
        _, additive = self._dense(self._base.columns, self._additive)
        derived: list[AnyDerived] = [*useful_formulas(self._rows, additive)]
        # Trees and networks find the crosses of small categories by themselves.
        if self._many_levelled and len(self._categories) > 1:
            largest = sorted(self._categories, key=lambda c: -len(c.leanings or c.levels))
            affordable = math.isqrt(2 * _MOST_CROSSED_CELLS // len(self._rows))
            names = [column.name for column in largest[: np.clip(affordable, 2, _MOST_CROSSED)]]
            derived.append(LevelScore(columns=names, crossed=True))
            pairs = combinations(names, 2)
            derived += [Cross(columns=[a, b]) for a, b in pairs if a in self._many_levelled]
        return [feature.cross_fit(self._rows, self._parts) for feature in derived]


def own_scorer_encoding(
    features: Features, positive: np.ndarray, names: Collection[str]
) -> Preprocessor:
    named = replace(features, frame=features.frame[list(names)], texts={})
    return Preprocessor.fit(named, positive, INDICATORS_FOR_OWN_SCORER)


def _as_code(column: Encoding) -> Encoding:
    """Trees overfit the codes of a column with many levels, so that keeps its target encoding."""
    if not isinstance(column, CategoricalEncoding):
        return column
    if column.leanings:
        return column.model_copy(update={"levels": []})
    return CodeEncoding(name=column.name, levels=column.levels)
