"""Gradient training of a pack: many models at once, as one batched computation."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from rolltune.roll.batches import Batches
from rolltune.roll.fused.autograd import FusedHiddenLayer, can_read
from rolltune.roll.scorers import (
    HIDDEN_LAYER,
    SCORERS,
    ScorerPack,
    Weights,
    has_fused_layer,
    linear_scores,
)

# From a batch's scores, (models, rows), and the number of negatives that lead it, to (models,).
PackLoss = Callable[[Tensor, int], Tensor]

_MOMENTUM, _SQUARE_MOMENTUM, _EPSILON = 0.9, 0.999, 1e-8


def train_pack(
    start: ScorerPack,
    loss: PackLoss,
    features: Tensor,
    batches: Batches,
    *,
    learning_rates: np.ndarray,
    l2: float = 0.0,
) -> ScorerPack:
    """`train_weights` on the features' device, with the result brought back to the host."""
    scorer = _scorer(start, features)
    weights = train_weights(
        start.weights, scorer, loss, features, batches, learning_rates=learning_rates, l2=l2
    )
    return ScorerPack(start.kind, {name: w.numpy(force=True).copy() for name, w in weights.items()})


def train_weights(
    start: dict[str, np.ndarray],
    scorer: Callable[[Weights, Tensor], Tensor],
    loss: PackLoss,
    features: Tensor,
    batches: Batches,
    *,
    learning_rates: np.ndarray,
    l2: float = 0.0,
) -> Weights:
    """Train each model from its start by Adam, on shared batches, with a cosine schedule.

    features: (rows, width). learning_rates: (models,). `l2` penalises all weights but the biases.
    No operation mixes models, so one that diverges ends with weights that are not finite and
    leaves the others as they would be without it. Nothing passes to or from the host in a step.
    """
    # One row of parameters per model: torch's optimisers have no rate per row.
    flat = _flatten(start).to(features)
    penalised = {n: np.full(w.shape, 0 if "bias" in n else l2) for n, w in start.items()}
    penalties = _flatten(penalised).to(features)
    rates = torch.tensor(learning_rates[:, None]).to(features)
    mean, square = torch.zeros_like(flat), torch.zeros_like(flat)
    # These are views, so they follow `flat` as it moves.
    weights = {name: w.requires_grad_() for name, w in _unflatten(flat, start).items()}

    steps = len(batches.rows)
    for step, rows in enumerate(torch.from_numpy(batches.rows).to(features.device), start=1):
        with torch.enable_grad():
            losses = loss(scorer(weights, features.index_select(0, rows)), batches.negatives)
            parts = torch.autograd.grad(
                losses.sum(), list(weights.values()), materialize_grads=True
            )
        gradient = torch.cat([part.reshape(len(flat), -1) for part in parts], dim=1)
        if l2:
            gradient.addcmul_(penalties, flat)
        mean.lerp_(gradient, 1 - _MOMENTUM)
        square.lerp_(gradient.square_(), 1 - _SQUARE_MOMENTUM)
        schedule = (1 + math.cos(math.pi * (step - 1) / steps)) / 2
        unbias = math.sqrt(1 - _SQUARE_MOMENTUM**step) / (1 - _MOMENTUM**step)
        flat.addcdiv_(mean * rates, square.sqrt().add_(_EPSILON), value=-schedule * unbias)
    return _unflatten(flat, start)


def _scorer(start: ScorerPack, features: Tensor) -> Callable[[Weights, Tensor], Tensor]:
    single_on_host = can_read(features) and features.dtype == torch.float32
    if single_on_host and has_fused_layer(start.kind, start.weights):
        return _fused_network_scores
    return SCORERS[start.kind]


def _fused_network_scores(weights: Weights, features: Tensor) -> Tensor:
    layer = (weights[name] for name in HIDDEN_LAYER)
    return linear_scores(weights, features) + FusedHiddenLayer.apply(features, *layer)


def _flatten(weights: dict[str, np.ndarray]) -> Tensor:
    return torch.from_numpy(np.hstack([w.reshape(len(w), -1) for w in weights.values()]))


def _unflatten(flat: Tensor, like: dict[str, np.ndarray]) -> Weights:
    parts = flat.split([math.prod(w.shape[1:]) for w in like.values()], dim=1)
    return {n: part.view(like[n].shape).detach() for n, part in zip(like, parts, strict=True)}
