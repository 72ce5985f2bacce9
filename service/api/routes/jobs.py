"""Submitting, following and ending jobs."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel

from rolltune.service.api.context import Context
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.routes.paging import Page, Paging
from rolltune.service.api.routes.parameters import (
    ZIP,
    IdempotencyKey,
    Owner,
    OwnJob,
    SubmittedJob,
    SucceededJob,
    example,
    find_job,
)
from rolltune.service.archives import zipped
from rolltune.service.queue.submission import submit
from rolltune.service.queue.waits import Waits
from rolltune.service.store.errors import NotFound
from rolltune.service.store.schema import JobState
from rolltune.service.tracking.links import mlflow_link
from rolltune.service.tracking.redaction import without_secrets
from rolltune.tuners.results import BestSoFar, Result, Trial
from rolltune.tuners.spec import Spec

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

_EXAMPLE = {"dataset": "DATASET", "label": "fraud", "objective": {"fpr": 0.05}, "trials": 6}


class Job(BaseModel):
    """A job's state and progress.

    `trials_done` counts those of the delivered models. The outer folds repeat them, mostly later.
    `waiting` says why the job is making no progress, if it is not. `warnings` are those known
    before training; the result has them all. `mlflow_error` says why MLflow is behind with the job,
    if logging to it has failed. That is tried again until it succeeds. `sweep` is the id of the
    sweep that the job belongs to, if any. `owner` is the name of the token that submitted it.
    """

    id: str
    name: str | None
    owner: str | None
    sweep: str | None
    state: JobState
    waiting: str | None
    priority: int
    trials_done: int
    trials_total: int
    outer_trials_done: int
    outer_trials_total: int
    best: BestSoFar | None
    error: str | None
    mlflow_error: str | None
    warnings: list[str]
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


def describe(job: Any, waits: Waits) -> Job:
    # Version 0.1.0 stored MLflow's errors with any password in them.
    mlflow_error = job.mirror_error and without_secrets(job.mirror_error)
    derived = {"waiting": waits.reason(job), "mlflow_error": mlflow_error, "sweep": job.sweep_id}
    return Job.model_validate(job._asdict() | derived)


def stored_result(job_id: str, context: Context) -> Result:
    if (job := context.stores.jobs.find(job_id)) is None or job.result is None:
        raise NotFound("The job has just been deleted.")
    return Result.model_validate(job.result)


@router.post("", status_code=202)
async def submit_job(
    spec: Annotated[Spec, example("A small job", _EXAMPLE)],
    context: Context,
    response: Response,
    key: IdempotencyKey,
    caller: Who,
) -> Job:
    """Queue a job. A spec that cannot run on its data set is refused at once, with 422."""
    job_id = await submit(context.stores, context.forks, context.pools, spec, key, caller)
    context.runner.wake()
    response.headers["Location"] = f"{router.prefix}/{job_id}"
    return await run_in_threadpool(get_job, job_id, context)


@router.get("")
def list_jobs(
    paging: Paging, context: Context, state: JobState | None = None, owner: Owner = None
) -> Page[Job]:
    """List the jobs, newest first, or only those with the given `state` and `owner`."""
    rows = context.stores.jobs.summaries(paging.rows_to_fetch, paging.cursor, state, owner)
    waits = context.waits()
    return paging.page(rows, lambda job: describe(job, waits), key=lambda job: job.serial)


@router.get("/{job_id}")
def get_job(job_id: str, context: Context) -> Job:
    """Return a job's state, its progress, and its best validation value so far."""
    return describe(find_job(job_id, context), context.waits())


@router.delete("/{job_id}", status_code=204)
def delete_job(job: OwnJob, context: Context) -> None:
    """Delete a job with its trials, models and MLflow runs. The answer is 409 until it ends."""
    context.stores.jobs.delete(job.id)


@router.post("/{job_id}/cancel")
def cancel_job(job: OwnJob, context: Context) -> Job:
    """Cancel a job, and return it. Finished trials are kept. An ended job is not changed."""
    context.stores.jobs.cancel(job.id)
    context.runner.wake()
    return get_job(job.id, context)


@router.get("/{job_id}/trials", response_model=Page[Trial])
def list_trials(job: SubmittedJob, paging: Paging, context: Context) -> Response:
    """List a job's finished trials, ordered by method and number."""
    rows = context.stores.jobs.trials(job.id, paging.rows_to_fetch, after=paging.cursor)
    return paging.page_of_records(rows, key=lambda row: row.position)


@router.get("/{job_id}/logs", response_class=PlainTextResponse)
def get_logs(job: SubmittedJob, context: Context) -> Response:
    """Return a job's own log, with its failed trials' nodes and tracebacks.

    Past 1 MiB, entries from the middle are left out.
    """
    headers = {"X-Content-Type-Options": "nosniff"}
    return PlainTextResponse(context.stores.logs.read(job), headers=headers)


@router.get("/{job_id}/result")
def get_result(job: SucceededJob, context: Context, request: Request) -> Result:
    """Return a job's result: each method's test figures, and the comparisons between methods.

    The answer is 409 unless the job has succeeded.
    """
    # Build the link afresh: since the job ended, MLflow may have caught up or changed its port.
    link = mlflow_link(job, context.mlflow_url_for(job, str(request.base_url)))
    return stored_result(job.id, context).model_copy(update={"mlflow": link})


@router.get("/{job_id}/output", response_class=Response, **ZIP)
def download_output(job: SucceededJob, context: Context) -> Response:
    """Download a job's output folder as a zip, with the files that `rolltune tune` writes.

    The answer is 409 unless the job has succeeded.
    """
    return attachment(zipped(context.stores.jobs.folder(job.id)), job.id)


def attachment(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return Response(content, media_type="application/zip", headers=headers)
