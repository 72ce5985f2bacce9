"""Scoring another file with a job's model: a summary, the scores as CSV, and its drift."""

from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from rolltune.roll.model.review import Asked
from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.pages.datasets import receive_upload
from rolltune.service.api.pages.forms import READING, Form
from rolltune.service.api.pages.jobs import render_job
from rolltune.service.api.pages.rendering import Report, render, see
from rolltune.service.api.routes.datasets import get_dataset
from rolltune.service.api.routes.jobs import stored_result
from rolltune.service.api.routes.models import AskedFields, model_folder
from rolltune.service.api.routes.parameters import SucceededJob
from rolltune.service.work import table_work
from rolltune.tuners.spec import Reading, Text

router = APIRouter(prefix="/jobs/{job_id}", include_in_schema=False)


class _Columns(AskedFields):
    keep: Text | None = None


_FIELDS = "method", *_Columns.model_fields, *READING


@router.post("/scores")
async def upload_to_score(
    job: SucceededJob, context: Context, request: Request, caller: Who
) -> Response:
    form, dataset_id = await receive_upload(request, context, caller)
    if dataset_id:
        # An encoding that had to be named for training cannot be detected now either.
        encoding = (await run_in_threadpool(stored_result, job.id, context)).spec.encoding
        query = {"dataset": dataset_id} | ({"encoding": encoding} if encoding else {})
        return see(f"/jobs/{job.id}/scores?{urlencode(query)}")
    return await run_in_threadpool(render_job, job, form, context, request)


@router.get("/scores")
async def scores_page(job: SucceededJob, context: Context, request: Request) -> Response:
    form, scored = Form.of(request.query_params), None
    dataset = await run_in_threadpool(get_dataset, form.get("dataset"), context)
    result = await run_in_threadpool(stored_result, job.id, context)
    form.suggest("method", result.best_method)
    with form.catching(_FIELDS):
        scored = await context.forks.call(table_work.preview, *await _asked(job, form, context))
    return render(
        request,
        "scores.html",
        form.status,
        job=job,
        dataset=dataset,
        names=scored.columns if scored else [],
        methods=list(result.methods),
        form=form,
        scored=scored,
        query=urlencode(form.filled(["dataset", *_FIELDS])),
    )


@router.get("/scores.csv")
async def download_scores(job: SucceededJob, context: Context, request: Request) -> Response:
    asked = await _asked(job, Form.of(request.query_params), context)
    content = await context.forks.call(table_work.predictions_as_csv, *asked)
    headers = {"Content-Disposition": 'attachment; filename="scores.csv"'}
    return Response(content, media_type="text/csv", headers=headers)


@router.get("/drift")
async def drift_page(job: SucceededJob, context: Context, request: Request) -> Response:
    folder, dataset_id, reading, _ = await _asked(job, Form.of(request.query_params), context)
    spec = table_work.MonitoringSpec(**dict(reading), report=True)
    found = await context.forks.call(table_work.monitor, folder, dataset_id, spec)
    report, query = Report.of(found.report or ""), urlencode(request.query_params)
    return render(request, "drift_page.html", job=job, report=report, query=query)


async def _asked(job: Any, form: Form, context: ServiceContext) -> tuple[Path, str, Reading, Asked]:
    """The model's folder, the data set's id, how to read that, and what to give for each row."""
    folder = await run_in_threadpool(model_folder, job.id, form.get("method") or None, context)
    wanted = _Columns.parse(form.filled(_Columns.model_fields))
    kept = [wanted.keep] if wanted.keep else []
    asked = Asked(wanted.probability, wanted.reasons, wanted.top, kept)
    return folder, form.get("dataset"), Reading.parse(form.filled(READING)), asked
