"""The methods `trees` and `roll-trees`, which train LightGBM on the CPU."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from rolltune.roll.fitting import Configurations
from rolltune.roll.fitting.roll import configured_roll
from rolltune.roll.scorers.trees import TreePack
from rolltune.roll.training.batches import epoch
from rolltune.roll.training.boosting import boost, shortened
from rolltune.roll.training.deadline import check_deadline
from rolltune.roll.training.inputs import Context, TrainingRows

if TYPE_CHECKING:
    from lightgbm import Booster

_Derivatives = tuple[np.ndarray, np.ndarray]

# The largest value of a ROLL leaf before the learning rate, in standard deviations of the scores.
_ROLL_STRIDE = 0.5


def trees(rows: TrainingRows, context: Context, configurations: Configurations) -> TreePack:
    return TreePack.from_texts(
        [_by_cross_entropy(rows, context, c).model_to_string() for c in configurations]
    )


def roll_trees(rows: TrainingRows, context: Context, configurations: Configurations) -> TreePack:
    texts = []
    for configuration in configurations:
        if rows.watched and configuration["patience"]:
            # ROLL's loss is too noisy to stop by, so cross-entropy finds the number of rounds.
            booster = _by_cross_entropy(rows, context, configuration)
            booster = shortened(booster, half := math.ceil(booster.current_iteration() / 2))
        else:
            half = math.ceil(configuration["rounds"] / 2)
            booster = _by_cross_entropy(rows, context, {**configuration, "rounds": half})
        objective = _roll_objective(rows, context, configuration)
        for _ in range(half):
            check_deadline()
            # LightGBM refuses a custom objective where no feature can be split.
            if booster.num_trees() < 2 or booster.update(fobj=objective):
                break
        texts.append(booster.model_to_string())
    return TreePack.from_texts(texts)


def _by_cross_entropy(
    rows: TrainingRows, context: Context, configuration: Mapping[str, Any]
) -> "Booster":
    settings = {
        "scale_pos_weight": configuration["weight"] * rows.negatives / rows.positives,
        "learning_rate": configuration["lr"],
        "num_leaves": max(2, round(configuration["leaves"])),
        "min_data_in_leaf": round(configuration["leaf_rows"]),
        "lambda_l2": configuration["l2"],
        "feature_fraction_bynode": min(configuration["feature_share"], 1),
        "bagging_fraction": min(configuration["row_share"], 1),
    }
    rounds, patience = (math.ceil(configuration[name]) for name in ("rounds", "patience"))
    return boost(rows, context, settings, rounds, patience)


def _roll_objective(
    rows: TrainingRows, context: Context, configuration: Mapping[str, Any]
) -> Callable[[np.ndarray, Any], _Derivatives]:
    classes = np.flatnonzero(~rows.positive), np.flatnonzero(rows.positive)
    every, rng = np.concatenate(classes), np.random.default_rng(context.seed)
    loss = configured_roll(context, [configuration], len(rows))

    def derivatives(scores: np.ndarray, _rows: Any) -> _Derivatives:
        order = every
        if rows.within_class is not None:
            order = np.concatenate([epoch(members, rows.within_class, rng) for members in classes])
        leaf = torch.tensor(scores[None, order], requires_grad=True)
        with torch.enable_grad():
            (slopes,) = torch.autograd.grad(loss(leaf, rows.negatives).sum(), leaf)
        gradient = np.bincount(order, slopes[0].numpy(), len(rows)).astype(scores.dtype)
        # Scaled to about the size of cross-entropy's gradient, so that `l2` means the same.
        gradient *= rows.rarer / (np.abs(gradient).sum() + 1e-300)
        # ROLL is not convex, so |gradient| stands in for the Hessian. That bounds a leaf's value.
        return gradient, np.abs(gradient) / (_ROLL_STRIDE * scores.std() + 1e-12) + 1e-12

    return derivatives
