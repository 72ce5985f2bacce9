"""Mini-batches that always hold both classes."""

import math
from dataclasses import dataclass

import numpy as np

from rolltune.roll.errors import InputError
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.weights import at, drawn_by_weight
from rolltune.roll.training.inputs import Context, TrainingRows, once_per_rows
from rolltune.roll.training.shared_setup import USUAL_STEPS

_STEPS = USUAL_STEPS


@dataclass(frozen=True)
class Batches:
    """Row indices, (steps, batch size). The first `negatives` rows of each batch are negative."""

    rows: np.ndarray
    negatives: int


def batch_limits(target: Target) -> tuple[int, int]:
    """The most negatives and positives in a batch."""
    # Aim for eight rows of the limited class beyond the threshold, or two if that would be slow.
    several, two = min(math.ceil(8 / target.tail), 4096), min(math.ceil(2 / target.tail), 32_768)
    limited, other = max(several, two, 512), 256
    return (limited, other) if target.kind == "fpr" else (other, limited)


@once_per_rows
def training_batches(rows: TrainingRows, context: Context) -> Batches:
    """The batches that every configuration with the usual number of steps trains on."""
    limits = batch_limits(context.target)
    return draw_batches(rows.positive, limits, _STEPS, context.seed, rows.within_class)


def draw_batches(
    positive: np.ndarray,
    limits: tuple[int, int],
    steps: int,
    seed: int,
    weights: np.ndarray | None = None,
) -> Batches:
    """Draw a batch for each step. `limits` are the most negatives and positives in one.

    Within its class, a row is drawn in proportion to its weight, so a loss needs no weights.
    """
    if positive.all() or not positive.any():
        raise InputError("Training needs rows of both classes.")
    rng = np.random.default_rng(seed)
    negative_rows = _passes(np.flatnonzero(~positive), limits[0], steps, rng, weights)
    positive_rows = _passes(np.flatnonzero(positive), limits[1], steps, rng, weights)
    rows = np.concatenate([negative_rows, positive_rows], axis=1)
    return Batches(rows, negatives=negative_rows.shape[1])


def epoch(rows: np.ndarray, weights: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    """As many of `rows` as there are, shuffled, and each as often as its weight calls for."""
    rows = rng.permutation(rows)
    if (own := at(weights, rows)) is None:
        return rows
    return rng.permutation(rows[drawn_by_weight(own, len(rows), rng.random())])


def _passes(
    rows: np.ndarray, size: int, steps: int, rng: np.random.Generator, weights: np.ndarray | None
) -> np.ndarray:
    """Shuffled epochs of the rows, cut into batches: (steps, size)."""
    size = min(size, len(rows))
    passes = [epoch(rows, weights, rng) for _ in range(math.ceil(steps * size / len(rows)))]
    return np.concatenate(passes)[: steps * size].reshape(steps, size)
