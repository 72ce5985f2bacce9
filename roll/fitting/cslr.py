"""Logistic regression with tuned costs, with costs by the class ratio, and on resampled rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.scorers import ScorerPack, joined
from rolltune.roll.training.cslr import balanced_cslr, fit_cslr
from rolltune.roll.training.inputs import Context, TrainingRows

# Maps the rarer class's rows, the other class's rows and the wanted ratio to the rows to train on.
Resampling = Callable[[np.ndarray, np.ndarray, float], list[np.ndarray]]


def cslr(rows: TrainingRows, context: Context, configurations: Configurations) -> ScorerPack:
    return fit_cslr(
        rows, context, **{name: column(configurations, name) for name in ("c_pos", "c_neg", "l2")}
    )


def cslr_ratio(rows: TrainingRows, context: Context, configurations: Configurations) -> ScorerPack:
    return balanced_cslr(rows, context, column(configurations, "l2"))


def lr_undersample(
    rows: TrainingRows, context: Context, configurations: Configurations
) -> ScorerPack:
    def fewer(rare: np.ndarray, common: np.ndarray, ratio: float) -> list[np.ndarray]:
        return [rare, common[: max(round(len(rare) / ratio), 1)]]

    return _resampled(rows, context, configurations, fewer)


def lr_oversample(
    rows: TrainingRows, context: Context, configurations: Configurations
) -> ScorerPack:
    def more(rare: np.ndarray, common: np.ndarray, ratio: float) -> list[np.ndarray]:
        return [np.resize(rare, max(round(len(common) * ratio), len(rare))), common]

    return _resampled(rows, context, configurations, more)


def _resampled(
    rows: TrainingRows, context: Context, configurations: Configurations, resample: Resampling
) -> ScorerPack:
    """Logistic regression with equal costs on resampled rows, for each configuration's `ratio`.

    Every ratio draws from the same shuffle, so that similar ratios give similar models.
    """
    rng = np.random.default_rng(context.seed)
    # The ratio alone sets the classes' shares.
    rows = replace(rows, weights=rows.within_class)
    classes = [rng.permutation(np.flatnonzero(c)) for c in (rows.positive, ~rows.positive)]
    rare, common = sorted(classes, key=len)
    unit, models = np.ones(1), []
    for configuration in configurations:
        sample = rows.take(np.concatenate(resample(rare, common, configuration["ratio"])))
        models.append(
            fit_cslr(sample, context, c_pos=unit, c_neg=unit, l2=unit * configuration["l2"])
        )
    return joined(models)
