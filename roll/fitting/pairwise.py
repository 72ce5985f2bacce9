"""The methods `pairwise` and `pairwise-linear`."""

from rolltune.roll.fitting import Configurations
from rolltune.roll.fitting.gradient import train_configurations
from rolltune.roll.fold import Fold
from rolltune.roll.losses.pairwise import PackPairwise
from rolltune.roll.scorers import ScorerPack


def pairwise_network(fold: Fold, configurations: Configurations) -> ScorerPack:
    return train_configurations(fold.network_start, _loss, fold, configurations)


def pairwise_linear(fold: Fold, configurations: Configurations) -> ScorerPack:
    return train_configurations(fold.linear_start, _loss, fold, configurations)


def _loss(fold: Fold, configurations: Configurations) -> PackPairwise:
    return PackPairwise([c["surrogate"] for c in configurations], fold.device_features.device)
