"""A valued predictor: it ranks rows by how much value a flag would catch for its risk.

By the Neyman-Pearson lemma, the best ranking is by the log-odds plus the log of the value.
"""

from dataclasses import dataclass, replace

import numpy as np

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.model.blend import on_common_scale
from rolltune.roll.model.predictor import Parts, Predictor, Valuation


@dataclass(frozen=True)
class Valued:
    """It is always outermost. `member` scores how likely a row is to be positive."""

    member: Predictor
    valuation: Valuation

    @property
    def preprocessor(self) -> Preprocessor:
        return self.member.preprocessor

    def scores(self, features: Features) -> np.ndarray:
        return self.combined(self.member.scores(features), features)

    def combined(self, member_scores: np.ndarray, features: Features) -> np.ndarray:
        term = self.valuation.term(features.values(self.valuation.column))
        # As a scorer's. A logarithm's last bit differs between machines, and must not decide a tie.
        return (self.log_odds(member_scores) + term).astype(np.float32).astype(np.float64)

    def log_odds(self, member_scores: np.ndarray) -> np.ndarray:
        return on_common_scale(member_scores, np.array(self.valuation.knots))

    def parts(self) -> Parts:
        return replace(self.member.parts(), valuation=self.valuation)


def unvalued(predictor: Predictor) -> Predictor:
    """The part of a predictor that scores how likely a row is to be positive."""
    return predictor.member if isinstance(predictor, Valued) else predictor


def without_value(predictor: Predictor, features: Features, scores: np.ndarray) -> np.ndarray:
    """Its `scores` of these rows, less what their values add. Probabilities go by this."""
    if not isinstance(predictor, Valued):
        return scores
    return scores - predictor.valuation.term(features.values(predictor.valuation.column))
