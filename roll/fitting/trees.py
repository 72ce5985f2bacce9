"""The methods `trees` and `roll-trees`, which train LightGBM on the CPU."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from rolltune.roll.fitting import Configurations
from rolltune.roll.fitting.roll import configured_roll
from rolltune.roll.scorers.trees import TreePack
from rolltune.roll.training.deadline import check_deadline
from rolltune.roll.training.inputs import Context, TrainingRows

if TYPE_CHECKING:
    from lightgbm import Booster

_Derivatives = tuple[np.ndarray, np.ndarray]

# The largest value of a ROLL leaf before the learning rate, in standard deviations of the scores.
_ROLL_STRIDE = 0.5
# Otherwise LightGBM allocates a histogram of every feature for every leaf that it may grow.
_HISTOGRAMS_MB = 1024


def trees(rows: TrainingRows, context: Context, configurations: Configurations) -> TreePack:
    boosters = (_by_cross_entropy(rows, context, c, math.ceil(c["rounds"])) for c in configurations)
    return TreePack.from_texts([booster.model_to_string() for booster in boosters])


def roll_trees(rows: TrainingRows, context: Context, configurations: Configurations) -> TreePack:
    texts = []
    for configuration in configurations:
        half = math.ceil(configuration["rounds"] / 2)
        booster = _by_cross_entropy(rows, context, configuration, half)
        objective = _roll_objective(rows, context, configuration)
        for _ in range(half):
            check_deadline()
            # LightGBM refuses a custom objective where no feature can be split.
            if booster.num_trees() < 2 or booster.update(fobj=objective):
                break
        texts.append(booster.model_to_string())
    return TreePack.from_texts(texts)


def _by_cross_entropy(
    rows: TrainingRows, context: Context, configuration: Mapping[str, Any], rounds: int
) -> "Booster":
    import lightgbm

    settings = {
        "objective": "binary",
        "scale_pos_weight": configuration["weight"] * rows.negatives / rows.positives,
        "learning_rate": configuration["lr"],
        "num_leaves": max(2, round(configuration["leaves"])),
        "min_data_in_leaf": round(configuration["leaf_rows"]),
        "lambda_l2": configuration["l2"],
        "feature_fraction_bynode": min(configuration["feature_share"], 1),
        "bagging_fraction": min(configuration["row_share"], 1),
        "bagging_freq": 1,
        "seed": context.seed % 2**31,
        "num_threads": context.threads,
        "deterministic": True,
        "force_col_wise": True,
        "histogram_pool_size": _HISTOGRAMS_MB,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(rows.features, rows.positive, weight=rows.weights, params=settings)
    data.set_categorical_feature(list(rows.categorical) or "auto")
    callbacks: list[Callable[..., None]] = [lambda _round: check_deadline()]
    return lightgbm.train(settings, data, rounds, keep_training_booster=True, callbacks=callbacks)


def _roll_objective(
    rows: TrainingRows, context: Context, configuration: Mapping[str, Any]
) -> Callable[[np.ndarray, Any], _Derivatives]:
    order = np.argsort(rows.positive, kind="stable")
    loss = configured_roll(context, [configuration], len(order))

    def derivatives(scores: np.ndarray, _rows: Any) -> _Derivatives:
        leaf = torch.tensor(scores[None, order], requires_grad=True)
        with torch.enable_grad():
            (slopes,) = torch.autograd.grad(loss(leaf, rows.negatives).sum(), leaf)
        gradient = np.empty_like(scores)
        gradient[order] = slopes[0].numpy()
        # Scaled to about the size of cross-entropy's gradient, so that `l2` means the same.
        gradient *= rows.rarer / (np.abs(gradient).sum() + 1e-300)
        # ROLL is not convex, so |gradient| stands in for the Hessian. That bounds a leaf's value.
        return gradient, np.abs(gradient) / (_ROLL_STRIDE * scores.std() + 1e-12) + 1e-12

    return derivatives
