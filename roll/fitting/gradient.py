"""What the methods that train by gradient have in common."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.losses import PackLoss
from rolltune.roll.scorers import ScorerPack, joined
from rolltune.roll.scorers.own_scorer import ModulePack
from rolltune.roll.training.fold import Fold
from rolltune.roll.training.trainer import Adam, Recipe, on_scores, train_module, train_pack


@dataclass(frozen=True)
class ByGradient:
    """A method for either scorer. `recipe` is given the fold, the warm start and the settings."""

    recipe: Callable[[Fold, ScorerPack, Configurations], Recipe]

    def network(self, fold: Fold, configurations: Configurations) -> ScorerPack:
        network = fold.starts.network
        return network.as_scorer(self._train(network.fold, network.start, configurations))

    def linear(self, fold: Fold, configurations: Configurations) -> ScorerPack:
        return self._train(fold, fold.starts.linear, configurations)

    def _train(self, fold: Fold, start: ScorerPack, configurations: Configurations) -> ScorerPack:
        rows = fold.device_features, fold.batches
        if isinstance(start, ModulePack):
            recipes = (self._recipe(fold, start, [c]) for c in configurations)
            return joined([train_module(start, recipe, *rows) for recipe in recipes])
        recipe = self._recipe(fold, start, configurations)
        return train_pack(start.repeated(len(configurations)), recipe, *rows)

    def _recipe(self, fold: Fold, start: ScorerPack, configurations: Configurations) -> Recipe:
        return replace(self.recipe(fold, start, configurations), pull=pulls(fold, configurations))


def pulls(fold: Fold, configurations: Configurations) -> np.ndarray:
    """Left free, any loss soon fits the noise of a few positives. With many, the pull fades."""
    return column(configurations, "pull") / fold.rarer


def by_adam(loss: PackLoss, configurations: Configurations) -> Recipe:
    return Recipe(on_scores(loss), Adam(column(configurations, "lr")))
