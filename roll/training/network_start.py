"""The network's warm start: a network plus the linear start, weighted by out-of-fold stacking.

On a small, nearly linear table a network alone learns noise, and no penalty cures that. Stacking
then gives the network little weight.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor
from torch.nn.functional import softplus

from rolltune.roll.losses import OnDevice, Step
from rolltune.roll.losses.pointwise import balanced_cross_entropy
from rolltune.roll.scorers import HIDDEN_LAYER, ScorerPack, grow_network
from rolltune.roll.scorers.embedding import Embedding
from rolltune.roll.training.batches import draw_batches
from rolltune.roll.training.inputs import Context, TrainingRows, device_features, once_per_width
from rolltune.roll.training.linear_start import (
    cross_validated,
    inner_folds,
    linear_start,
    subsample,
)
from rolltune.roll.training.stacking import class_weights, stack
from rolltune.roll.training.subspace import Subspace, has_small_span, is_wide, row_span
from rolltune.roll.training.trainer import Adam, OnScores, Recipe, train_module, train_pack

_ADDED_INPUTS = 8
STEPS, BATCH_LIMITS = 400, (512, 256)
# Learning rates. A user's module may be deep, so it gets the smaller one.
RATE, _OWN_RATE = 0.02, 0.01
# The L2 penalty is this divided by the rarer class's size.
_PRIOR = 0.35


@dataclass(frozen=True)
class NetworkStart:
    """The warm start, a single network, and the training rows widened by its `embedding`.

    `shares` holds the stacking weight of the linear start, that of the network, and the bias.
    """

    rows: TrainingRows
    start: ScorerPack
    embedding: Embedding | None = None
    shares: np.ndarray | None = None

    def as_scorer(self, trained: ScorerPack) -> ScorerPack:
        """Wrap networks that were trained from this start, so that they take the original rows."""
        return self.embedding.before(trained) if self.embedding else trained


@once_per_width
def network_start(rows: TrainingRows, context: Context, units: int) -> NetworkStart:
    if own := context.own_scorer:
        adam, rows = Adam(np.array([_OWN_RATE])), replace(rows)
        recipe = Recipe(OnScores(balanced_cross_entropy), adam, l2=_PRIOR / rows.rarer)
        batches = draw_batches(
            rows.positive, BATCH_LIMITS, STEPS, context.seed + 1, rows.within_class
        )
        module = own.pack_of(own.build(rows.features.shape[1]))
        start: ScorerPack = train_module(module, recipe, device_features(rows, context), batches)
        return NetworkStart(rows, start)
    sample = subsample(rows, context)
    ramps = Embedding.of_all_ramps(
        sample.features, class_weights(sample.positive, 1, sample.within_class)
    )
    wide = replace(sample, features=ramps.widen(sample.features))
    masks = inner_folds(sample, context)
    seen = np.array([np.ones(len(wide), bool), *masks])
    if is_wide(rows) and has_small_span(wide):
        span, spanned = row_span(wide, context)
        networks = span.restored(_by_cross_entropy(spanned, context, units, seen))
    else:
        networks = _by_cross_entropy(wide, context, units, seen)
    shares = np.array([0.5, 0.5, 0])
    if len(masks):
        scores = networks.quick_scores(wide.features, context.threads)[1:]
        held_out = [cross_validated(rows, context)[1], np.where(masks, 0, scores).sum(axis=0)]
        shares, _ = stack(
            np.array(held_out), sample.positive, context.target, weights=sample.within_class
        )
    embedding, network = compressed(ramps, networks.first(1))
    start = _stacked(linear_start(rows, context), network, shares)
    widened = replace(rows, features=embedding.widen(rows.features))
    return NetworkStart(widened, start, embedding, shares)


@once_per_width
def start_in_subspace(
    rows: TrainingRows, context: Context, units: int
) -> tuple[Subspace, TrainingRows, ScorerPack]:
    """The directions that the warm start reads, and its rows and network rewritten for them."""
    network = network_start(rows, context, units)
    subspace = Subspace.read_by(network.start)
    return subspace, subspace.rows(network.rows), subspace.within(network.start)


@once_per_width
def peer_start(rows: TrainingRows, context: Context, units: int) -> ScorerPack:
    """A second network on the inputs of `network_start`, from another seed."""
    first, every_row = network_start(rows, context, units), np.ones((1, len(rows)), bool)
    assert first.shares is not None
    network = _by_cross_entropy(first.rows, context, units, every_row, seed_offset=2)
    return _stacked(linear_start(rows, context), network, first.shares)


def _stacked(linear: ScorerPack, network: ScorerPack, shares: np.ndarray) -> ScorerPack:
    """One network that scores as the weighted sum of the two."""
    of_linear, of_network, bias = shares
    # Scaling both layers also slows the later training of a network that has little weight.
    weights = {
        name: w * (math.sqrt(of_network) if name in HIDDEN_LAYER else float(of_network))
        for name, w in network.weights.items()
    }
    slopes = linear.weights["linear"]
    weights["linear"][:, : slopes.shape[1]] += of_linear * slopes
    weights["bias"] += of_linear * linear.weights["bias"] + bias
    return ScorerPack("network", weights)


def _by_cross_entropy(
    rows: TrainingRows, context: Context, units: int, masks: np.ndarray, seed_offset: int = 0
) -> ScorerPack:
    """Train one network for each mask of rows, (models, rows), all in one pack."""
    seed = context.seed + seed_offset
    batches = draw_batches(rows.positive, BATCH_LIMITS, STEPS, seed + 1, rows.within_class)
    is_positive = np.arange(batches.rows.shape[1]) >= batches.negatives
    # Each class gets half the weight, spread over the rows that the model may see.
    shares = np.array([masks[:, c].mean(axis=1) for c in (~rows.positive, rows.positive)]).T
    per_row = class_weights(is_positive, 1) / shares[:, is_positive.astype(int)]
    weights = OnDevice((masks[:, batches.rows] * per_row[:, None]).astype(rows.features.dtype))
    signs = OnDevice(np.where(is_positive, -1.0, 1.0))

    def objective(step: Step) -> Tensor:
        scores = step.scores()
        losses = softplus(signs.beside(scores) * scores)
        return (losses * weights.beside(scores)[:, step.number]).sum(dim=1)

    models, width = len(masks), rows.features.shape[1]
    start = blank_network(width, units, seed).repeated(models)
    recipe = Recipe(objective, Adam(np.full(models, RATE)), l2=_PRIOR / rows.rarer)
    return train_pack(start, recipe, device_features(rows, context), batches)


def blank_network(width: int, units: int, seed: int) -> ScorerPack:
    zero = ScorerPack("linear", {"linear": np.zeros((1, width)), "bias": np.zeros(1)})
    return grow_network(zero, units, seed)


def compressed(ramps: Embedding, network: ScorerPack) -> tuple[Embedding, ScorerPack]:
    """Project the ramps onto the top singular vectors of the network's weights for them.

    Returns the smaller embedding, and the network rewritten for its inputs.
    """
    readers = {name: network.weights[name] for name in ("hidden", "linear")}
    width = readers["linear"].shape[1] - len(ramps.projection)
    on_ramps = np.vstack([readers["hidden"][0], readers["linear"]])[:, width:].astype(np.float64)
    projection = np.linalg.svd(on_ramps, full_matrices=False).Vh[:_ADDED_INPUTS].T
    narrow = {
        name: np.concatenate([w[..., :width], w[..., width:] @ projection], axis=-1)
        for name, w in readers.items()
    }
    return replace(ramps, projection=projection), ScorerPack("network", network.weights | narrow)
