"""The deep methods' warm start: training by cross-entropy, until held-out rows stop gaining."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from rolltune.roll.losses import PackLoss
from rolltune.roll.losses.pointwise import class_weighted, cross_entropy
from rolltune.roll.roc.weights import at
from rolltune.roll.scorers import Weights
from rolltune.roll.scorers.deep import DeepPack, Ramps, blank_deep
from rolltune.roll.training.batches import Batches, draw_batches
from rolltune.roll.training.deadline import check_deadline
from rolltune.roll.training.deep_on_device import DeepOnDevice
from rolltune.roll.training.inputs import Context, TrainingRows, device_features, once_per_width
from rolltune.roll.training.linear_start import fold_masks, subsample

# One of this many parts of the rows is watched, and not trained on.
_PARTS = 8
_RATE, _DECAY, _DECAYED = 4e-3, 0.5, ("numbers", "flags", "second", "bends")
# The model is a running average of the weights, which does what a falling rate would.
_AVERAGED_STEPS = 100
_STEPS_IN_AN_EPOCH, _BATCH_ROWS, _LEAST_SHARE_OF_A_BATCH = 40, (512, 4096), 0.25
_EPOCHS_IN_A_CHECK, _FEWEST_STEPS_IN_A_CHECK = 5, 25
# It stops after this many checks with no gain, or this share of those so far if that is more.
_PATIENCE, _PATIENCE_SHARE = 3, 0.3
# A share of the loss. With weight decay, smaller gains go on for hundreds of epochs.
_LEAST_GAIN = 0.003
MOST_CHECKS = 80


@once_per_width
def deep_start(rows: TrainingRows, context: Context, units: int) -> DeepPack:
    """If too few rows of a class can be held out, it stops at the first check."""
    ramps = Ramps.fit(subsample(rows, context).features)
    deep, features = DeepOnDevice(ramps, context.device), device_features(rows, context)
    masks = fold_masks(rows, context, _PARTS)
    is_trained = masks[0] if len(masks) else np.ones(len(rows), bool)
    # Rare positives get more than their natural weight, but far less than half.
    loss = class_weighted(cross_entropy, np.array([rows.positives / rows.negatives]) ** 0.75)
    blank = blank_deep(ramps, units, context.seed)
    checks = _averages(deep, blank, loss, features, _batches(rows, is_trained, context.seed))
    if not len(masks):
        return DeepPack.of(ramps, _on_host(next(checks)))

    watched = _drawn(rows, ~is_trained, (len(rows), len(rows)), 1, context.seed)
    watched_features = features[deep.sent(watched.rows[0])]
    least, best, to_beat, last_gain = math.inf, blank, math.inf, 0
    for check, weights in enumerate(checks, start=1):
        found = loss(deep.mean_scores(weights, watched_features), watched.negatives).item()
        if found < least:
            least, best = found, _on_host(weights)
        if found < to_beat:
            to_beat, last_gain = found * (1 - _LEAST_GAIN), check
        elif check - last_gain >= max(_PATIENCE, _PATIENCE_SHARE * last_gain):
            break
    return DeepPack.of(ramps, best)


def _averages(
    deep: DeepOnDevice,
    start: dict[str, np.ndarray],
    loss: PackLoss,
    features: Tensor,
    rounds: Iterator[Batches],
) -> Iterator[Weights]:
    """The averaged weights after each round of batches. No step waits for the device."""
    weights = {name: deep.sent(weight).requires_grad_() for name, weight in start.items()}
    averages = {name: weight.detach().clone() for name, weight in weights.items()}
    groups = [
        {"params": [w for name, w in weights.items() if name in _DECAYED], "weight_decay": _DECAY},
        {"params": [w for name, w in weights.items() if name not in _DECAYED], "weight_decay": 0},
    ]
    optimiser, steps = torch.optim.AdamW(groups, _RATE, fused=not features.is_meta), 0
    for batches in rounds:
        for batch in deep.sent(batches.rows):
            check_deadline()
            optimiser.zero_grad()
            with torch.enable_grad():
                scores = deep.dealt_scores(weights, features.index_select(0, batch))
                loss(scores, batches.negatives).sum().backward()
            optimiser.step()
            steps += 1
            # At first the average forgets faster, so that it does not keep the untrained weights.
            share = max(1 / _AVERAGED_STEPS, 4 / (steps + 3))
            for name, average in averages.items():
                average.lerp_(weights[name].detach(), share)
        yield averages


def _batches(rows: TrainingRows, is_trained: np.ndarray, seed: int) -> Iterator[Batches]:
    """The batches from each check to the next."""
    size = int(np.clip(len(rows) // _STEPS_IN_AN_EPOCH, *_BATCH_ROWS))
    share = np.clip(rows.positive.mean(), _LEAST_SHARE_OF_A_BATCH, 1 - _LEAST_SHARE_OF_A_BATCH)
    limits = size - round(share * size), round(share * size)
    steps = max(_EPOCHS_IN_A_CHECK * len(rows) // size, _FEWEST_STEPS_IN_A_CHECK)
    for check in range(MOST_CHECKS):
        yield _drawn(rows, is_trained, limits, steps, seed + check + 1)


def _drawn(
    rows: TrainingRows, among: np.ndarray, limits: tuple[int, int], steps: int, seed: int
) -> Batches:
    drawn = draw_batches(rows.positive[among], limits, steps, seed, at(rows.within_class, among))
    return Batches(np.flatnonzero(among)[drawn.rows], drawn.negatives)


def _on_host(weights: Weights) -> dict[str, np.ndarray]:
    return {name: weight.numpy(force=True).copy() for name, weight in weights.items()}
