"""The warm starts of the scorers that learn from a teacher: cross-entropy on its probabilities."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from rolltune.roll.losses.pointwise import balanced_cross_entropy
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.scorers.embedding import Embedding
from rolltune.roll.training.batches import draw_batches
from rolltune.roll.training.cslr import balanced_cslr
from rolltune.roll.training.inputs import (
    Context,
    TrainingRows,
    device_features,
    once_per_rows,
    once_per_width,
)
from rolltune.roll.training.linear_start import cross_validated, linear_start, subsample
from rolltune.roll.training.network_start import (
    BATCH_LIMITS,
    RATE,
    STEPS,
    NetworkStart,
    blank_network,
    compressed,
    network_start,
)
from rolltune.roll.training.stacking import class_weights
from rolltune.roll.training.subspace import is_wide
from rolltune.roll.training.teacher import drawn_classes
from rolltune.roll.training.trainer import Adam, OnScores, Recipe, train_pack
from rolltune.roll.training.wide_cslr import WIDEST_HESSIAN

_DRAWN_FOR_A_LINE, _DRAWN_FOR_A_NETWORK = 6000, 20_000
# The L2 penalty is this divided by the rarer class's size. A teacher leaves little to overfit.
_NETWORK_PRIOR = 0.05


@dataclass(frozen=True)
class LinearStart:
    """A linear scorer, and the rows in its coordinates: (features - `centre`) @ `basis`."""

    rows: TrainingRows
    start: ScorerPack
    centre: np.ndarray | None = None
    basis: np.ndarray | None = None

    def as_scorer(self, trained: ScorerPack) -> ScorerPack:
        """Rewrite scorers that were trained from this start for the original features."""
        if self.basis is None:
            return trained
        slopes = trained.weights["linear"] @ self.basis.T
        bias = trained.weights["bias"] - slopes @ self.centre
        return ScorerPack("linear", {"linear": slopes, "bias": bias})


@once_per_rows
def taught_linear_start(rows: TrainingRows, context: Context) -> LinearStart:
    """Balanced logistic regression, in coordinates that its Hessian whitens.

    The best line for the target may be far from this one. Where columns are correlated or have
    outliers, Adam gets there in its few steps only in such coordinates.
    """
    if is_wide(rows) or rows.features.shape[1] > WIDEST_HESSIAN:
        return LinearStart(replace(rows), linear_start(rows, context))
    count = min(_DRAWN_FOR_A_LINE, 8 * len(rows))
    features = rows.features[np.concatenate(drawn_classes(rows, context, count, count))]
    soft, l2 = (
        TrainingRows(features, np.arange(2 * count) >= count),
        cross_validated(rows, context)[0] / rows.rarer,
    )
    line = balanced_cslr(soft, context, np.array([l2]))

    chances = expit(line.scores(features)[0].astype(np.float64))
    curvatures = (chances * (1 - chances) + 1e-12) / len(features)
    centre = np.average(features, axis=0, weights=curvatures)
    weighted = (features - centre) * np.sqrt(curvatures)[:, None]
    squares, directions = np.linalg.eigh(weighted.T @ weighted)
    lengths = np.sqrt(squares.clip(0) + l2)
    slopes, basis = line.weights["linear"], directions / lengths
    start = {
        "linear": slopes @ directions * lengths,
        "bias": line.weights["bias"] + slopes @ centre,
    }
    whitened = (rows.features - centre.astype(np.float32)) @ basis.astype(np.float32)
    return LinearStart(replace(rows, features=whitened), ScorerPack("linear", start), centre, basis)


@once_per_width
def taught_network_start(rows: TrainingRows, context: Context, units: int) -> NetworkStart:
    """A network alone. The teacher is already as linear as the rows call for."""
    if context.own_scorer or is_wide(rows):
        return network_start(rows, context, units)
    sample, count = subsample(rows, context), _DRAWN_FOR_A_NETWORK
    ramps = Embedding.of_all_ramps(
        sample.features, class_weights(sample.positive, 1, sample.within_class)
    )
    drawn = np.concatenate(drawn_classes(rows, context, count, count))
    used, positions = np.unique(drawn, return_inverse=True)
    wide = TrainingRows(ramps.widen(rows.features[used]), rows.positive[used])
    batches = draw_batches(np.arange(2 * count) >= count, BATCH_LIMITS, STEPS, context.seed + 1)
    network = train_pack(
        blank_network(wide.features.shape[1], units, context.seed),
        Recipe(
            OnScores(balanced_cross_entropy), Adam(np.array([RATE])), _NETWORK_PRIOR / rows.rarer
        ),
        device_features(wide, context),
        replace(batches, rows=positions[batches.rows]),
    )
    embedding, start = compressed(ramps, network)
    return NetworkStart(replace(rows, features=embedding.widen(rows.features)), start, embedding)
