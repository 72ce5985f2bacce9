"""Flipping labels on purpose, for experiments."""

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.encoding.preprocessing import Preprocessor


def flip_labels(
    features: Features,
    positive: np.ndarray,
    *,
    positive_rate: float,
    negative_rate: float,
    by_instance: bool,
    seed: int,
) -> np.ndarray:
    """The labels, with each flipped at random at its class's rate.

    With `by_instance`, a row's flip rate rises from 0 to twice its class's rate along a random
    direction in feature space. The mean rate of each class stays the same.
    """
    rng = np.random.default_rng([seed, 1])
    rates, draws = np.where(positive, positive_rate, negative_rate), rng.random(len(positive))
    if by_instance:
        encoded = Preprocessor.fit(features).transform(features)
        along = encoded @ rng.standard_normal(encoded.shape[1], np.float32)
        for members in (positive, ~positive):
            rates[members] *= (2 * pd.Series(along[members]).rank().to_numpy() - 1) / members.sum()
    return positive ^ (draws < rates)
