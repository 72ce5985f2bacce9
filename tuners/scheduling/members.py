"""What the methods that combine others are given: members, and their scores on one scale."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from rolltune.roll.model.blend import Blend, on_common_scale, quantile_knots, range_knots
from rolltune.roll.model.predictor import Predictor
from rolltune.roll.scorers import ScorerPack
from rolltune.tuners.methods import BLEND, METHODS
from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.worker.tasks import Fitted

_BLENDED_OF_A_KIND = 2


@dataclass(frozen=True)
class Members:
    """`knots` put each member on the common scale, and `scores` are (tuning rows, members)."""

    names: list[str]
    knots: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, combiner: str, fitted: Mapping[str, Fitted], problem: Problem) -> Self | None:
        """`fitted` has the tuned methods, best first, and then the portfolio."""
        if not (names := _blended(fitted) if combiner == BLEND else list(fitted)):
            return None
        is_tuned_on = (problem.fold >= 0) & (problem.fold < problem.spec.split.folds)
        raw = np.array([fitted[name].held_out for name in names])
        if combiner == BLEND:
            knots = [quantile_knots(one[is_tuned_on & ~problem.rows.positive]) for one in raw]
        else:
            knots = [range_knots(one[is_tuned_on]) for one in raw]
        scores = np.column_stack([*map(on_common_scale, raw, knots)]).astype(np.float32)
        return cls(names, np.array(knots), scores)

    def used_by(self, combination: Fitted) -> list[str]:
        (weights,) = combination.parts.weights["linear"]
        return [name for name, weight in zip(self.names, weights, strict=True) if weight]

    def blend(self, combination: Fitted, predictors: Mapping[str, Predictor]) -> Blend:
        names, weights = self.used_by(combination), combination.parts.weights
        is_used = np.isin(self.names, names)
        linear = {
            "linear": np.compress(is_used, weights["linear"], axis=1),
            "bias": weights["bias"],
        }
        members = [predictors[name] for name in names]
        return Blend(members, self.knots[is_used], ScorerPack("linear", linear))


def _blended(fitted: Mapping[str, Fitted]) -> list[str]:
    """The best few tuned methods with each kind of scorer."""
    taken, names = Counter[str](), []
    for name in (name for name in fitted if name in METHODS):
        taken[kind := METHODS[name].scorer.removesuffix(" pair")] += 1
        if taken[kind] <= _BLENDED_OF_A_KIND:
            names.append(name)
    return names
