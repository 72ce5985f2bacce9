"""What drives a job's models: the columns that matter most, and a linear model's weights."""

from collections.abc import Iterator, Mapping

import numpy as np

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.encoding.encodings import CategoricalEncoding, NumericEncoding
from rolltune.roll.data.encoding.preprocessing import Encoding
from rolltune.roll.model import Model
from rolltune.roll.model.average_row import encoded_average
from rolltune.roll.model.contributions import Explainer
from rolltune.roll.model.predictor import EncodedPredictor
from rolltune.roll.model.valued import unvalued
from rolltune.tuners.results import Explanation, LinearWeight, ReliabilityBin

_SAMPLED_OF_A_CLASS, _MOST_COLUMNS, _MOST_WEIGHTS = 100, 15, 15

# A feature's column, its meaning, and how many of the user's units make one of its own.
_Term = tuple[str, str, float]


def explanation(
    ranked: Mapping[str, Model], best: str, test: Rows, reliability: list[ReliabilityBin]
) -> Explanation:
    """`ranked` has the best model on validation first."""
    linear = next((name for name, model in ranked.items() if _linear_part(model)), None)
    return Explanation(
        reliability=reliability,
        columns=column_shares(ranked[best], test),
        linear_method=linear,
        weights=linear_weights(ranked[linear]) if linear else [],
    )


def column_shares(model: Model, rows: Rows) -> dict[str, float]:
    """The largest shares of the absolute contributions, on a sample with both classes alike."""
    explainer = Explainer(model.predictor, model.inputs, model.level_shares)
    classes = [np.flatnonzero(members) for members in (rows.positive, ~rows.positive)]
    samples = [np.random.default_rng(0).permutation(c)[:_SAMPLED_OF_A_CLASS] for c in classes]
    weights = np.concatenate([np.full(len(sample), 1 / len(sample)) for sample in samples])
    values = explainer.contributions(rows.features.take(np.concatenate(samples))).values
    sizes = np.nan_to_num(weights @ abs(values), posinf=0)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_COLUMNS]
    return {explainer.names[c]: float(sizes[c] / sizes.sum()) for c in largest if sizes[c]}


def linear_weights(model: Model) -> list[LinearWeight]:
    """The weights that move the score most over the training rows, in the user's units."""
    predictor = _linear_part(model)
    assert predictor is not None
    encoding, weights = predictor.preprocessor, predictor.scorer.weights["linear"][0]
    terms = [term for column in encoding.columns for term in _terms(column)]
    terms += [(", ".join(d.columns), f"each 1 of the {d.kind}", d.scale) for d in encoding.derived]
    scales = zip(model.inputs.sparse, encoding.sparse_scales, strict=True)
    terms += [(name, "each 1 more", scale) for name, scale in scales]
    # Only an indicator has a mean other than 0. The other features have a spread of about 1.
    means = encoded_average(encoding, model.level_shares or {})
    effects = np.abs(weights) * np.where(means > 0, np.sqrt(means * (1 - means)), 1)
    with np.errstate(over="ignore"):
        in_units = np.nan_to_num(weights / np.array([scale for _, _, scale in terms]))
    return [
        LinearWeight(column=terms[n][0], term=terms[n][1], weight=in_units[n])
        for n in np.argsort(-effects, kind="stable")[:_MOST_WEIGHTS]
        if effects[n]
    ]


def _linear_part(model: Model) -> EncodedPredictor | None:
    predictor = unvalued(model.predictor)
    is_linear = isinstance(predictor, EncodedPredictor) and predictor.scorer.kind == "linear"
    return predictor if is_linear else None  # type: ignore[return-value]


def _terms(column: Encoding) -> Iterator[_Term]:
    if isinstance(column, CategoricalEncoding):
        yield from ((column.name, f"is {level or 'empty'}", 1) for level in column.levels)
        if column.leanings is not None:
            yield column.name, "each 1 of the target encoding", 1
        return
    for part in [column] if isinstance(column, NumericEncoding) else column.parts:
        of_date = {"trend": "each day later", "week end": "is at a weekend"}
        step = of_date.get(part.name, f"each 1 of the {part.name}")
        yield column.name, "each 1 more" if part is column else step, part.scale
        if part.flags_missing:
            yield column.name, "is empty", 1
