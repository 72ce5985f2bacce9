"""Training on a few directions in the space of the features, in place of many columns.

The directions are orthonormal, so an L2 penalty means the same on them as on the columns.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.inputs import Context, TrainingRows, once_per_rows

# The weights whose last dimension runs over the features.
_READERS = ("linear", "hidden")
# Up to this width, training on all the columns is cheap.
_NARROW = 256
# With this many, there is enough data to learn new directions, which is then worth its time.
_FEWEST_ROWS_PER_COLUMN = 10
# Finding the rows' span takes time that is cubic in their number.
_MOST_ROWS_SPANNED = 2000
# A direction with less than this share of the largest one's variance is rounding error.
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Subspace:
    """`basis` is (directions, width), with orthonormal rows."""

    basis: np.ndarray

    @classmethod
    def spanning(cls, vectors: np.ndarray) -> Self:
        """The span of (vectors, width). The time is linear in the width."""
        precise = vectors.astype(np.float64, copy=False)
        squares, mixtures = np.linalg.eigh(precise @ precise.T)
        kept = squares >= _NEGLIGIBLE * squares[-1]
        lengths = np.sqrt(squares[kept].clip(min=1e-300))
        return cls(((mixtures[:, kept] / lengths).T @ precise).astype(vectors.dtype))

    @classmethod
    def read_by(cls, scorer: ScorerPack) -> Self:
        """All that a single scorer sees of the features."""
        vectors = np.vstack([w.reshape(-1, w.shape[-1]) for w in _readers(scorer).values()])
        return cls.spanning(np.nan_to_num(vectors, posinf=0, neginf=0))

    def rows(self, rows: TrainingRows) -> TrainingRows:
        return replace(rows, features=rows.features @ self.basis.T.astype(rows.features.dtype))

    def within(self, pack: ScorerPack) -> ScorerPack:
        """Scorers of the features, rewritten for `rows`."""
        moved = {name: w @ self.basis.T for name, w in _readers(pack).items()}
        return replace(pack, weights=pack.weights | moved)

    def restored(self, pack: ScorerPack) -> ScorerPack:
        """Scorers of `rows`, rewritten for the features."""
        moved = {name: w @ self.basis.astype(w.dtype) for name, w in _readers(pack).items()}
        return replace(pack, weights=pack.weights | moved)


def is_wide(rows: TrainingRows) -> bool:
    """Whether the rows are dense, and have many columns for their number."""
    width = rows.features.shape[1]
    is_dense = isinstance(rows.features, np.ndarray)
    return is_dense and width > _NARROW and len(rows) < _FEWEST_ROWS_PER_COLUMN * width


def has_small_span(rows: TrainingRows) -> bool:
    """Whether wide rows are fewer than their columns, so that `row_span` saves time."""
    return is_wide(rows) and len(rows) <= min(rows.features.shape[1] - 1, _MOST_ROWS_SPANNED)


@once_per_rows
def row_span(rows: TrainingRows, _context: Context) -> tuple[Subspace, TrainingRows]:
    """The span of the rows, and the rows in it. An L2 penalty keeps the best weights within it."""
    span = Subspace.spanning(rows.features)
    return span, span.rows(rows)


def _readers(pack: ScorerPack) -> dict[str, np.ndarray]:
    return {name: pack.weights[name] for name in _READERS if name in pack.weights}
