"""A job's models: downloading, exporting, predicting, evaluating, monitoring and recalibrating."""

from pathlib import Path
from typing import Annotated, Any, Self

from fastapi import APIRouter, Depends, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, model_validator

from rolltune.roll.errors import suggest
from rolltune.roll.model.review import MOST_REASONS, Asked
from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.routes.jobs import attachment, stored_result
from rolltune.service.api.routes.parameters import ZIP, SucceededJob, example
from rolltune.service.archives import zipped
from rolltune.service.store.errors import NotFound
from rolltune.service.work import table_work, warm_models
from rolltune.tuners.results import Evaluation
from rolltune.tuners.results.output_folder import MODELS
from rolltune.tuners.space.strict_model import StrictModel
from rolltune.tuners.spec import Reading, Text
from rolltune.tuners.verdict.deployed import EvaluationSpec, RecalibrationSpec

router = APIRouter(prefix="/v1/jobs/{job_id}", tags=["models"])

_ONNX = "application/octet-stream"


class AskedFields(StrictModel):
    probability: bool = False
    reasons: int = Field(default=0, ge=0, le=MOST_REASONS)
    top: int | None = Field(default=None, ge=1)


class PredictionRequest(AskedFields, Reading):
    """The rows to score: either `rows`, as objects keyed by column name, or a `dataset` id.

    `method` chooses the model, and defaults to the job's best method. `probability` adds each
    row's probability, `reasons` up to so many for each flagged row, and `top` keeps only so many of
    the highest rows.
    """

    rows: list[dict[str, Any]] | None = Field(default=None, min_length=1)
    dataset: Text | None = None
    method: Text | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.rows is None) == (self.dataset is None):
            raise ValueError("rows: Give either these or a dataset.")
        return self


class EvaluationRequest(EvaluationSpec):
    dataset: Text


class MonitoringRequest(table_work.MonitoringSpec):
    """With `report`, the answer also holds a page with plots."""

    dataset: Text


class RecalibrationRequest(RecalibrationSpec):
    dataset: Text


def model_folder(job_id: str, method: str | None, context: ServiceContext) -> Path:
    result = stored_result(job_id, context)
    if method is not None and method not in result.methods:
        raise NotFound(f"The job has no model {method!r}. {suggest(method, result.methods)}")
    return context.stores.jobs.folder(job_id) / MODELS / (method or result.best_method)


def _named_folder(job: SucceededJob, method: str, context: Context) -> Path:
    return model_folder(job.id, method, context)


ModelFolder = Annotated[Path, Depends(_named_folder)]


@router.post("/predict", response_model=table_work.Predictions)
async def predict(
    request: Annotated[PredictionRequest, example("An uploaded table", {"dataset": "DATASET"})],
    job: SucceededJob,
    context: Context,
) -> Response:
    """Score rows with one of a job's models, as `rolltune predict` does."""
    folder = await run_in_threadpool(model_folder, job.id, request.method, context)
    rows, reading = request.rows or request.dataset, _as_base(Reading, request)
    asked = Asked(request.probability, request.reasons, request.top)
    if request.rows and len(request.rows) <= warm_models.MOST_ROWS:
        content = await context.models.call(
            table_work.predict_records, folder, rows, reading, asked
        )
    else:
        content = await context.forks.call(table_work.predict, folder, rows, reading, asked)
    return Response(content, media_type="application/json")


@router.get("/models/{method}", response_class=Response, **ZIP)
def download_model(folder: ModelFolder) -> Response:
    """Download a model's folder as a zip. Unpack it to use it with `rolltune predict`."""
    return attachment(zipped(folder), folder.name)


@router.get(
    "/models/{method}/export", response_class=Response, responses={200: {"content": {_ONNX: {}}}}
)
async def export_model(folder: ModelFolder, context: Context) -> Response:
    """Download a model as one ONNX file, as `rolltune export` writes it."""
    content = await context.forks.call(table_work.export, folder)
    headers = {"Content-Disposition": f'attachment; filename="{folder.name}.onnx"'}
    return Response(content, media_type=_ONNX, headers=headers)


@router.post("/models/{method}/evaluate")
async def evaluate(
    request: Annotated[EvaluationRequest, example("New rows", {"dataset": "DATASET"})],
    folder: ModelFolder,
    context: Context,
) -> Evaluation:
    """Evaluate a model on an uploaded data set of new labelled rows."""
    spec = _as_base(EvaluationSpec, request)
    return await context.forks.call(table_work.evaluate, folder, request.dataset, spec)


@router.post("/models/{method}/monitor")
async def monitor(
    request: Annotated[MonitoringRequest, example("New rows", {"dataset": "DATASET"})],
    folder: ModelFolder,
    context: Context,
) -> table_work.Monitoring:
    """Compare an uploaded data set with the model's training rows. It needs no labels."""
    spec = _as_base(table_work.MonitoringSpec, request)
    return await context.forks.call(table_work.monitor, folder, request.dataset, spec)


@router.post("/models/{method}/recalibrate", response_class=Response, **ZIP)
async def recalibrate(
    request: Annotated[
        RecalibrationRequest, example("A looser budget", {"dataset": "DATASET", "fpr": 0.1})
    ],
    folder: ModelFolder,
    context: Context,
) -> Response:
    """Download a zip of the model with a new threshold, set on an uploaded data set.

    The job's own model is not changed. Any warnings are in the zip's `warnings.txt`.
    """
    spec = _as_base(RecalibrationSpec, request)
    content = await context.forks.call(table_work.recalibrate, folder, request.dataset, spec)
    return attachment(content, folder.name)


def _as_base(base: type[StrictModel], request: StrictModel) -> StrictModel:
    """Convert a request to its base class, which a fork can unpickle without importing FastAPI."""
    return base.model_validate(request.model_dump(include=set(base.model_fields)))
