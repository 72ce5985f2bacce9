"""The requests' work that reads a table or a model. Each function runs in a fork."""

import io
import json
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from rolltune.roll.data.readers import read_table
from rolltune.roll.data.tables.table import Table
from rolltune.roll.drift.findings import Drift
from rolltune.roll.model import Model, reviews
from rolltune.roll.model.model_io import load_model, save_model
from rolltune.roll.model.predictions import write_predictions
from rolltune.roll.model.review import Asked
from rolltune.service.archives import zipped
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.stores import Stores
from rolltune.tuners.preparation.inspection import Inspection, inspect_table
from rolltune.tuners.report.drift_page import render_drift
from rolltune.tuners.results import Evaluation
from rolltune.tuners.spec import Reading, Spec
from rolltune.tuners.verdict.deployed import (
    EvaluationSpec,
    RecalibrationSpec,
    evaluate_model,
    recalibrate_model,
)

_ROWS_PREVIEWED, _REASONS_PREVIEWED, _COLUMNS_PREVIEWED = 10, 2, 300


class Predictions(BaseModel):
    """For each row in order, its score (higher means positive) and 1 or 0 by the threshold.

    `probabilities` and `reasons` are there if they were asked for. With `top`, the lists are of the
    highest rows, whose numbers from 1 are in `rows`.
    """

    method: str
    threshold: float
    scores: list[float]
    predictions: list[int]
    probabilities: list[float] | None = None
    reasons: list[list[str]] | None = None
    rows: list[int] | None = None
    warnings: list[str]


@dataclass(frozen=True)
class Preview:
    """A table's first `columns`, its `rows`, those `flagged`, and the `highest` ones' output."""

    columns: list[str]
    rows: int
    flagged: int
    highest: dict[str, list[Any]]
    warnings: list[str]


class MonitoringSpec(Reading):
    report: bool = False


class Monitoring(Drift):
    """What `rolltune monitor --json` prints, with the page's HTML as `report` on request."""

    report: str | None = None


def add_dataset(stores: Stores, staged: Path, name: str, owner: str | None) -> str:
    return stores.datasets.add(staged, name, owner)


def check_job(stores: Stores, spec: Spec) -> CheckedJob:
    return CheckedJob.of(stores.datasets.prepare(spec))


def inspect(stores: Stores, spec: Spec, most_columns: int) -> Inspection:
    """As `rolltune inspect`, which guesses the label if the spec's is empty."""
    table, test_table = stores.datasets.tables(spec)
    found = inspect_table(table, spec, test_table, guesses_label=not spec.label)
    return found.model_copy(update={"columns": found.columns[:most_columns]})


def predict(
    stores: Stores, folder: Path, rows: str | list[dict[str, Any]], reading: Reading, asked: Asked
) -> str:
    """Score `rows`, which are records or a data set's id, and return `Predictions` as JSON.

    Serialising many rows is slow, so it is done here and not in the API's process.
    """
    model = load_model(folder)
    if isinstance(rows, str):
        return _predictions(model, _table(stores, model, rows, reading), asked)
    return predict_records(model, rows, reading, asked)


def predict_records(
    model: Model, rows: list[dict[str, Any]], reading: Reading, asked: Asked
) -> str:
    with tempfile.TemporaryDirectory() as stage:
        (file := Path(stage, "rows.json")).write_text(json.dumps(rows))
        options = replace(reading.read_options, encoding=None)
        table = read_table(file, "rows", options, expected=model.columns)
    return _predictions(model, table, asked)


def _predictions(model: Model, table: Table, asked: Asked) -> str:
    warnings: list[str] = []
    (review,) = reviews(model, [table], asked, warnings)
    return Predictions(
        method=model.method,
        threshold=model.threshold,
        scores=review.scores.tolist(),
        predictions=review.flags.tolist(),
        probabilities=None if review.probabilities is None else review.probabilities.tolist(),
        reasons=review.reasons,
        rows=review.numbers.tolist() if asked.top else None,
        warnings=warnings,
    ).model_dump_json(exclude_none=True)


def preview(
    stores: Stores, folder: Path, dataset_id: str, reading: Reading, asked: Asked
) -> Preview:
    model, warnings = load_model(folder), list[str]()
    table = _table(stores, model, dataset_id, reading)
    (every,) = reviews(model, [table], Asked(), warnings)
    few = replace(asked, top=_ROWS_PREVIEWED, reasons=_REASONS_PREVIEWED)
    few = replace(few, keep=[name for name in few.keep if name not in few.columns])
    (highest,) = reviews(model, [table], few, [])
    output = {name: cells.tolist() for name, cells in highest.columns().items()}
    columns = table.columns[:_COLUMNS_PREVIEWED]
    return Preview(columns, len(table), int(every.flags.sum()), output, warnings)


def predictions_as_csv(
    stores: Stores, folder: Path, dataset_id: str, reading: Reading, asked: Asked
) -> bytes:
    model, out = load_model(folder), io.StringIO(newline="")
    write_predictions(model, [_table(stores, model, dataset_id, reading)], asked, out)
    return out.getvalue().encode()


def evaluate(stores: Stores, folder: Path, dataset_id: str, spec: EvaluationSpec) -> Evaluation:
    model = load_model(folder)
    return evaluate_model(model, _table(stores, model, dataset_id, spec), spec)


def monitor(stores: Stores, folder: Path, dataset_id: str, spec: MonitoringSpec) -> Monitoring:
    model = load_model(folder)
    drift = model.monitor(table := _table(stores, model, dataset_id, spec))
    return Monitoring(
        **dict(drift), report=render_drift(drift, table.name) if spec.report else None
    )


def recalibrate(stores: Stores, folder: Path, dataset_id: str, spec: RecalibrationSpec) -> bytes:
    """Set a model's threshold again on a data set, and return the new model's folder as a zip."""
    model = load_model(folder)
    model, warnings = recalibrate_model(model, _table(stores, model, dataset_id, spec), spec)
    with tempfile.TemporaryDirectory() as stage:
        save_model(model, Path(stage))
        if warnings:
            Path(stage, "warnings.txt").write_text("\n".join(warnings) + "\n", "utf-8")
        return zipped(Path(stage))


def export(_stores: Stores, folder: Path) -> bytes:
    with tempfile.TemporaryDirectory() as stage:
        return load_model(folder).export(Path(stage, "model.onnx")).read_bytes()


def _table(stores: Stores, model: Model, dataset_id: str, reading: Reading) -> Table:
    row = stores.datasets.require(dataset_id, "dataset")
    return stores.datasets.table(row, reading.read_options, model.columns)
