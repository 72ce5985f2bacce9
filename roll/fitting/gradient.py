"""What the methods that train by gradient have in common."""

from collections.abc import Callable

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.fold import Fold
from rolltune.roll.own_scorer import ModulePack, train_module
from rolltune.roll.scorers import ScorerPack, joined
from rolltune.roll.trainer import PackLoss, train_pack


def train_configurations(
    start: ScorerPack,
    loss_of: Callable[[Fold, Configurations], PackLoss],
    fold: Fold,
    configurations: Configurations,
) -> ScorerPack:
    """Train a copy of the single model `start` for each configuration, at its `lr`."""
    rows = fold.device_features, fold.batches
    if isinstance(start, ModulePack):
        return joined(
            [train_module(start, loss_of(fold, [c]), *rows, rate=c["lr"]) for c in configurations]
        )
    return train_pack(
        start.repeated(len(configurations)),
        loss_of(fold, configurations),
        *rows,
        learning_rates=column(configurations, "lr"),
    )
