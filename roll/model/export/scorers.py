"""Each scorer's formula in a graph. A new kind of scorer is listed in `_FORMULAS`.

A formula is from features, (rows, width), to scores, (rows, 1), which are rounded to float32.
"""

from collections.abc import Callable
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from rolltune.roll.errors import InputError
from rolltune.roll.model.export.graph import Tensor
from rolltune.roll.model.export.trees import tree_scores
from rolltune.roll.scorers import HIDDEN_LAYER, OWN_SCORER, ScorerPack
from rolltune.roll.scorers.deep import DEEP, DeepPack, embedding_table
from rolltune.roll.scorers.embedding import EMBEDDED, EmbeddedPack
from rolltune.roll.scorers.narrowing import NarrowedPack
from rolltune.roll.scorers.trees import TREES


def scorer_scores(features: Tensor, scorer: ScorerPack) -> Tensor:
    if isinstance(scorer, NarrowedPack):
        narrowing = scorer.narrowing
        narrow = [features.columns(narrowing.columns), _linear(features, narrowing.linear)]
        return scorer_scores(features.graph.joined(narrow), scorer.inner)
    if scorer.kind not in _FORMULAS:
        what = "your own scorer" if scorer.kind == OWN_SCORER else f"the scorer {scorer.kind!r}"
        raise InputError(
            f"It uses {what}, which has no ONNX form. Export another of the job's models, or "
            "serve this one from Python."
        )
    return _FORMULAS[scorer.kind](features, scorer)


def _weight(scorer: ScorerPack, name: str) -> np.ndarray:
    return scorer.weights[name][0].astype(np.float64)


def _affine(features: Tensor, scorer: ScorerPack) -> Tensor:
    return features @ _weight(scorer, "linear")[:, None] + _weight(scorer, "bias")


def _linear(features: Tensor, scorer: ScorerPack) -> Tensor:
    return _affine(features, scorer).rounded()


def _network(features: Tensor, scorer: ScorerPack) -> Tensor:
    hidden, bias, output = (_weight(scorer, name) for name in HIDDEN_LAYER)
    active = (features @ hidden.T + bias).apply("Relu")
    return (_affine(features, scorer) + active @ output[:, None]).rounded()


def _embedded(features: Tensor, scorer: EmbeddedPack) -> Tensor:
    embedding, network = scorer.parts
    if embedding.projection.size:
        low, high = embedding.ramp_low, embedding.ramp_high
        ramps = ((features.columns(embedding.ramp_column) - low) / (high - low)).clip(0, 1)
        added = (ramps - embedding.ramp_centre) @ embedding.projection.astype(np.float64)
        features = features.graph.joined([features, added.rounded()])
    return _network(features, network)


def _deep(features: Tensor, scorer: DeepPack) -> Tensor:
    """The members have the middle axis: (rows, members, units)."""
    ramps, trained = scorer.parts
    ramps = ramps.converted(lambda array: array.astype(np.float64))
    table = embedding_table(ramps, {n: w.astype(np.float64) for n, w in trained.items()})[0]

    def through(layer: str, inputs: Tensor) -> Tensor:
        return (inputs * _weight(scorer, f"{layer}_scale")) @ _weight(scorer, layer)

    parts = []
    if numbers := len(table):
        above = features.columns(ramps.number_column[:, None, None]) - ramps.ramp_low[:, None]
        heights = (above * ramps.ramp_slope[:, None]).clip(0, 1) - ramps.ramp_centre[:, None]
        parts.append(through("numbers", (heights @ table).reshaped(0, 1, numbers * table.shape[2])))
    if len(ramps.flag_column):
        flags = (features.columns(ramps.flag_column[None]) - ramps.flag_low) * ramps.flag_slope
        parts.append(through("flags", flags.clip(0, 1)))
    units = (reduce(add, parts) + _weight(scorer, "first_bias")).apply("Relu")
    units = (through("second", units) + _weight(scorer, "second_bias")).apply("Relu")
    output, bias = _weight(scorer, "output"), _weight(scorer, "output_bias")
    mean = units.reshaped(0, output.size) @ (output.reshape(-1, 1) / len(output))
    return (mean + bias.mean(keepdims=True)).rounded()


_FORMULAS: dict[str, Callable[[Tensor, Any], Tensor]] = {
    "linear": _linear,
    "network": _network,
    EMBEDDED: _embedded,
    DEEP: _deep,
    TREES: lambda features, scorer: tree_scores(features, scorer.text()),
}
