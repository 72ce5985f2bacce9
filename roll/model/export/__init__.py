"""A model as one ONNX file, from raw columns to score and decision.

The graph computes in float64 and rounds to float32 wherever the model does, so that the two nearly
always agree in every bit.
"""

from collections.abc import Mapping

from google.protobuf.message import EncodeError  # type: ignore[import-untyped]
from onnx import helper

from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.errors import InputError
from rolltune.roll.model.export.check import check
from rolltune.roll.model.export.graph import DOUBLE, INT64, Graph
from rolltune.roll.model.export.inputs import Inputs
from rolltune.roll.model.export.predictors import predictor_scores
from rolltune.roll.model.predictor import Predictor

FORMAT_VERSION = 1

_SCORE, _PREDICTION = _OUTPUTS = "score", "prediction"
_MOST_INPUTS = 10_000


def exported(
    schema: Schema, predictor: Predictor, threshold: float, about: Mapping[str, str]
) -> bytes:
    """The file, once it has been checked against the predictor. `about` goes in its metadata."""
    _check_names(schema.names)
    graph, parts = Graph({*schema.names, *_OUTPUTS}), predictor.parts()
    inputs = Inputs(graph, schema, [parts.preprocessor, *parts.member_preprocessors.values()])
    try:
        scores = predictor_scores(inputs, predictor).reshaped(-1)
        flags = (scores > float(threshold)).cast(INT64)
        model = graph.finished("rolltune", {_SCORE: (scores, DOUBLE), _PREDICTION: (flags, INT64)})
        own = {"format_version": str(FORMAT_VERSION), "threshold": repr(float(threshold))}
        helper.set_model_props(model, own | dict(about))
        content = model.SerializeToString()
    except InputError as error:
        raise InputError(f"The model cannot be exported. {error}") from error
    except EncodeError as error:
        raise InputError(
            "The model cannot be exported. It is past the 2 GB that one ONNX file holds. Export "
            "a smaller one of the job's models."
        ) from error
    check(content, schema, predictor, threshold)
    return content


def _check_names(names: list[str]) -> None:
    if clashes := [name for name in names if name in _OUTPUTS]:
        raise InputError(
            f"The model cannot be exported. Its column {clashes[0]!r} has the name of one of "
            "the file's outputs, which ONNX does not allow. Rename the column, and tune again."
        )
    if len(names) > _MOST_INPUTS:
        raise InputError(
            f"The model cannot be exported. It has {len(names):,} columns, and a file takes at "
            f"most {_MOST_INPUTS:,}, since each is an input. Serve it from Python or by the route."
        )
