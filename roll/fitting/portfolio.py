"""The ensemble's own members, which are strong without tuning and differ from each other."""

import math
from dataclasses import replace

import numpy as np

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.scorers import ScorerPack, grow_network
from rolltune.roll.scorers.embedding import Embedding
from rolltune.roll.scorers.trees import TreePack
from rolltune.roll.training.boosting import boost
from rolltune.roll.training.cslr import fit_cslr
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.linear_start import subsample
from rolltune.roll.training.stacking import class_weights


def lightgbm(rows: TrainingRows, context: Context, configurations: Configurations) -> TreePack:
    """A configuration has `rounds`, `patience`, and any of LightGBM's own settings."""
    texts = []
    for settings in map(dict, configurations):
        rounds, patience = math.ceil(settings.pop("rounds")), settings.pop("patience")
        texts.append(boost(rows, context, settings, rounds, patience).model_to_string())
    return TreePack.from_texts(texts)


def splines(rows: TrainingRows, context: Context, configurations: Configurations) -> ScorerPack:
    """Logistic regression on linear splines of the numbers. It takes one configuration."""
    sample = subsample(rows, context)
    ramps = Embedding.of_all_ramps(
        sample.features, class_weights(sample.positive, 1, sample.within_class)
    )
    wide = replace(rows, features=ramps.widen(rows.features), weights=rows.within_class)
    unit, l2 = np.ones(1), column(configurations, "prior") / len(rows)
    linear = fit_cslr(wide, context, c_pos=unit, c_neg=unit, l2=l2)
    # The ramps are summed into one input, and a network with no output from its units reads it.
    width, weights = rows.features.shape[1], linear.weights["linear"]
    narrow = linear.weights | {"linear": np.append(weights[:, :width], [[1]], axis=1)}
    network = grow_network(ScorerPack("linear", narrow), 1, context.seed)
    return replace(ramps, projection=weights[:, width:].T).before(network)
