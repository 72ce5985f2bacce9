"""A scorer that combines the scores of others, each as a quantile of its own negatives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from rolltune.roll.scorers import ScorerPack
from rolltune.roll.scorers.embedding import EMBEDDED, EmbeddedPack
from rolltune.roll.scorers.narrowing import NARROWED, Narrowing
from rolltune.roll.scorers.trees import TREES, TreePack

BLEND = "blend"

_KNOTS = 33
_MOST_RARITY = 9.0


@dataclass(frozen=True)
class Member:
    """A single model. `knots`, (2, knots), are scores and the log-odds of their quantiles."""

    scorer: ScorerPack
    knots: np.ndarray

    @classmethod
    def fit(cls, scorer: ScorerPack, negatives: np.ndarray, threads: int = 1) -> Self:
        reach = min(math.log(negatives.shape[0] / 2), _MOST_RARITY)
        levels = np.linspace(-reach, reach, _KNOTS)
        scores = scorer.quick_scores(negatives, threads)[0].astype(np.float64)
        return cls(scorer, np.array([np.quantile(scores, expit(levels)), levels]))

    def rarity(self, scores: np.ndarray) -> np.ndarray:
        """Beyond the knots it goes on slowly, so that the order is kept and no outlier rules."""
        # Tied knots would make a step, which the last bit of a score could fall either side of.
        knots, ties = np.unique(self.knots[0], return_inverse=True)
        levels = np.bincount(ties, self.knots[1]) / np.bincount(ties)
        beyond = (
            (scores - scores.clip(knots[0], knots[-1]))
            / (np.ptp(knots) or 1)
            * np.ptp(self.knots[1])
        )
        return np.interp(scores, knots, levels) + np.sign(beyond) * np.log1p(np.abs(beyond))


@dataclass(frozen=True)
class BlendPack(ScorerPack):
    """A single model. A member's weights are named `NUMBER.KIND.NAME`."""

    @classmethod
    def of(cls, members: Sequence[Member], combination: ScorerPack) -> Self:
        weights = combination.weights | {"knots": np.array([[m.knots for m in members]])}
        for number, member in enumerate(members):
            prefix = f"{number}.{member.scorer.kind}"
            weights |= {f"{prefix}.{name}": w for name, w in member.scorer.weights.items()}
        return cls(BLEND, weights)

    def scores(self, features: np.ndarray) -> np.ndarray:
        members = (self._member(number) for number in range(self.weights["knots"].shape[1]))
        rarities = np.column_stack([m.rarity(m.scorer.scores(features)[0]) for m in members])
        combination = {name: self.weights[name] for name in ("linear", "bias")}
        return ScorerPack("linear", combination).scores(rarities)

    def _member(self, number: int) -> Member:
        own = {key: key.split(".") for key in self.weights if key.startswith(f"{number}.")}
        (kind,) = {kind for _, kind, _ in own.values()}
        scorer = restore_pack(kind, {name: self.weights[key] for key, (*_, name) in own.items()})
        return Member(scorer, self.weights["knots"][0, number])


def restore_pack(kind: str, weights: dict[str, np.ndarray]) -> ScorerPack:
    """A pack from its stored kind and weights."""
    if kind.startswith(NARROWED):
        inner = dict(weights)
        return Narrowing.taken_from(inner).before(restore_pack(kind.removeprefix(NARROWED), inner))
    classes = {TREES: TreePack, BLEND: BlendPack, EMBEDDED: EmbeddedPack}
    return classes.get(kind, ScorerPack)(kind, weights)
