"""Logistic regression with tuned costs, with costs by the class ratio, and on resampled rows."""

from collections.abc import Callable

import numpy as np

from rolltune.roll.fitting import Configurations, column
from rolltune.roll.scorers import ScorerPack, joined
from rolltune.roll.training.fold import Fold

# From the rows of the rarer class, those of the other, and the ratio wanted, to the rows to use.
Resampling = Callable[[np.ndarray, np.ndarray, float], list[np.ndarray]]


def cslr(fold: Fold, configurations: Configurations) -> ScorerPack:
    return fold.cslr(**{name: column(configurations, name) for name in ("c_pos", "c_neg", "l2")})


def cslr_ratio(fold: Fold, configurations: Configurations) -> ScorerPack:
    return fold.balanced_cslr(column(configurations, "l2"))


def lr_undersample(fold: Fold, configurations: Configurations) -> ScorerPack:
    def fewer(rare: np.ndarray, common: np.ndarray, ratio: float) -> list[np.ndarray]:
        return [rare, common[: max(round(len(rare) / ratio), 1)]]

    return _resampled(fold, configurations, fewer)


def lr_oversample(fold: Fold, configurations: Configurations) -> ScorerPack:
    def more(rare: np.ndarray, common: np.ndarray, ratio: float) -> list[np.ndarray]:
        return [np.resize(rare, max(round(len(common) * ratio), len(rare))), common]

    return _resampled(fold, configurations, more)


def _resampled(fold: Fold, configurations: Configurations, resample: Resampling) -> ScorerPack:
    """Every ratio draws from one shuffle, so that near ratios give near models."""
    rng = np.random.default_rng(fold.seed)
    classes = [rng.permutation(np.flatnonzero(rows)) for rows in (fold.positive, ~fold.positive)]
    rare, common = sorted(classes, key=len)
    unit, models = np.ones(1), []
    for configuration in configurations:
        rows = np.concatenate(resample(rare, common, configuration["ratio"]))
        models.append(fold.take(rows).cslr(c_pos=unit, c_neg=unit, l2=unit * configuration["l2"]))
    return joined(models)
