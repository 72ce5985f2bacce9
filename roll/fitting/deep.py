"""The methods `roll-deep` and `bce-deep`: the losses of `roll` and `bce`, on the deep scorer."""

from dataclasses import replace
from functools import partial

from rolltune.roll.fitting import Configurations
from rolltune.roll.fitting.gradient import ByGradient, pulls
from rolltune.roll.fitting.pointwise import bce
from rolltune.roll.fitting.roll import roll
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.scorers.deep import DEEP, DeepPack
from rolltune.roll.training.deep_on_device import DeepOnDevice, TrainedDeepPack
from rolltune.roll.training.deep_start import deep_start
from rolltune.roll.training.inputs import Context, TrainingRows, device_features
from rolltune.roll.training.shared_setup import Setup
from rolltune.roll.training.teacher import batches_for
from rolltune.roll.training.trainer import train_weights


def _deep(
    method: ByGradient, rows: TrainingRows, context: Context, configurations: Configurations
) -> DeepPack:
    """Go on from the warm start by the method's loss, on all the rows."""
    setup = Setup.of(*configurations)
    start = deep_start(rows, context, setup.units)
    ramps, first = start.parts
    recipe = method.recipe(rows, context, start, configurations)
    trained = train_weights(
        ScorerPack(DEEP, first).repeated(len(configurations)).weights,
        DeepOnDevice(ramps, context.device).dealt_scores,
        replace(recipe, pull=pulls(rows, configurations)),
        device_features(rows, context),
        batches_for(rows, context, setup),
    )
    on_host = {name: weight.numpy(force=True).copy() for name, weight in trained.items()}
    return TrainedDeepPack(DEEP, start.weights | on_host, context.device)


roll_deep, bce_deep = partial(_deep, roll), partial(_deep, bce)
