"""A blend: a weighted sum of other predictors' scores, after putting them on a common scale.

Each member's knots set that scale: `quantile_knots` for `roll-blend`, `range_knots` for `ensemble`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.model.predictor import Parts, Predictor
from rolltune.roll.scorers import ScorerPack

BLEND = "blend"

_KNOTS, _MOST_LOG_ODDS = 33, 9.0


def quantile_knots(negatives: np.ndarray) -> np.ndarray:
    """Some quantiles of the negatives' scores, and the log-odds of their levels: (2, knots)."""
    reach = min(math.log(len(negatives) / 2), _MOST_LOG_ODDS)
    levels = np.linspace(-reach, reach, _KNOTS)
    return np.array([np.quantile(negatives.astype(np.float64), expit(levels)), levels])


def range_knots(scores: np.ndarray) -> np.ndarray:
    """Knots that leave scores as they are, but for outliers."""
    return np.tile(np.quantile(scores.astype(np.float64), [0.002, 0.998]), (2, 1))


def merged_knots(knots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The knots with ties merged. A tie would make a jump, where rounding could change a lot."""
    distinct, ties = np.unique(knots[0], return_inverse=True)
    return distinct, np.bincount(ties, knots[1]) / np.bincount(ties)


def on_common_scale(scores: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Map scores to the common scale, by interpolating between the knots.

    Past the outer knots the result grows logarithmically, which limits the effect of outliers.
    """
    distinct, levels = merged_knots(knots)
    excess = scores - scores.clip(distinct[0], distinct[-1])
    beyond = excess / (np.ptp(distinct) or 1) * np.ptp(knots[1])
    return np.interp(scores, distinct, levels) + np.sign(beyond) * np.log1p(np.abs(beyond))


@dataclass(frozen=True)
class Blend:
    """A predictor whose `combination`, a linear scorer, weights its members' log-odds.

    knots: (members, 2, knots), each member's scores and what they are mapped to.
    """

    members: list[Predictor]
    knots: np.ndarray
    combination: ScorerPack

    @property
    def preprocessor(self) -> Preprocessor:
        return self.members[0].preprocessor

    def scores(self, features: Features) -> np.ndarray:
        return self.combined([member.scores(features) for member in self.members])

    def combined(self, member_scores: list[np.ndarray]) -> np.ndarray:
        inputs = np.column_stack([*map(on_common_scale, member_scores, self.knots)])
        return self.combination.scores(inputs)[0].astype(np.float64)

    def parts(self) -> Parts:
        weights = self.combination.weights | {"knots": self.knots[None]}
        return Parts.of_members(BLEND, weights, self.members)


def scores_of_all(predictors: Mapping[str, Predictor], features: Features) -> dict[str, np.ndarray]:
    """Each predictor's scores. One that is also a member of blends is still run only once."""
    known: dict[int, np.ndarray] = {}

    def scores(predictor: Predictor) -> np.ndarray:
        if isinstance(predictor, Blend):
            return predictor.combined([*map(scores, predictor.members)])
        if id(predictor) not in known:
            known[id(predictor)] = predictor.scores(features)
        return known[id(predictor)]

    return {name: scores(predictor) for name, predictor in predictors.items()}
