"""The shared parts of the methods that train by gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.losses import PackLoss
from rolltune.roll.scorers import ScorerPack, joined
from rolltune.roll.scorers.own_scorer import ModulePack
from rolltune.roll.training.batches import Batches, training_batches
from rolltune.roll.training.inputs import Context, TrainingRows, device_features
from rolltune.roll.training.linear_start import linear_start
from rolltune.roll.training.network_start import network_start, start_in_subspace
from rolltune.roll.training.subspace import is_wide
from rolltune.roll.training.taught_starts import taught_linear_start, taught_network_start
from rolltune.roll.training.teacher import taught_batches
from rolltune.roll.training.trainer import Adam, Recipe, on_scores, train_module, train_pack


@dataclass(frozen=True)
class ByGradient:
    """A method that trains a network or a linear scorer by gradient descent from a warm start.

    `recipe` gives the loss and the optimiser. Its third argument is the warm start.
    """

    recipe: Callable[[TrainingRows, Context, ScorerPack, Configurations], Recipe]

    def network(
        self, rows: TrainingRows, context: Context, configurations: Configurations
    ) -> ScorerPack:
        is_taught = _is_taught(configurations)
        network = (taught_network_start if is_taught else network_start)(rows, context)
        batches = (taught_batches if is_taught else training_batches)(rows, context)
        if context.own_scorer or not is_wide(rows):
            trained = self.train(network.rows, context, network.start, configurations, batches)
        else:
            subspace, reduced, start = start_in_subspace(rows, context)
            trained = subspace.restored(
                self.train(reduced, context, start, configurations, batches)
            )
        return network.as_scorer(trained)

    def linear(
        self, rows: TrainingRows, context: Context, configurations: Configurations
    ) -> ScorerPack:
        if not _is_taught(configurations):
            return self.train(rows, context, linear_start(rows, context), configurations)
        line, batches = taught_linear_start(rows, context), taught_batches(rows, context)
        return line.as_scorer(self.train(line.rows, context, line.start, configurations, batches))

    def train(
        self,
        rows: TrainingRows,
        context: Context,
        start: ScorerPack,
        configurations: Configurations,
        batches: Batches | None = None,
    ) -> ScorerPack:
        def recipe(some: Configurations) -> Recipe:
            return replace(self.recipe(rows, context, start, some), pull=pulls(rows, some))

        data = device_features(rows, context), batches or training_batches(rows, context)
        if isinstance(start, ModulePack):
            return joined([train_module(start, recipe([c]), *data) for c in configurations])
        return train_pack(start.repeated(len(configurations)), recipe(configurations), *data)


def _is_taught(configurations: Configurations) -> bool:
    """A pack shares its start and its batches, so all of it has a teacher or none of it."""
    (teacher,) = {configuration.get("teacher", "none") for configuration in configurations}
    return teacher != "none"


def pulls(rows: TrainingRows, configurations: Configurations) -> np.ndarray:
    """The L2 penalty toward the starting weights. It shrinks as the rarer class grows."""
    return column(configurations, "pull") / rows.rarer


def by_adam(loss: PackLoss, configurations: Configurations) -> Recipe:
    return Recipe(on_scores(loss), Adam(column(configurations, "lr")))
