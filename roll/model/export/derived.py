"""The derived features in a graph."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from rolltune.roll.data.encoding.derived import (
    MIX,
    NEGLIGIBLE,
    Cross,
    Derived,
    Frequency,
    Lookup,
    TextLength,
)
from rolltune.roll.data.encoding.formulas import FLOOR, LARGEST, Formula
from rolltune.roll.data.encoding.token_scores import LevelScore, TextScore
from rolltune.roll.errors import InputError, quoted
from rolltune.roll.model.export.graph import DOUBLE, Tensor
from rolltune.roll.model.export.inputs import Inputs


def derived_features(inputs: Inputs, derived: Sequence[Derived]) -> Tensor:
    """Each one's `encode`: (rows, derived)."""
    values = inputs.graph.joined([_values(inputs, one) for one in derived])
    standard = (values - [one.centre for one in derived]) / [float(one.scale) for one in derived]
    # A gap fails this comparison too.
    standard = (abs(standard) > NEGLIGIBLE).where(standard, 0.0)
    if not any(is_formula := [isinstance(one, Formula) for one in derived]):
        return standard
    return inputs.graph.tensor(is_formula).where(
        _arcsinh(standard.clip(-LARGEST, LARGEST)), standard
    )


def _values(inputs: Inputs, derived: Derived) -> Tensor:
    match derived:
        case Frequency(columns=[name]):
            return inputs.by_level({name: derived.values(inputs.vocabularies[name].hashes)})
        case Cross(columns=[first, second]):
            return _looked_up(
                _crossed(inputs.hashes([first]), inputs.hashes([second])), derived.rates
            )
        case LevelScore():
            return _looked_up(_tokens(inputs, derived), derived.weights).sum(1)
        case TextLength(columns=[name]):
            return (inputs.text_length(name) + 1.0).log()
        case TextScore():
            return inputs.text_score(derived)
        case Formula():
            return _formula(inputs, derived)
    raise InputError(
        f"The feature {type(derived).__name__} of {quoted(derived.columns)} has no ONNX form. "
        "Tune a model without that column."
    )


def _formula(inputs: Inputs, formula: Formula) -> Tensor:
    columns = [*map(inputs.number, formula.columns)]

    def sized(position: int) -> Tensor:
        return columns[position] / float(formula.sizes[position])

    match formula.operation:
        case "value":
            results = sized(0)
        case "logarithm":
            results = (sized(0) + FLOOR).log()
        case "ratio":
            results = ((sized(0) + FLOOR) / (sized(1) + FLOOR)).log()
        case "product":
            results = sized(0) * sized(1)
        case "difference":
            results = columns[0] - columns[1]
    results = results.is_nan().where(results, results.clip(-LARGEST, LARGEST))
    if formula.within is None:
        return results
    medians = formula.medians.get(inputs.vocabularies[formula.within].hashes, np.nan)
    return results - inputs.by_level({formula.within: medians})


def _tokens(inputs: Inputs, score: LevelScore) -> Tensor:
    tokens, count = inputs.hashes(score.columns), len(score.columns)
    pairs = list(combinations(range(count), 2)) if score.crossed else []
    if pairs:
        tokens = inputs.graph.joined([tokens, _crossed(*map(tokens.columns, np.transpose(pairs)))])
    return _crossed(tokens, np.arange(count + len(pairs)))


def _crossed(first: Tensor, second: Tensor | np.ndarray) -> Tensor:
    # The multiplier is the same modulo 2³², and keeps the product within an int64.
    return (first * (int(MIX) - 2**32) + second).apply("BitwiseAnd", 2**32 - 1)


def _looked_up(hashes: Tensor, lookup: Lookup) -> Tensor:
    keys, values = lookup.arrays
    return hashes.mapped(keys.astype(np.int64), values, np.float32(0)).cast(DOUBLE)


def _arcsinh(values: Tensor) -> Tensor:
    """onnxruntime's own is only for float32. Near 0 the logarithm would lose digits."""
    size = abs(values)
    large = (size + (size * size + 1.0).apply("Sqrt")).log() * values.apply("Sign")
    return (size < 1e-5).where(values, large)
