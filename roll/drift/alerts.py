"""The share of rows that a model should flag, from scores of rows that it did not train on."""

import math
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel
from scipy.special import expit

from rolltune.roll.drift.bins import anonymous
from rolltune.roll.drift.evidence import Shares, certainty
from rolltune.roll.drift.sampling import Pairs, Sample
from rolltune.roll.roc.weights import weighted_quantile

_LEVELS = expit(np.linspace(-8, 8, 41))


class Tolerance(NamedTuple):
    """The `risk` that chance alone leaves a range, and the `factor` by which it is then widened."""

    risk: float
    factor: float


USUAL, FAR = Tolerance(0.01, 1.1), Tolerance(0.001, 1.5)


class ClassScores(BaseModel):
    """The share of one class that scores `above` each of the `cuts`. The threshold is one.

    Attributes:
        worth: How many independent rows the scores are worth.
        is_indirect: Whether they are out-of-fold scores, which only stand for the model's own.
    """

    cuts: list[float]
    above: list[float]
    worth: float
    is_indirect: bool = False

    @classmethod
    def of(cls, scores: np.ndarray, sample: Sample, threshold: float, likeness: float) -> Self:
        cuts = anonymous(weighted_quantile(scores, sample.weights, _LEVELS), scores, sample)
        cuts = sorted({*cuts, threshold})
        above = [round(share, 7) for share in shares_above(scores, sample.weights, cuts)]
        worth = sample.pairs.worth(likeness)
        return cls(cuts=cuts, above=above, worth=worth)

    def flagged(self, threshold: float) -> float:
        return float(np.interp(threshold, self.cuts, self.above))

    def error(self, threshold: float) -> float:
        """The standard error of `flagged`. Indirect scores count half."""
        worth = self.worth / (2 if self.is_indirect else 1)
        share = (self.flagged(threshold) * worth + 0.5) / (worth + 1)
        return math.sqrt(share * (1 - share) / worth)


class Alerts(BaseModel):
    """Both classes' scores, and their mix.

    Attributes:
        prevalence: The share of positives.
        worth: How many independent rows that share rests on.
        likeness: The correlation of being flagged, between two rows of a group.
    """

    negatives: ClassScores
    positives: ClassScores
    prevalence: float
    worth: float
    likeness: float = 0

    def of_class(self, positive: bool) -> ClassScores:
        return self.positives if positive else self.negatives

    def with_class(self, positive: bool, scores: ClassScores) -> Self:
        return self.model_copy(update={"positives" if positive else "negatives": scores})

    def rate(self, threshold: float) -> float:
        fpr, tpr = self.negatives.flagged(threshold), self.positives.flagged(threshold)
        return fpr + self.prevalence * (tpr - fpr)

    def range(self, threshold: float, rows: Pairs, tolerance: Tolerance) -> tuple[float, float]:
        """The alert rates that rows from the same source may have."""
        rate, worth = self.rate(threshold), rows.worth(self.likeness)
        expected = Shares(rate, self._worth_of_rate(threshold))
        inside, outside = np.full(2, rate), np.array([0.0, 1.0])
        for _ in range(40):
            middle = (inside + outside) / 2
            is_out = certainty(expected, Shares(middle, worth), tolerance.risk) > 1
            inside, outside = np.where(is_out, inside, middle), np.where(is_out, middle, outside)
        low, high = outside.tolist()
        # Where most rows are flagged, it is the rest that may vary by the factor.
        spare = tolerance.factor - 1
        return low - min(low, 1 - low) * spare / (1 + spare), high + min(high, 1 - high) * spare

    def is_outside(self, rate: float, threshold: float, rows: Pairs, tolerance: Tolerance) -> bool:
        """Whether a rate is outside the `range`. It is quick to say no to a likely one."""
        expected = Shares(self.rate(threshold), self._worth_of_rate(threshold))
        if certainty(expected, Shares(rate, rows.worth(self.likeness)), tolerance.risk) <= 1:
            return False
        low, high = self.range(threshold, rows, tolerance)
        return not low <= rate <= high

    def _worth_of_rate(self, threshold: float) -> float:
        """The number of rows whose plain share would have the expected rate's error."""
        mix, classes = self.prevalence, (self.negatives, self.positives)
        errors = (1 - mix) * classes[0].error(threshold), mix * classes[1].error(threshold)
        # The folds' models may differ from the model in a way that moves both classes' rates.
        error = sum(errors) if any(c.is_indirect for c in classes) else math.hypot(*errors)
        gap = classes[1].flagged(threshold) - classes[0].flagged(threshold)
        variance = error**2 + gap**2 * mix * (1 - mix) / self.worth
        rate = min(max(self.rate(threshold), error), 1 - min(error, 0.5))
        return rate * (1 - rate) / variance


def shares_above(scores: np.ndarray, weights: np.ndarray, cuts: list[float]) -> np.ndarray:
    """The total weight of the scores above each cut."""
    passed = np.bincount(np.searchsorted(cuts, scores), weights, len(cuts) + 1)
    return np.cumsum(passed[::-1])[::-1][1:]
