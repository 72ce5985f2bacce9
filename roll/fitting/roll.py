"""The methods `roll` and `roll-linear`."""

import numpy as np

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.fold import Fold
from rolltune.roll.losses.roll import PackROLL
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.trainer import train_pack


def roll_network(fold: Fold, configurations: Configurations) -> ScorerPack:
    return _train(fold.network_start, fold, configurations)


def roll_linear(fold: Fold, configurations: Configurations) -> ScorerPack:
    return _train(fold.linear_start, fold, configurations)


def _train(start: ScorerPack, fold: Fold, configurations: Configurations) -> ScorerPack:
    kind = fold.target.kind
    rate = column(configurations, f"train_{kind}")
    loss = PackROLL(
        kind,
        fold.batches.rows.shape[1],
        tail=rate if kind == "fpr" else 1 - rate,
        scale=column(configurations, "bandwidth_scale"),
        silverman=np.array([c["bandwidth_rule"] == "silverman" for c in configurations]),
    )
    return train_pack(
        start.repeated(len(configurations)),
        loss,
        fold.device_features,
        fold.batches,
        learning_rates=column(configurations, "lr"),
    )
