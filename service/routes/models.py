"""A job's models: fetching one, checking it on new rows, and giving it a new threshold."""

import io
import tempfile
import zipfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response

from rolltune.roll.errors import suggest
from rolltune.roll.model_io import load_model, save_model
from rolltune.service.context import Context
from rolltune.service.routes.jobs import SubmittedJob, stored_result
from rolltune.tuners.deployed import (
    EvaluationSpec,
    RecalibrationSpec,
    evaluate_model,
    recalibrate_model,
)
from rolltune.tuners.output_folder import MODELS
from rolltune.tuners.results import Evaluation
from rolltune.tuners.spec import Text

router = APIRouter(prefix="/v1/jobs/{job_id}/models/{method}", tags=["models"])

_ZIP: dict = {"response_class": Response, "responses": {200: {"content": {"application/zip": {}}}}}


class EvaluationRequest(EvaluationSpec):
    dataset: Text


class RecalibrationRequest(RecalibrationSpec):
    dataset: Text


def _model_folder(job: SubmittedJob, method: str, context: Context) -> Path:
    methods = stored_result(job).methods
    if method not in methods:
        raise HTTPException(404, f"The job has no model {method!r}. {suggest(method, methods)}")
    return context.settings.job_folder(job.id) / MODELS / method


ModelFolder = Annotated[Path, Depends(_model_folder)]


@router.get("", **_ZIP)
def download_model(folder: ModelFolder) -> Response:
    """The model's folder as a zip. Unpacked, it is what `rolltune predict` takes."""
    return _zipped(folder, folder.name)


@router.post("/evaluate")
def evaluate(request: EvaluationRequest, folder: ModelFolder, context: Context) -> Evaluation:
    """What the model does on an uploaded table of new labelled rows."""
    model = load_model(folder)
    table = context.datasets.table(request.dataset, "dataset", request.read_options, model.columns)
    return evaluate_model(model, table, request)


@router.post("/recalibrate", **_ZIP)
def recalibrate(request: RecalibrationRequest, folder: ModelFolder, context: Context) -> Response:
    """A copy of the model with a threshold from new rows, as a zip. The job keeps its own."""
    model = load_model(folder)
    table = context.datasets.table(request.dataset, "dataset", request.read_options, model.columns)
    model, warnings = recalibrate_model(model, table, request)
    with tempfile.TemporaryDirectory() as stage:
        save_model(model, Path(stage))
        if warnings:
            Path(stage, "warnings.txt").write_text("\n".join(warnings) + "\n", "utf-8")
        return _zipped(Path(stage), folder.name)


def _zipped(folder: Path, name: str) -> Response:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.iterdir()):
            archive.write(path, path.name)
    attachment = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return Response(content.getvalue(), media_type="application/zip", headers=attachment)
