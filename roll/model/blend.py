"""A blend: a weighted sum of other predictors' scores, after putting them on a common scale.

That scale is the log-odds of a score's quantile among the member's own training negatives.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from rolltune.roll.data.columns.features import Features
from rolltune.roll.model.predictor import Parts, Predictor
from rolltune.roll.scorers import ScorerPack

BLEND = "blend"

_KNOTS, _MOST_LOG_ODDS = 33, 9.0


def quantile_knots(negatives: np.ndarray) -> np.ndarray:
    """Some quantiles of the negatives' scores, and the log-odds of their levels: (2, knots)."""
    reach = min(math.log(len(negatives) / 2), _MOST_LOG_ODDS)
    levels = np.linspace(-reach, reach, _KNOTS)
    return np.array([np.quantile(negatives.astype(np.float64), expit(levels)), levels])


def quantile_log_odds(scores: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Map scores to the common scale, by interpolating between the knots.

    Past the outer knots the result grows logarithmically, which limits the effect of outliers.
    """
    # Tied knots are merged. They would make a jump, where rounding could change the result a lot.
    distinct, ties = np.unique(knots[0], return_inverse=True)
    levels = np.bincount(ties, knots[1]) / np.bincount(ties)
    excess = scores - scores.clip(distinct[0], distinct[-1])
    beyond = excess / (np.ptp(distinct) or 1) * np.ptp(knots[1])
    return np.interp(scores, distinct, levels) + np.sign(beyond) * np.log1p(np.abs(beyond))


@dataclass(frozen=True)
class Blend:
    """A predictor whose `combination`, a linear scorer, weights its members' log-odds.

    knots: (members, 2, knots), each member's `quantile_knots`.
    """

    members: list[Predictor]
    knots: np.ndarray
    combination: ScorerPack

    def scores(self, features: Features) -> np.ndarray:
        members = zip(self.members, self.knots, strict=True)
        inputs = np.column_stack([quantile_log_odds(m.scores(features), k) for m, k in members])
        return self.combination.scores(inputs)[0].astype(np.float64)

    def parts(self) -> Parts:
        members = [member.parts() for member in self.members]
        weights = self.combination.weights | {"knots": self.knots[None]}
        preprocessors = {}
        for number, member in enumerate(members):
            prefix = f"{number}.{member.kind}"
            weights |= {f"{prefix}.{name}": w for name, w in member.weights.items()}
            if member.preprocessor != members[0].preprocessor:
                preprocessors[prefix] = member.preprocessor
            preprocessors |= {f"{prefix}.{n}": p for n, p in member.member_preprocessors.items()}
        return Parts(BLEND, weights, members[0].preprocessor, preprocessors)
