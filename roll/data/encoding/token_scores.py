"""Many sparse tokens as one feature: the score of a logistic regression on them.

The tokens are n-grams of text, or levels and their crosses. Only their hashes are stored.
"""

import warnings
from itertools import combinations
from typing import Literal, Self

import numpy as np
from scipy import sparse

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.encoding.derived import Derived, Lookup, crossed

# The inverse L2 penalties, for rows of length about one.
_TEXT_C, _LEVEL_C = 2.0, 8.0
# An n-gram of fewer rows says little, and could give away a row's text.
_FEWEST_TEXTS = 3


class TextScore(Derived):
    """Logistic regression on the n-grams of all text columns, weighted by their rarity."""

    kind: Literal["text score"] = "text score"
    weights: Lookup = Lookup()

    def inputs(self, features: Features) -> sparse.csr_array:
        blocks = [features.texts[name].ngrams[features.codes(name)] for name in self.columns]
        return blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, format="csr")

    def learnt(
        self, inputs: sparse.csr_array, positive: np.ndarray, row_weights: np.ndarray | None = None
    ) -> Self:
        counts = np.bincount(inputs.indices, minlength=inputs.shape[1])
        used = np.flatnonzero(counts >= _FEWEST_TEXTS)
        rarity = 1 + np.log(len(positive) / counts[used])
        rarity /= np.sqrt(counts[used] @ rarity**2 / max(counts[used].sum(), 1)) or 1
        weighted = inputs[:, used].astype(np.float64)
        weighted.data *= rarity[weighted.indices]
        weights = _regression(weighted, positive, _TEXT_C, row_weights) * rarity
        return self.model_copy(update={"weights": Lookup.of(used, weights)})

    def values(self, inputs: sparse.csr_array) -> np.ndarray:
        used, found = self.weights.arrays
        if inputs.nnz < len(used):
            # For a few rows, looking up their n-grams is quicker than filling in all the weights.
            parts = inputs.data, np.arange(inputs.nnz), inputs.indptr
            weights = self.weights.get(inputs.indices.astype(np.uint32), 0)
            return sparse.csr_array(parts, (inputs.shape[0], inputs.nnz)) @ weights
        weights = np.zeros(inputs.shape[1])
        weights[used] = found
        return inputs @ weights


class LevelScore(Derived):
    """Logistic regression on the levels of categorical columns and, if `crossed`, their pairs."""

    kind: Literal["level score"] = "level score"
    crossed: bool = False
    weights: Lookup = Lookup()

    def inputs(self, features: Features) -> np.ndarray:
        """(rows, tokens). Equal levels in different columns get different hashes."""
        singles = [*map(features.level_hashes, self.columns)]
        pairs = [crossed(*pair) for pair in combinations(singles, 2)] if self.crossed else []
        tokens = np.column_stack(singles + pairs)
        return crossed(tokens, np.arange(tokens.shape[1], dtype=np.uint32))

    def learnt(
        self, inputs: np.ndarray, positive: np.ndarray, row_weights: np.ndarray | None = None
    ) -> Self:
        keys, positions = np.unique(inputs.ravel(), return_inverse=True)
        rows, tokens = inputs.shape
        starts = np.arange(rows + 1, dtype=np.int32) * tokens
        parts = np.full(inputs.size, tokens**-0.5), positions.astype(np.int32), starts
        weights = (
            _regression(sparse.csr_array(parts), positive, _LEVEL_C, row_weights) * tokens**-0.5
        )
        return self.model_copy(update={"weights": Lookup.of(keys, weights)})

    def values(self, inputs: np.ndarray) -> np.ndarray:
        return self.weights.get(inputs, 0).sum(axis=1)


def _regression(
    tokens: sparse.csr_array, positive: np.ndarray, c: float, row_weights: np.ndarray | None
) -> np.ndarray:
    """Each token's weight, with the classes halfway to balanced."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    if positive.all() or not positive.any() or not tokens.shape[1]:
        return np.zeros(tokens.shape[1])
    odds = np.sum(~positive) / positive.sum()
    model = LogisticRegression(
        C=c,
        class_weight={True: max(odds, 1) ** 0.5, False: min(odds, 1) ** -0.5},
        solver="liblinear",
        dual=True,
        tol=0.1,
        max_iter=30,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(tokens, positive, row_weights).coef_[0]
