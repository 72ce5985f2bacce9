"""The methods `roll`, `roll-gaussian` and `roll-blend`."""

import numpy as np
import torch
from torch import Tensor

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.fitting.gradient import ByGradient, by_adam
from rolltune.roll.losses import OnDevice, PackLoss, by_form
from rolltune.roll.losses.pointwise import balanced_cross_entropy
from rolltune.roll.losses.roll import gaussian_fit_loss, roll_loss
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.batches import training_batches
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.shared_setup import Setup
from rolltune.roll.training.stacking import stack
from rolltune.roll.training.teacher import batches_for
from rolltune.roll.training.trainer import Recipe

# With few positives, a plain average of the members is hard to beat.
_PRIOR_OF_EQUAL_WEIGHTS = 1.0


@ByGradient
def roll(
    rows: TrainingRows, context: Context, _start: ScorerPack, configurations: Configurations
) -> Recipe:
    loss = configured_roll(context, configurations, training_batches(rows, context).rows.shape[1])
    if (weights := column(configurations, "cross_entropy")).any():
        loss = _with_cross_entropy(loss, OnDevice(weights))
    return by_adam(loss, configurations)


@ByGradient
def roll_gaussian(
    _rows: TrainingRows, context: Context, _start: ScorerPack, configurations: Configurations
) -> Recipe:
    tail = _tails(context, configurations)
    return by_adam(
        gaussian_fit_loss(context.target.kind, tail=tail, metric=context.metric), configurations
    )


def roll_blend(rows: TrainingRows, context: Context, configurations: Configurations) -> ScorerPack:
    """Linear ROLL on the members' scores, starting from their stacking weights."""
    shares, _ = stack(
        rows.features.T, rows.positive, context.target, _PRIOR_OF_EQUAL_WEIGHTS, rows.within_class
    )
    start = ScorerPack("linear", {"linear": shares[None, :-1], "bias": shares[-1:]})
    batches = batches_for(rows, context, Setup.of(*configurations))
    return roll.train(rows, context, start, configurations, batches)


def configured_roll(context: Context, configurations: Configurations, batch_size: int) -> PackLoss:
    forms = [(c["kernel"], c["bandwidth_rule"]) for c in configurations]
    tails, scales = _tails(context, configurations), column(configurations, "bandwidth_scale")

    def loss_of(models: np.ndarray) -> PackLoss:
        kernel, rule = forms[models[0]]
        return roll_loss(
            context.target.kind,
            batch_size,
            tail=tails[models],
            scale=scales[models],
            metric=context.metric,
            kernel=kernel,
            rule=rule,
        )

    return by_form(forms, loss_of, torch.device(context.device))


def _tails(context: Context, configurations: Configurations) -> np.ndarray:
    if context.metric == "auc":
        return np.ones(len(configurations))
    rates = column(configurations, f"train_{context.target.kind}")
    return rates if context.target.kind == "fpr" else 1 - rates


def _with_cross_entropy(loss: PackLoss, weights: OnDevice) -> PackLoss:
    def total(scores: Tensor, negatives: int) -> Tensor:
        added = weights.beside(scores) * balanced_cross_entropy(scores, negatives)
        return loss(scores, negatives) + added

    return total
