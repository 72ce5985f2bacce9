"""The methods `trees` and `roll-trees`, by LightGBM on the CPU."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from rolltune.roll.fitting import Configurations
from rolltune.roll.fitting.roll import configured_roll
from rolltune.roll.scorers.trees import TreePack
from rolltune.roll.training.fold import Fold

if TYPE_CHECKING:
    from lightgbm import Booster

_Derivatives = tuple[np.ndarray, np.ndarray]

# How far a leaf of ROLL's may move its rows, in deviations of the scores, before the learning rate.
_ROLL_STRIDE = 0.5


def trees(fold: Fold, configurations: Configurations) -> TreePack:
    boosters = (_by_cross_entropy(fold, c, math.ceil(c["rounds"])) for c in configurations)
    return TreePack.from_texts([booster.model_to_string() for booster in boosters])


def roll_trees(fold: Fold, configurations: Configurations) -> TreePack:
    texts = []
    for configuration in configurations:
        half = math.ceil(configuration["rounds"] / 2)
        booster = _by_cross_entropy(fold, configuration, half)
        objective = _roll_objective(fold, configuration)
        for _ in range(half):
            # LightGBM refuses an objective of ours where no feature can be split.
            if booster.num_trees() < 2 or booster.update(fobj=objective):
                break
        texts.append(booster.model_to_string())
    return TreePack.from_texts(texts)


def _by_cross_entropy(fold: Fold, configuration: Mapping[str, Any], rounds: int) -> "Booster":
    import lightgbm

    settings = {
        "objective": "binary",
        "scale_pos_weight": configuration["weight"] * fold.negatives / fold.positives,
        "learning_rate": configuration["lr"],
        "num_leaves": max(2, round(configuration["leaves"])),
        "min_data_in_leaf": round(configuration["leaf_rows"]),
        "lambda_l2": configuration["l2"],
        "feature_fraction_bynode": min(configuration["feature_share"], 1),
        "bagging_fraction": min(configuration["row_share"], 1),
        "bagging_freq": 1,
        "seed": fold.seed % 2**31,
        "num_threads": fold.threads,
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    rows = lightgbm.Dataset(fold.features, fold.positive, params=settings)
    return lightgbm.train(settings, rows, rounds, keep_training_booster=True)


def _roll_objective(
    fold: Fold, configuration: Mapping[str, Any]
) -> Callable[[np.ndarray, Any], _Derivatives]:
    order = np.argsort(fold.positive, kind="stable")
    loss = configured_roll(fold, [configuration], len(order), torch.device("cpu"))

    def derivatives(scores: np.ndarray, _rows: Any) -> _Derivatives:
        leaf = torch.tensor(scores[None, order], requires_grad=True)
        with torch.enable_grad():
            (slopes,) = torch.autograd.grad(loss(leaf, fold.negatives).sum(), leaf)
        gradient = np.empty_like(scores)
        gradient[order] = slopes[0].numpy()
        # A total like that of cross-entropy's gradient, so that `l2` means about the same.
        gradient *= min(fold.positives, fold.negatives) / (np.abs(gradient).sum() + 1e-300)
        # ROLL is not convex. With this for its curvature, a leaf moves by its rows' net vote.
        return gradient, np.abs(gradient) / (_ROLL_STRIDE * scores.std() + 1e-12) + 1e-12

    return derivatives
