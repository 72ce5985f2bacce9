"""A piecewise-linear embedding of the numeric features, which gives the network a few more inputs.

Ramps between a feature's quantiles let a model be nonlinear where the rows are, however skewed the
feature is. Training on all the ramps would make every configuration several times as slow. So only
the warm start does, and the linear combinations of ramps that it uses most are kept.
"""

from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Self

import numpy as np

from rolltune.roll.caching import cached_apart
from rolltune.roll.scorers import ScorerPack

EMBEDDED = "embedded-network"

_PIECES, _MOST_RAMPS = 8, 512
_OUTERMOST_QUANTILE = 0.005
_CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Embedding:
    """Extra inputs, (ramps - `ramp_centre`) @ `projection`, where `projection` is (ramps, inputs).

    Ramp r rises from 0 to 1 as feature `ramp_column[r]` goes from `ramp_low[r]` to `ramp_high[r]`.
    """

    ramp_column: np.ndarray
    ramp_low: np.ndarray
    ramp_high: np.ndarray
    ramp_centre: np.ndarray
    projection: np.ndarray

    @classmethod
    def of_all_ramps(cls, features: np.ndarray, weights: np.ndarray) -> Self:
        """An embedding with one input for each ramp between the features' weighted quantiles.

        weights: (rows,), with a sum of one. A feature with only two values gets no ramps.
        """
        is_inside = (features > features.min(axis=0)) & (features < features.max(axis=0))
        numeric = np.flatnonzero(is_inside.any(axis=0))
        pieces = min(_PIECES, _MOST_RAMPS // max(len(numeric), 1))
        levels = np.linspace(_OUTERMOST_QUANTILE, 1 - _OUTERMOST_QUANTILE, pieces + 1)
        ramps = []
        for column in numeric:
            values = features[:, column].astype(np.float64)
            order = np.argsort(values)
            knots = np.unique(values[order[np.searchsorted(weights[order].cumsum(), levels)]])
            for low, high in pairwise(knots):
                ramps.append((column, low, high, weights @ _ramp(values, low, high)))
        columns, lows, highs, centres = np.reshape(ramps, (-1, 4)).T
        return cls(columns.astype(np.int64), lows, highs, centres, np.eye(len(ramps)))

    def widen(self, features: np.ndarray) -> np.ndarray:
        """The features with the extra inputs appended, in the features' dtype."""
        width, (ramps, added) = features.shape[1], self.projection.shape
        widened = np.empty((len(features), width + added), features.dtype)
        widened[:, :width] = features
        at_once = _CELLS_AT_ONCE // max(ramps, 1)
        for start in range(0, len(features), at_once):
            rows = slice(start, start + at_once)
            heights = _ramp(features[rows, self.ramp_column], self.ramp_low, self.ramp_high)
            # Rounding to float32 makes the result independent of the row's position in the chunk.
            widened[rows, width:] = ((heights - self.ramp_centre) @ self.projection).astype("f4")
        return widened

    def before(self, network: ScorerPack) -> "EmbeddedPack":
        """Wrap networks that take the widened features, so that they take the original ones."""
        own = {name: np.ascontiguousarray(array[None]) for name, array in vars(self).items()}
        return EmbeddedPack(EMBEDDED, network.weights | own)


@dataclass(frozen=True)
class EmbeddedPack(ScorerPack):
    """Networks that share one embedding, whose weights have a leading dimension of one."""

    def scores(self, features: np.ndarray) -> np.ndarray:
        embedding, network = self.parts
        return network.scores(embedding.widen(features))

    def quick_scores(self, features: np.ndarray, threads: int = 1) -> np.ndarray:
        embedding, network = self.parts
        return network.quick_scores(embedding.widen(features), threads)

    @cached_apart
    def parts(self) -> tuple[Embedding, ScorerPack]:
        weights = dict(self.weights)
        embedding = Embedding(*(weights.pop(field.name)[0] for field in fields(Embedding)))
        return embedding, ScorerPack("network", weights)


def _ramp(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return ((values - low) / (high - low)).clip(0, 1)
