"""The deep scorer: several networks that share their layers, after TabM (Gorishniy et al., 2025).

Each member multiplies a layer's inputs by scales of its own, and has its own biases and output. The
score is the mean of the members' scores. The formulas take torch tensors or NumPy arrays.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from rolltune.roll.scorers import Array, ScorerPack, Weights

DEEP = "deep"
MEMBERS = 16

_PIECES, _MOST_RAMPS = 24, 8192
_EMBEDDED_INPUTS, _MOST_EMBEDDED_INPUTS = 8, 256
# Knots are evenly spaced in normal scores up to this, so they are dense in the tails.
_OUTERMOST_NORMAL_SCORE = 3.0
_UNITS_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Ramps:
    """The deep scorer's fixed inputs: ramps between a number's quantiles, and flags.

    Ramp p of number n rises from 0 to 1, from `ramp_low[n, p]` with `ramp_slope[n, p]`, and has
    `ramp_centre[n, p]` taken off. Weighted by `ramp_rise`, a number's ramps sum to its normal
    score. A feature with two values, such as a category's level, is a flag of 0 or 1.
    """

    number_column: Array
    ramp_low: Array
    ramp_slope: Array
    ramp_centre: Array
    ramp_rise: Array
    flag_column: Array
    flag_low: Array
    flag_slope: Array

    @classmethod
    def fit(cls, features: np.ndarray) -> Self:
        low, high = features.min(axis=0), features.max(axis=0)
        is_number = ((features > low) & (features < high)).any(axis=0)
        numbers, flags = np.flatnonzero(is_number), np.flatnonzero(~is_number)
        pieces = int(np.clip(_MOST_RAMPS // max(len(numbers), 1), 2, _PIECES))
        ramps = np.zeros((4, len(numbers), pieces), np.float32)
        for position, column in enumerate(numbers):
            own = _ramps_of(features[:, column].astype(np.float64), pieces)
            ramps[:, position, : own.shape[1]] = own
        spans = (high - low)[flags]
        lows, slopes, centres, rises = ramps
        flag_slopes = (spans > 0) / np.where(spans, spans, 1)
        return cls(numbers, lows, slopes, centres, rises, flags, low[flags], flag_slopes)

    def converted(self, convert: Callable[[np.ndarray], Array]) -> "Ramps":
        return Ramps(**{name: convert(array) for name, array in vars(self).items()})

    def heights(self, features: Array) -> Array:
        """(numbers, rows, pieces)."""
        above = features[:, self.number_column].T[:, :, None] - self.ramp_low[:, None]
        return (above * self.ramp_slope[:, None]).clip(0, 1) - self.ramp_centre[:, None]

    def flags(self, features: Array) -> Array:
        return ((features[:, self.flag_column] - self.flag_low) * self.flag_slope).clip(0, 1)


def _ramps_of(values: np.ndarray, pieces: int) -> np.ndarray:
    """One number's lows, slopes, centres and rises. With tied knots it has fewer than `pieces`."""
    ordered = np.sort(values)
    levels = ndtr(np.linspace(-1, 1, pieces + 1) * _OUTERMOST_NORMAL_SCORE)
    knots = np.unique(np.quantile(ordered, levels, method="nearest"))
    if len(knots) < 2:
        knots = ordered[[0, -1]]
    ranks = sum(np.searchsorted(ordered, knots, side) for side in ("left", "right")) / 2
    lows, slopes = knots[:-1], 1 / np.diff(knots)
    centres = [((values - a) * b).clip(0, 1).mean() for a, b in zip(lows, slopes, strict=True)]
    return np.array([lows, slopes, centres, np.diff(ndtri(ranks / len(values)))])


def member_scores(
    ramps: Ramps,
    weights: Weights,
    features: Array,
    *,
    is_dealt: bool = False,
    rectify: Callable[[Array], Array] = lambda units: units.clip(min=0),
) -> Array:
    """Every member's score of every row, (models, rows, members).

    If `is_dealt`, the rows are dealt to the members in turn, and each is scored only once. Their
    number must then be a multiple of the members', and the result is (models, turns, members).
    """
    (models, members), rows = weights["output_bias"].shape, len(features)
    turns, seats = (rows // members, members) if is_dealt else (rows, 1)

    def through(layer: str, inputs: Array) -> Array:
        scaled = inputs * weights[f"{layer}_scale"][:, None]
        mixed = scaled.reshape(models, turns * members, inputs.shape[3]) @ weights[layer]
        return mixed.reshape(models, turns, members, mixed.shape[2])

    embedded, flags = _embedded(ramps, weights, features), ramps.flags(features)
    units = through("numbers", embedded.reshape(models, turns, seats, embedded.shape[2]))
    units = units + through("flags", flags.reshape(1, turns, seats, flags.shape[1]))
    units = rectify(units + weights["first_bias"][:, None])
    units = rectify(through("second", units) + weights["second_bias"][:, None])
    return (units * weights["output"][:, None]).sum(-1) + weights["output_bias"][:, None]


def embedding_table(ramps: Ramps, weights: Weights) -> Array:
    """What each ramp adds to its number's embedding: (models, numbers, pieces, inputs)."""
    return weights["bends"] + ramps.ramp_rise[:, :, None] * weights["direction"][:, :, None]


def _embedded(ramps: Ramps, weights: Weights, features: Array) -> Array:
    """(models, rows, numbers * inputs), by one product for all the models."""
    models, numbers, pieces, inputs = (table := embedding_table(ramps, weights)).shape
    table = table.swapaxes(0, 1).swapaxes(1, 2).reshape(numbers, pieces, models * inputs)
    embedded = (ramps.heights(features) @ table).reshape(numbers, len(features), models, inputs)
    return embedded.swapaxes(0, 2).reshape(models, len(features), numbers * inputs)


def blank_deep(ramps: Ramps, units: int, seed: int) -> dict[str, np.ndarray]:
    """One untrained model. Its members differ in their first scales and their outputs."""
    rng, (numbers, pieces) = np.random.default_rng(seed), ramps.ramp_low.shape
    inputs = int(np.clip(_MOST_EMBEDDED_INPUTS // max(numbers, 1), 1, _EMBEDDED_INPUTS))
    flags = len(ramps.flag_column)

    def drawn(fan_in: int, *shape: int) -> np.ndarray:
        return rng.uniform(-1, 1, shape) / max(fan_in, 1) ** 0.5

    weights = {
        "direction": drawn(1, numbers, inputs),
        "bends": np.zeros((numbers, pieces, inputs)),
        "numbers": drawn(numbers * inputs + flags, numbers * inputs, units),
        "numbers_scale": rng.standard_normal((MEMBERS, numbers)).repeat(inputs, axis=1),
        "flags": drawn(numbers * inputs + flags, flags, units),
        "flags_scale": rng.standard_normal((MEMBERS, flags)),
        "first_bias": np.zeros((MEMBERS, units)),
        "second": drawn(units, units, units),
        "second_scale": np.ones((MEMBERS, units)),
        "second_bias": np.zeros((MEMBERS, units)),
        "output": drawn(units, MEMBERS, units),
        "output_bias": np.zeros(MEMBERS),
    }
    return {name: weight[None].astype(np.float32) for name, weight in weights.items()}


@dataclass(frozen=True)
class DeepPack(ScorerPack):
    """Deep models that share their `Ramps`, whose arrays have a leading dimension of one."""

    @classmethod
    def of(cls, ramps: Ramps, trained: dict[str, np.ndarray]) -> Self:
        return cls(DEEP, trained | {name: array[None] for name, array in vars(ramps).items()})

    def __len__(self) -> int:
        return len(self.weights["output"])

    @property
    def parts(self) -> tuple[Ramps, dict[str, np.ndarray]]:
        trained = dict(self.weights)
        return Ramps(*(trained.pop(field.name)[0] for field in fields(Ramps))), trained

    @np.errstate(all="ignore")
    def scores(self, features: np.ndarray, precision: type[np.floating] = np.float64) -> np.ndarray:
        ramps, trained = self.parts
        scores = np.empty((len(self), len(features)), np.float32)
        for model in range(len(self)):
            one = {name: w[model : model + 1].astype(precision) for name, w in trained.items()}
            at_once = rows_at_once(one, _UNITS_AT_ONCE)
            for start in range(0, len(features), at_once):
                rows = features[start : start + at_once].astype(precision)
                scores[model, start : start + at_once] = member_scores(ramps, one, rows)[0].mean(1)
        return scores


def rows_at_once(weights: Weights, units: int) -> int:
    """How many rows a pack can score with about so many units in its widest layer."""
    models, members, width = weights["output"].shape
    widest = max(width, weights["numbers"].shape[1], weights["flags"].shape[1])
    return max(1, units // (models * members * widest))
