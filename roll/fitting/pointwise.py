"""The methods with a pointwise loss and a weight for each class."""

import numpy as np

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.fitting.gradient import ByGradient, by_adam
from rolltune.roll.losses import pointwise
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.trainer import Recipe


def _method(row_loss: pointwise.RowLoss, *settings: str) -> ByGradient:
    def recipe(
        _rows: TrainingRows, _context: Context, _start: ScorerPack, configurations: Configurations
    ) -> Recipe:
        columns: dict[str, np.ndarray] = {
            n: column(configurations, n) for n in ("weight", *settings)
        }
        return by_adam(pointwise.class_weighted(row_loss, **columns), configurations)

    return ByGradient(recipe)


bce = _method(pointwise.cross_entropy)
bce_hard = _method(pointwise.hard_cross_entropy, "share")
focal = _method(pointwise.focal, "gamma")
mae = _method(pointwise.mean_absolute_error)
gce = _method(pointwise.generalised_cross_entropy, "q")
asl = _method(pointwise.asymmetric, "gamma", "margin")
agce = _method(pointwise.asymmetric_generalised, "a", "q")
