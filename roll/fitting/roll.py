"""The methods `roll` and `roll-gaussian`."""

import numpy as np
import torch
from torch import Tensor

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.fitting.gradient import ByGradient, by_adam
from rolltune.roll.losses import OnDevice, PackLoss, by_form
from rolltune.roll.losses.pointwise import balanced_cross_entropy
from rolltune.roll.losses.roll import gaussian_fit_loss, roll_loss
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.fold import Fold
from rolltune.roll.training.trainer import Recipe


@ByGradient
def roll(fold: Fold, _start: ScorerPack, configurations: Configurations) -> Recipe:
    rows, device = fold.batches.rows.shape[1], fold.device_features.device
    loss = configured_roll(fold, configurations, rows, device)
    if (weights := column(configurations, "cross_entropy")).any():
        loss = _with_cross_entropy(loss, OnDevice(weights))
    return by_adam(loss, configurations)


@ByGradient
def roll_gaussian(fold: Fold, _start: ScorerPack, configurations: Configurations) -> Recipe:
    tail = _tails(fold, configurations)
    return by_adam(
        gaussian_fit_loss(fold.target.kind, tail=tail, metric=fold.metric), configurations
    )


def configured_roll(
    fold: Fold, configurations: Configurations, rows: int, device: torch.device
) -> PackLoss:
    forms = [(c["kernel"], c["bandwidth_rule"]) for c in configurations]
    tails, scales = _tails(fold, configurations), column(configurations, "bandwidth_scale")

    def loss_of(models: np.ndarray) -> PackLoss:
        kernel, rule = forms[models[0]]
        return roll_loss(
            fold.target.kind,
            rows,
            tail=tails[models],
            scale=scales[models],
            metric=fold.metric,
            kernel=kernel,
            rule=rule,
        )

    return by_form(forms, loss_of, device)


def _tails(fold: Fold, configurations: Configurations) -> np.ndarray:
    if fold.metric == "auc":
        return np.ones(len(configurations))
    rates = column(configurations, f"train_{fold.target.kind}")
    return rates if fold.target.kind == "fpr" else 1 - rates


def _with_cross_entropy(loss: PackLoss, weights: OnDevice) -> PackLoss:
    def total(scores: Tensor, negatives: int) -> Tensor:
        added = weights.beside(scores) * balanced_cross_entropy(scores, negatives)
        return loss(scores, negatives) + added

    return total
