"""Training LightGBM on the CPU, the same way each time."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from rolltune.roll.training.deadline import check_deadline
from rolltune.roll.training.inputs import Context, TrainingRows

if TYPE_CHECKING:
    from lightgbm import Booster

# Otherwise LightGBM allocates a histogram of every feature for every leaf that it may grow.
_HISTOGRAMS_MB = 1024


def boost(
    rows: TrainingRows,
    context: Context,
    settings: Mapping[str, Any],
    rounds: int,
    patience: int = 0,
) -> "Booster":
    """Boost by cross-entropy, with LightGBM's `settings`.

    Given some `patience` and watched rows, it stops when that many rounds have not lowered their
    loss, and keeps the trees up to the best round.
    """
    import lightgbm

    settings = {
        "objective": "binary",
        "bagging_freq": 1,
        # A split takes one level of a category. Sets of levels overfit rare positives.
        "max_cat_to_onehot": 64,
        "seed": context.seed % 2**31,
        "num_threads": context.threads,
        "deterministic": True,
        "force_col_wise": True,
        "histogram_pool_size": _HISTOGRAMS_MB,
        "verbosity": -1,
        **settings,
    }
    data = lightgbm.Dataset(rows.features, rows.positive, weight=rows.within_class, params=settings)
    data.set_categorical_feature(list(rows.categorical) or "auto")
    callbacks: list[Callable[..., None]] = [lambda _round: check_deadline()]
    watched = []
    if patience and (other := rows.watched):
        # LightGBM's metric ignores the weight that its objective gives to positives.
        weights = np.where(other.positive, settings.get("scale_pos_weight", 1), 1)
        if other.within_class is not None:
            weights = weights * other.within_class
        watched = [data.create_valid(other.features, other.positive, weights, params=settings)]
        callbacks.append(lightgbm.early_stopping(patience, verbose=False))
    booster = lightgbm.train(
        settings, data, rounds, watched, keep_training_booster=True, callbacks=callbacks
    )
    return shortened(booster, booster.best_iteration or rounds)


def shortened(booster: "Booster", rounds: int) -> "Booster":
    for _ in range(booster.current_iteration() - rounds):
        booster.rollback_one_iter()
    # Otherwise any later trees would be left out of the saved model.
    booster.best_iteration = 0
    return booster
