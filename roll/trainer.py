"""Gradient training of a pack: many models at once, as one batched computation."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from rolltune.roll.batches import Batches
from rolltune.roll.scorers import SCORERS, ScorerPack, Weights

# From the negatives' and the positives' scores, (models, rows of that class), to (models,).
PackLoss = Callable[[Tensor, Tensor], Tensor]

_MOMENTUM, _SQUARE_MOMENTUM, _EPSILON = 0.9, 0.999, 1e-8


def train_pack(
    start: ScorerPack,
    loss: PackLoss,
    features: Tensor,
    batches: Batches,
    *,
    learning_rates: Tensor,
    l2: float = 0.0,
    device: torch.device | str = "cpu",
) -> ScorerPack:
    """Train each model from its start by Adam, on shared batches, with a cosine schedule.

    features: (rows, width). learning_rates: (models,). `l2` penalises all weights but the biases.
    No operation mixes models, so one that diverges ends with weights that are not finite and
    leaves the others as they would be without it.
    """
    scorer = SCORERS[start.kind]
    features = features.to(device)
    # One row of parameters per model: torch's optimisers have no rate per row.
    flat = _flatten(start.weights).to(features).requires_grad_()
    penalties = _flatten(
        {name: torch.full_like(w, 0 if "bias" in name else l2) for name, w in start.weights.items()}
    ).to(features)
    rates = learning_rates.to(features)[:, None]
    mean, square = torch.zeros_like(flat), torch.zeros_like(flat)

    steps = len(batches.rows)
    for step, rows in enumerate(batches.rows.to(device), start=1):
        with torch.enable_grad():
            scores = scorer(_unflatten(flat, start.weights), features.index_select(0, rows))
            losses = loss(*scores.tensor_split([batches.negatives], dim=1))
            (gradient,) = torch.autograd.grad(losses.sum(), flat)
        with torch.no_grad():
            gradient = gradient.addcmul(penalties, flat)
            mean.lerp_(gradient, 1 - _MOMENTUM)
            square.lerp_(gradient.square(), 1 - _SQUARE_MOMENTUM)
            schedule = (1 + math.cos(math.pi * (step - 1) / steps)) / 2
            unbias = math.sqrt(1 - _SQUARE_MOMENTUM**step) / (1 - _MOMENTUM**step)
            flat.addcdiv_(mean * rates, square.sqrt().add_(_EPSILON), value=-schedule * unbias)
    return ScorerPack(start.kind, _unflatten(flat.detach(), start.weights))


def _flatten(weights: Weights) -> Tensor:
    return torch.cat([w.reshape(len(w), -1) for w in weights.values()], dim=1)


def _unflatten(flat: Tensor, like: Weights) -> Weights:
    parts = flat.split([math.prod(w.shape[1:]) for w in like.values()], dim=1)
    return {name: part.reshape(like[name].shape) for name, part in zip(like, parts, strict=True)}
