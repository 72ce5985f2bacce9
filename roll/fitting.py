"""Each method's training: from a fold and a list of configurations to a fitted pack."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from rolltune.roll.cslr import fit_cslr
from rolltune.roll.fold import Fold
from rolltune.roll.kde import silverman_bandwidth
from rolltune.roll.losses.roll import roll_loss
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.trainer import train_pack

Configurations = Sequence[Mapping[str, Any]]


def cslr(fold: Fold, configurations: Configurations) -> ScorerPack:
    settings = {name: _column(configurations, name) for name in ("c_pos", "c_neg", "l2")}
    return fit_cslr(fold.features, fold.positive, **settings)


def roll_network(fold: Fold, configurations: Configurations) -> ScorerPack:
    return _train_roll(fold.network_start, fold, configurations)


def roll_linear(fold: Fold, configurations: Configurations) -> ScorerPack:
    return _train_roll(fold.linear_start, fold, configurations)


def _train_roll(start: ScorerPack, fold: Fold, configurations: Configurations) -> ScorerPack:
    kind, device = fold.target.kind, fold.features.device
    rate = _column(configurations, f"train_{kind}")
    tail = (rate if kind == "fpr" else 1 - rate).to(fold.features)
    scale = _column(configurations, "bandwidth_scale").to(fold.features)
    fixed = torch.tensor([c["bandwidth_rule"] == "fixed" for c in configurations], device=device)

    def loss(negatives: Tensor, positives: Tensor) -> Tensor:
        rule = torch.where(fixed, 1, silverman_bandwidth(torch.cat([negatives, positives], dim=1)))
        return roll_loss(negatives, positives, kind, tail, scale * rule)

    return train_pack(
        start.repeated(len(configurations)),
        loss,
        fold.features,
        fold.batches,
        learning_rates=_column(configurations, "lr"),
        device=device,
    )


def _column(configurations: Configurations, name: str) -> Tensor:
    return torch.tensor([c[name] for c in configurations], dtype=torch.float64)
