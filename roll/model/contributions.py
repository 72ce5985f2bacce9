"""Each of the user's columns' part in a predictor's score."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.columns.texts import BUCKETS
from rolltune.roll.data.encoding.derived import Derived
from rolltune.roll.data.encoding.formulas import Formula
from rolltune.roll.data.encoding.token_scores import LevelScore, TextScore
from rolltune.roll.model.average_row import LevelShares, encoded_average
from rolltune.roll.model.bag import Bag
from rolltune.roll.model.blend import Blend, on_common_scale
from rolltune.roll.model.predictor import EncodedPredictor, Predictor
from rolltune.roll.model.valued import Valued
from rolltune.roll.scorers.attribution import ALONE, Contributions, Turn, attribute, shared_out

_ROWS_AT_ONCE, _CELLS_AT_ONCE = 4096, 1 << 22
_TINY = 1e-9


class Explainer:
    """Gives contributions of shape (rows, columns), with the columns in the order of `names`."""

    def __init__(self, predictor: Predictor, inputs: Schema, shares: LevelShares | None) -> None:
        self.names, self._predictor, self._shares = inputs.names, predictor, shares or {}
        self._dense = {column.name: place for place, column in enumerate(inputs.columns)}

    def contributions(self, features: Features) -> Contributions:
        """`features` must have a row."""
        width = max(self._predictor.preprocessor.dense_width, 1)
        count = -(-len(features) // np.clip(_CELLS_AT_ONCE // width, 1, _ROWS_AT_ONCE))
        chunks = map(features.take, np.array_split(np.arange(len(features)), count))
        values, bases = zip(*(self._of(self._predictor, chunk) for chunk in chunks), strict=True)
        return Contributions(sparse.vstack(values, format="csr"), bases[0])

    def _of(self, predictor: Predictor, features: Features, turn: Turn = ALONE) -> Contributions:
        if isinstance(predictor, Bag):
            count, members = len(predictor.members), enumerate(predictor.members)
            found = [self._of(member, features, Turn(n, count)) for n, member in members]
            return Contributions(*(sum(parts) / count for parts in zip(*found, strict=True)))
        if isinstance(predictor, Blend):
            return self._of_blend(predictor, features)
        if isinstance(predictor, Valued):
            return self._of_valued(predictor, features)
        assert isinstance(predictor, EncodedPredictor)
        return self._of_scorer(predictor, features, turn)

    def _of_blend(self, blend: Blend, features: Features) -> Contributions:
        weights, bias = (blend.combination.weights[name][0] for name in ("linear", "bias"))
        total, base = sparse.csr_array((len(features), len(self.names))), float(bias)
        for member, knots, weight in zip(blend.members, blend.knots, weights, strict=True):
            values, start = _rescaled(self._of(member, features), knots)
            total, base = total + float(weight) * values, base + float(weight) * start
        return Contributions(total, base)

    def _of_valued(self, valued: Valued, features: Features) -> Contributions:
        """The value's own term goes to its column, against the value that stands in for a gap."""
        valuation = valued.valuation
        values, base = _rescaled(self._of(valued.member, features), np.array(valuation.knots))
        terms = valuation.term(np.append(valuation.fill, features.frame[valuation.column]))
        of_value = sparse.csr_array(terms[1:, None] - terms[0])
        placed = of_value @ self._placing([self._dense[valuation.column]])
        return Contributions(values + placed, base + float(terms[0]))

    def _of_scorer(
        self, predictor: EncodedPredictor, features: Features, turn: Turn
    ) -> Contributions:
        encoding, scorer = predictor.preprocessor, predictor.scorer
        widths = [column.width for column in encoding.columns]
        groups = np.repeat(np.arange(len(widths)), widths)
        first_derived = len(groups)
        groups = np.append(groups, len(widths) + np.arange(encoding.width - first_derived))
        average = encoded_average(encoding, self._shares)
        values, base = attribute(scorer, encoding.transform(features), average, groups, turn)

        owners = np.repeat([self._dense[column.name] for column in encoding.columns], widths)
        total = values[:, :first_derived] @ self._placing(owners)
        of_sparse = np.arange(len(self._dense), len(self._dense) + len(encoding.sparse_scales))
        total += values[:, encoding.dense_width :] @ self._placing(of_sparse)
        of_derived = values[:, first_derived : encoding.dense_width].toarray().T
        is_linear = scorer.kind.endswith("linear")
        for derived, totals in zip(encoding.derived, of_derived, strict=True):
            sources = [self._dense[name] for name in sources_of(derived)]
            parts = sparse.csr_array(_parts(derived, features))
            total += shared_out(totals, parts, is_linear=is_linear) @ self._placing(sources)
        return Contributions(total, base)

    def _placing(self, owners: Sequence[int] | np.ndarray) -> sparse.csr_array:
        """The matrix that adds each feature to the column that owns it."""
        places = np.arange(len(owners)), np.asarray(owners, int)
        return sparse.csr_array((np.ones(len(owners)), places), (len(owners), len(self.names)))


def sources_of(derived: Derived) -> list[str]:
    within = derived.within if isinstance(derived, Formula) else None
    return derived.columns if within is None else [*derived.columns, within]


def _rescaled(member: Contributions, knots: np.ndarray) -> Contributions:
    """A row's contributions, all stretched as much as the common scale stretches their sum."""
    runs = member.values.sum(axis=1)
    runs = np.where(np.abs(runs) < _TINY, _TINY, runs)
    ends = on_common_scale(member.base + np.append(0, runs), knots)
    slopes = (ends[1:] - ends[0]) / runs
    return Contributions(sparse.csr_array(member.values.multiply(slopes[:, None])), float(ends[0]))


def _parts(derived: Derived, features: Features) -> np.ndarray:
    """In what proportions a derived feature's sources made it, (rows, sources).

    A sum of tokens' weights goes by the tokens' columns. Any other feature is shared equally.
    """
    count = len(sources_of(derived))
    if count == 1 or not isinstance(derived, LevelScore | TextScore):
        return np.ones((len(features), count))
    if isinstance(derived, TextScore):
        tokens = derived.inputs(features)
        weighted = tokens.data * derived.weights.get(tokens.indices, 0)
        parts = weighted, tokens.indices // BUCKETS, tokens.indptr
        sums = sparse.csr_array(parts, shape=(len(features), count)).toarray()
    else:
        singles = np.eye(count)
        pairs = [(a + b) / 2 for a, b in combinations(singles, 2) if derived.crossed]
        sums = derived.weights.get(derived.inputs(features), 0) @ np.vstack([singles, *pairs])
    return sums - derived.centre / count
