"""Building a predictor from its parts. A new kind of scorer is listed here."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rolltune.roll.model.bag import BAG, Bag
from rolltune.roll.model.blend import BLEND, Blend
from rolltune.roll.model.predictor import EncodedPredictor, Parts, Predictor
from rolltune.roll.model.valued import Valued
from rolltune.roll.scorers import OWN_SCORER, ScorerPack
from rolltune.roll.scorers.deep import DEEP, DeepPack
from rolltune.roll.scorers.embedding import EMBEDDED, EmbeddedPack
from rolltune.roll.scorers.narrowing import NARROWED, Narrowing
from rolltune.roll.scorers.trees import TREES, TreePack

if TYPE_CHECKING:
    from rolltune.roll.scorers.own_scorer import OwnScorer

_PACKS = {TREES: TreePack, EMBEDDED: EmbeddedPack, DEEP: DeepPack}


def restore(parts: Parts, own: "OwnScorer | None" = None) -> Predictor:
    """Build a predictor from its parts. `own` is the user's scorer, if the model uses one."""
    if parts.valuation:
        return Valued(restore(replace(parts, valuation=None), own), parts.valuation)
    if parts.kind == BAG:
        count = len({name.partition(".")[0] for name in parts.weights})
        return Bag([restore(_member(parts, number), own) for number in range(count)])
    if parts.kind == BLEND:
        knots = parts.weights["knots"][0]
        members = [restore(_member(parts, number), own) for number in range(len(knots))]
        combination = ScorerPack("linear", {n: parts.weights[n] for n in ("linear", "bias")})
        return Blend(members, knots, _checked(combination, len(members)))
    scorer = restore_pack(parts.kind, parts.weights)
    if own and parts.kind == OWN_SCORER:
        scorer = own.pack(parts.weights)
    return EncodedPredictor(parts.preprocessor, _checked(scorer, parts.preprocessor.width))


def restore_pack(kind: str, weights: dict[str, np.ndarray]) -> ScorerPack:
    if kind.startswith(NARROWED):
        inner = dict(weights)
        return Narrowing.taken_from(inner).before(restore_pack(kind.removeprefix(NARROWED), inner))
    return _PACKS.get(kind, ScorerPack)(kind, weights)


def _member(whole: Parts, number: int) -> Parts:
    (kind,) = {name.partition(".")[0] for name in _under(str(number), whole.weights)}
    prefix, preprocessors = f"{number}.{kind}", whole.member_preprocessors
    own = preprocessors.get(prefix, whole.preprocessor)
    return Parts(kind, _under(prefix, whole.weights), own, _under(prefix, preprocessors))


def _under(prefix: str, named: dict[str, Any]) -> dict[str, Any]:
    return {n.removeprefix(f"{prefix}."): v for n, v in named.items() if n.startswith(f"{prefix}.")}


def _checked(scorer: ScorerPack, width: int) -> ScorerPack:
    """Score a dummy row, so that misshapen weights fail now and not at the first prediction."""
    scorer.scores(np.zeros((1, width)))
    return scorer
