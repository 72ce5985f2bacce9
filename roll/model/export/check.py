"""Comparing an ONNX file with its model, on rows that are made up from the model itself."""

import os
import string
from typing import Any

import numpy as np
import pyarrow as pa

from rolltune.roll.data.columns.feature_reader import FeatureReader
from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.encoding.encodings import CategoricalEncoding, DateEncoding, NumericEncoding
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.data.tables.records import cells_of
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import RolltuneError
from rolltune.roll.model.predictor import Predictor

TOLERANCE = 1e-4

_ROWS, _ODD_SHARE, _DAY = 512, 0.12, 86_400
_ODD_NUMBERS = [np.nan, np.nan, np.inf, 0, -1, 1e-30, 1e30, -1e30]
# The years 1906 and 2223.
_ODD_SECONDS = [np.nan, np.nan, 0, -2e9, 8e9]
_ODD_CELLS = ["", " ", "N/A", "null", "NA", "None", "Nan", "TRUE", "1.0", "0", "never seen"]
_PIECES = [*string.ascii_letters, *string.digits, *" " * 16, *".,!-'_\t\u2019\u00a0"]
_PIECES += ["the", "ing", "é", "e\u0301", "ß", "Ж", "ﬁ", "中", "🙂"]


def check(content: bytes, schema: Schema, predictor: Predictor, threshold: float) -> None:
    """Raise an error unless the file gives the predictor's scores and decisions."""
    rows = _probe_rows(schema, predictor.preprocessor)
    expected = predictor.scores(_reader(schema, predictor).read(_as_table(schema, rows)))
    scores, flags = session_of(content).run(None, {name: v[:, None] for name, v in rows.items()})
    # A float32's last bit is more than the tolerance once a score is in the thousands.
    is_close = np.isclose(scores, expected, rtol=2**-22, atol=TOLERANCE)
    if len(wrong := np.flatnonzero(~is_close | (flags != (expected > threshold)))):
        raise RolltuneError(
            f"The ONNX file is not written, since it differs from the model on {len(wrong)} of "
            f"{_ROWS} probe rows, such as by a score of {scores[wrong[0]]} for "
            f"{expected[wrong[0]]}. That is a fault of rolltune's. Serve the model from Python."
        )


def session_of(content: bytes) -> Any:
    # onnxruntime reports its use to Microsoft, unless this is set when it starts.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])


def _probe_rows(schema: Schema, preprocessor: Preprocessor) -> dict[str, np.ndarray]:
    """The file's inputs. Most cells are like training's, and a few are gaps, new or extreme."""
    rng, rows = np.random.default_rng(0), {}
    encodings = {column.name: column for column in preprocessor.columns}

    def drawn(choices: list[Any]) -> np.ndarray:
        return np.array([choices[n] for n in rng.integers(len(choices), size=_ROWS)], object)

    def mixed(usual: np.ndarray, odd: np.ndarray) -> np.ndarray:
        # In the first half of the rows, no extreme cell hides what the others do.
        is_odd = rng.random(_ROWS) < np.where(np.arange(_ROWS) < _ROWS // 2, 0, _ODD_SHARE)
        return np.where(is_odd, odd, usual).astype(usual.dtype)

    for column in schema.columns:
        match encodings.get(column.name):
            case NumericEncoding(fill=median, scale=spread):
                values = median + spread * rng.normal(size=_ROWS) * rng.choice([0, 0.1, 1], _ROWS)
                values = np.where(rng.random(_ROWS) < 0.3, values.round(), values)
                rows[column.name] = mixed(values, drawn(_ODD_NUMBERS))
            case DateEncoding(first_day=first, last_day=last):
                days = rng.uniform(first - 9, last + 9, _ROWS)
                seconds = (np.where(rng.random(_ROWS) < 0.5, days.round(), days) * _DAY).round()
                rows[column.name] = mixed(seconds, drawn(_ODD_SECONDS))
            case CategoricalEncoding() as encoding:
                # The commonest come first, and their crosses are the likeliest to be known.
                levels = list(encoding.leanings or encoding.levels) or [""]
                usual = np.where(rng.random(_ROWS) < 0.5, drawn(levels[:5]), drawn(levels))
                respelt = [form for v in levels[:3] for form in (v.upper(), f" {v}\u00a0")]
                rows[column.name] = mixed(usual, drawn(_ODD_CELLS + respelt))
            case None if column.kind == "numeric":
                # The column of values, where it is not a feature.
                values = (column.typical or 1) * rng.lognormal(size=_ROWS)
                rows[column.name] = mixed(values, drawn(_ODD_NUMBERS))
            case _:
                texts = ["".join(drawn(_PIECES)[:length]) for length in rng.integers(99, size=64)]
                rows[column.name] = mixed(drawn(texts), drawn(_ODD_CELLS))
    for name, scale in zip(schema.sparse, preprocessor.sparse_scales, strict=True):
        rows[name] = scale * rng.choice([0, 1, 2.5, np.nan], _ROWS, p=[0.9, 0.07, 0.02, 0.01])
    return rows


def _reader(schema: Schema, predictor: Predictor) -> FeatureReader:
    """The file's numbers are in the model's own units, so the reader has no unit to guess."""
    plain = [c.model_copy(update={"percent": False, "measure": "number"}) for c in schema.columns]
    return FeatureReader(
        Schema(columns=plain, sparse=schema.sparse), predictor.preprocessor.known_levels
    )


def _as_table(schema: Schema, rows: dict[str, np.ndarray]) -> Table:
    dates = {column.name for column in schema.columns if column.kind == "datetime"}

    def cells(name: str, values: np.ndarray) -> pa.ChunkedArray:
        if name in dates:
            return cells_of(np.datetime_as_string(values.astype("datetime64[s]")).tolist())
        if values.dtype == object:
            return cells_of(values.tolist())
        return pa.chunked_array([pa.array(values, from_pandas=True)])

    return Table("The probe", list(rows), {name: cells(name, v) for name, v in rows.items()})
