"""Derived features: single numbers that are learnt from one or more columns.

A model must not overrate what was learnt from a row itself, so training rows get them out of fold.
"""

import base64
from abc import abstractmethod
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from rolltune.roll.caching import cached_apart
from rolltune.roll.data.columns.features import Features, Matrix
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.roc.weights import at, within_class

# For each part of the training rows: the rows to learn from, and the rows that get the values.
InnerParts = list[tuple[np.ndarray, np.ndarray]]

# An odd multiplier, which spreads a hash over all 32 bits.
MIX = np.uint32(2654435761)
# A standardised value this small is 0. Trees split at 0, and there the last bit of a logarithm,
# which differs between machines, must not decide.
NEGLIGIBLE = 1e-9

_PARTS = 5


def inner_parts(rows: Rows) -> InnerParts:
    """Parts that keep groups together. With times, each learns only from earlier ones."""
    if rows.times is not None:
        times = pd.Series(rows.times)
        times = times if rows.groups is None else times.groupby(rows.groups).transform("max")
        part = (times.rank(method="min").to_numpy() - 1) * _PARTS // len(rows)
        return [(np.flatnonzero(part < n), np.flatnonzero(part == n)) for n in np.unique(part)]
    in_class = np.where(rows.positive, rows.positive.cumsum(), np.cumsum(~rows.positive))
    part = (in_class if rows.groups is None else rows.groups) % _PARTS
    return [(np.flatnonzero(part != n), np.flatnonzero(part == n)) for n in np.unique(part)]


class Lookup(BaseModel):
    """A number for each hash: sorted little-endian uint32 `keys` and float32 `values` in base64."""

    model_config = ConfigDict(ignored_types=(cached_apart,))

    keys: str = ""
    values: str = ""

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> Self:
        with np.errstate(over="ignore"):
            parts = keys.astype("<u4"), np.nan_to_num(values.astype("<f4"))
        first, second = (base64.b64encode(part.tobytes()).decode() for part in parts)
        return cls(keys=first, values=second)

    @cached_apart
    def arrays(self) -> tuple[np.ndarray, np.ndarray]:
        keys, values = base64.b64decode(self.keys), base64.b64decode(self.values)
        return np.frombuffer(keys, "<u4"), np.frombuffer(values, "<f4")

    def get(self, wanted: np.ndarray, default: float) -> np.ndarray:
        keys, values = self.arrays
        if not len(keys):
            return np.full(wanted.shape, default, float)
        found = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return np.where(keys[found] == wanted, values[found].astype(np.float64), default)


def crossed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A hash of two hashes."""
    return first * MIX + second


class Derived(BaseModel):
    """A feature of `columns`, standardised by `centre` and `scale`. An unknown value is 0."""

    columns: list[str]
    centre: float = 0
    scale: float = 1

    @abstractmethod
    def inputs(self, features: Features) -> Matrix:
        """What it reads of each row. This must not depend on anything learnt."""

    @abstractmethod
    def values(self, inputs: Matrix) -> np.ndarray:
        """Each row's value, or NaN."""

    def learnt(
        self, inputs: Matrix, positive: np.ndarray, row_weights: np.ndarray | None = None
    ) -> Self:
        return self

    def held_out(
        self,
        inputs: Matrix,
        positive: np.ndarray,
        parts: InnerParts,
        weights: np.ndarray | None = None,
    ) -> np.ndarray:
        values = np.full(len(positive), np.nan)
        for known, new in parts:
            if len(known):
                learnt = self.learnt(inputs[known], positive[known], at(weights, known))
                values[new] = learnt.values(inputs[new])
        return values

    def cross_fit(self, rows: Rows, parts: InnerParts) -> tuple[Self, np.ndarray]:
        """The feature as learnt from all the rows, and their encoded out-of-fold values."""
        inputs, weights = self.inputs(rows.features), within_class(rows.weights, rows.positive)
        values, fitted = (
            self.held_out(inputs, rows.positive, parts, weights),
            self.learnt(inputs, rows.positive, weights),
        )
        if len(known := values[np.isfinite(values)]):
            centre, scale = self.centre_and_scale(known)
            fitted = fitted.model_copy(
                update={"centre": float(centre), "scale": float(scale) or 1.0}
            )
        return fitted, fitted.standardised(values)

    def encode(self, features: Features) -> np.ndarray:
        return self.standardised(self.values(self.inputs(features)))

    def centre_and_scale(self, values: np.ndarray) -> tuple[float, float]:
        return values.mean(), values.std() if np.ptp(values) else 1

    def standardised(self, values: np.ndarray) -> np.ndarray:
        standard = (values - self.centre) / self.scale
        return np.where(np.isfinite(values) & (np.abs(standard) > NEGLIGIBLE), standard, 0)


class Frequency(Derived):
    """The logarithm of how common the row's level was in training."""

    kind: Literal["frequency"] = "frequency"
    counts: Lookup = Lookup()

    def inputs(self, features: Features) -> np.ndarray:
        return features.level_hashes(self.columns[0])

    def learnt(
        self, inputs: np.ndarray, positive: np.ndarray, row_weights: np.ndarray | None = None
    ) -> Self:
        keys, cells = np.unique(inputs, return_inverse=True)
        counts = np.bincount(cells, row_weights)
        return self.model_copy(update={"counts": Lookup.of(keys, counts * 10_000 / len(inputs))})

    def values(self, inputs: np.ndarray) -> np.ndarray:
        return np.log1p(self.counts.get(inputs, 0))


class Cross(Derived):
    """A target encoding of a pair of categorical columns: their cell's excess of positives."""

    kind: Literal["cross"] = "cross"
    rates: Lookup = Lookup()

    def inputs(self, features: Features) -> np.ndarray:
        return crossed(*map(features.level_hashes, self.columns))

    def learnt(
        self, inputs: np.ndarray, positive: np.ndarray, row_weights: np.ndarray | None = None
    ) -> Self:
        keys, cells = np.unique(inputs, return_inverse=True)
        errors = (positive - positive.mean()) * (1 if row_weights is None else row_weights)
        # Smoothing by just one row keeps what a single earlier row says, which is often the most.
        excess = np.bincount(cells, errors) / (np.bincount(cells, row_weights) + 1)
        return self.model_copy(update={"rates": Lookup.of(keys, excess)})

    def values(self, inputs: np.ndarray) -> np.ndarray:
        return self.rates.get(inputs, 0)


class TextLength(Derived):
    kind: Literal["text length"] = "text length"

    def inputs(self, features: Features) -> np.ndarray:
        (name,) = self.columns
        return features.texts[name].lengths[features.codes(name)]

    def values(self, inputs: np.ndarray) -> np.ndarray:
        return np.log1p(inputs)
