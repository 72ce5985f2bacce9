"""The methods `roll` and `roll-linear`."""

import numpy as np

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.fitting.gradient import train_configurations
from rolltune.roll.fold import Fold
from rolltune.roll.losses.roll import PackROLL
from rolltune.roll.scorers import ScorerPack


def roll_network(fold: Fold, configurations: Configurations) -> ScorerPack:
    return train_configurations(fold.network_start, _loss, fold, configurations)


def roll_linear(fold: Fold, configurations: Configurations) -> ScorerPack:
    return train_configurations(fold.linear_start, _loss, fold, configurations)


def _loss(fold: Fold, configurations: Configurations) -> PackROLL:
    kind = fold.target.kind
    rate = column(configurations, f"train_{kind}")
    return PackROLL(
        kind,
        fold.batches.rows.shape[1],
        tail=rate if kind == "fpr" else 1 - rate,
        scale=column(configurations, "bandwidth_scale"),
        silverman=np.array([c["bandwidth_rule"] == "silverman" for c in configurations]),
    )
