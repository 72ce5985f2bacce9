"""Reducing a wide sparse table to a few dense inputs, for the methods that need dense rows.

The inputs are the columns with the highest variance, and the score of a logistic regression on all
the columns. Training rows get that score out of fold, so that a model does not overrate it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rolltune.roll.data.columns.features import Matrix
from rolltune.roll.scorers import ScorerPack

NARROWED = "narrowed-"
NARROW_WIDTH = 64

# The score's standard deviation. It exceeds the other inputs', so the L2 penalty affects it less.
_SCORE_DEVIATION = 3.0


@dataclass(frozen=True)
class Narrowing:
    columns: np.ndarray
    linear: ScorerPack

    @classmethod
    def fit(
        cls, features: Matrix, linear: ScorerPack, held_out: np.ndarray
    ) -> tuple[Self, np.ndarray]:
        """Fit a narrowing, and return it with the training rows' dense inputs.

        held_out: (rows,), the rows' out-of-fold scores from models like `linear`.
        """
        variances = features.power(2).mean(axis=0).A1 - features.mean(axis=0).A1 ** 2
        columns = np.sort(np.argsort(-variances, kind="stable")[: NARROW_WIDTH - 1])
        scale = _SCORE_DEVIATION / (held_out.std() or 1)
        scaled = ScorerPack("linear", {name: w * scale for name, w in linear.weights.items()})
        return cls(columns, scaled), _inputs(features, columns, held_out * scale)

    def narrow(self, features: Matrix) -> np.ndarray:
        return _inputs(features, self.columns, self.linear.scores(features)[0])

    def before(self, inner: ScorerPack) -> "NarrowedPack":
        """Wrap models that take the narrow inputs, so that they take the wide features."""
        own = {f"narrow_{name}": w for name, w in self.linear.weights.items()}
        weights = inner.weights | own | {"narrow_columns": self.columns[None]}
        return NarrowedPack(NARROWED + inner.kind, weights, inner, self)

    @classmethod
    def taken_from(cls, weights: dict[str, np.ndarray]) -> Self:
        """Rebuild a narrowing from a stored pack's weights, and remove its entries from them."""
        linear = {name: weights.pop(f"narrow_{name}") for name in ("linear", "bias")}
        return cls(weights.pop("narrow_columns")[0], ScorerPack("linear", linear))


@dataclass(frozen=True)
class NarrowedPack(ScorerPack):
    inner: ScorerPack
    narrowing: Narrowing

    def __len__(self) -> int:
        return len(self.inner)

    def scores(self, features: Matrix) -> np.ndarray:
        return self.inner.scores(self.narrowing.narrow(features))

    def quick_scores(self, features: Matrix, threads: int = 1) -> np.ndarray:
        return self.inner.quick_scores(self.narrowing.narrow(features), threads)


def _inputs(features: Matrix, columns: np.ndarray, scores: np.ndarray) -> np.ndarray:
    chosen = features[:, columns]
    chosen = chosen if isinstance(chosen, np.ndarray) else chosen.toarray()
    return np.ascontiguousarray(np.column_stack([chosen, scores]), np.float32)
