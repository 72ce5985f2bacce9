"""Submitting and following jobs, and fetching what they made."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response
from pydantic import BaseModel

from rolltune.roll.errors import InputError
from rolltune.service.context import Context
from rolltune.service.routes.paging import Page, Paging
from rolltune.service.store.jobs import new_job_id
from rolltune.service.store.schema import JobRow, JobState, Origin
from rolltune.service.tracking.links import mlflow_link
from rolltune.tuners.earlier_job import starting_from
from rolltune.tuners.results import Result, Trial
from rolltune.tuners.spec import Spec

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])


class Job(BaseModel):
    """`warnings` are those known before training; the result has them all."""

    id: str
    name: str | None
    state: JobState
    trials_done: int
    trials_total: int
    error: str | None
    warnings: list[str]
    created_at: datetime
    finished_at: datetime | None


def _describe(row: JobRow) -> Job:
    stored = {field: getattr(row, field) for field in Job.model_fields if field != "name"}
    return Job(name=row.spec["name"], **stored)


def _submitted_job(job_id: str, context: Context) -> JobRow:
    job = context.jobs.find(job_id)
    if job is None or job.origin != Origin.SERVER:
        raise HTTPException(404, f"There is no job with the id {job_id!r}.")
    return job


SubmittedJob = Annotated[JobRow, Depends(_submitted_job)]


def stored_result(job: JobRow) -> Result:
    if job.result is None:
        cause = f" {job.error}" if job.error else ""
        raise HTTPException(409, f"The job has no result: its state is {job.state}.{cause}")
    return Result.model_validate(job.result)


@router.post("", status_code=202)
def submit_job(spec: Spec, context: Context, response: Response) -> Job:
    """Queue a job. A spec that cannot run on its data set is refused at once."""
    if spec.start_from is not None:
        earlier = context.jobs.find(spec.start_from)
        if earlier is None or earlier.origin != Origin.SERVER or earlier.result is None:
            raise InputError(f"start_from: No job with the id {spec.start_from!r} has succeeded.")
        spec = starting_from(spec, stored_result(earlier))
    job_id = new_job_id()
    context.jobs.add(
        job_id,
        context.datasets.prepare(spec),
        origin=Origin.SERVER,
        dataset_name=context.datasets.require(spec.dataset, "dataset").name,
        mlflow_destination=context.settings.mlflow_destination,
    )
    response.headers["Location"] = f"{router.prefix}/{job_id}"
    return _describe(context.jobs.get(job_id))


@router.get("")
def list_jobs(paging: Paging, context: Context) -> Page[Job]:
    """Newest first."""
    rows = context.jobs.newest_submitted(paging.rows_to_fetch, before=paging.cursor)
    return paging.page(rows, _describe, key=lambda row: row.serial)


@router.get("/{job_id}")
def get_job(job: SubmittedJob) -> Job:
    return _describe(job)


@router.post("/{job_id}/cancel")
def cancel_job(job: SubmittedJob, context: Context) -> Job:
    """Stop the job. Its finished trials stay, and a job that has ended stays as it is."""
    context.jobs.cancel(job.id)
    return _describe(context.jobs.get(job.id))


@router.get("/{job_id}/trials")
def list_trials(job: SubmittedJob, paging: Paging, context: Context) -> Page[Trial]:
    """The finished trials, by method and number."""
    rows = context.jobs.trials(job.id, paging.rows_to_fetch, after=paging.cursor)
    return paging.page(rows, lambda row: Trial(**row.record), key=lambda row: row.position)


@router.get("/{job_id}/result")
def get_result(job: SubmittedJob, context: Context) -> Result:
    # The link is made now: MLflow may have caught up since, or moved to another port.
    shown_here = job.mlflow_destination == context.settings.mlflow_destination
    link = mlflow_link(job, context.mlflow_ui if shown_here else None)
    return stored_result(job).model_copy(update={"mlflow": link})
