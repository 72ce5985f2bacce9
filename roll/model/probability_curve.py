"""The curve that turns a model's scores into probabilities."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator
from scipy.special import expit, logit

# Within this, a float64 probability is neither 0 nor 1.
_MOST_LOG_ODDS = 36.0
_STEEPEST_TAIL = 2.0


class ProbabilityCurve(BaseModel):
    """The `log_odds` of a positive at the scores `knots`, with straight lines between them.

    Attributes:
        prevalence: The share of positives for which the probabilities hold.
        is_stated: Whether the user gave that share. If not, it is that of the rows.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    knots: list[float]
    log_odds: list[float]
    prevalence: float
    is_stated: bool = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 2 <= len(self.knots) == len(self.log_odds):
            raise ValueError("The curve needs two or more knots, with log odds for each.")
        if (np.diff([self.knots, self.log_odds]) <= 0).any():
            raise ValueError("The curve must rise.")
        return self

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        places, rises = places_among(self.knots, scores), np.diff(self.log_odds)
        beyond = places - places.clip(0, len(rises))
        log_odds = np.interp(places, np.arange(len(self.knots)), self.log_odds)
        log_odds += beyond * np.where(beyond < 0, rises[0], rises[-1]).clip(max=_STEEPEST_TAIL)
        return expit(log_odds.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS))

    def at(self, prevalence: float) -> Self:
        """The curve where positives have another share, and each class still scores as it did."""
        log_odds = np.add(self.log_odds, logit(prevalence) - logit(self.prevalence))
        return self.model_copy(update={"log_odds": log_odds.tolist(), "prevalence": prevalence})

    def as_stated(self, prevalence: float | None) -> Self:
        """The curve for the user's `prevalence`, if there is one."""
        if prevalence is None:
            return self
        return self.at(prevalence).model_copy(update={"is_stated": True})


def places_among(knots: list[float] | np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each score's place: 0 at the first knot, 1 at the second, and so on.

    Past the outer knots it grows ever more slowly, since no row vouches for an outlier.
    """
    scores = np.asarray(scores, np.float64)
    excess = scores - scores.clip(knots[0], knots[-1])
    beyond = np.abs(excess) / np.where(excess < 0, knots[1] - knots[0], knots[-1] - knots[-2])
    inside = np.interp(scores, knots, np.arange(len(knots)))
    return inside + np.sign(excess) * np.log1p(np.log1p(beyond))
