"""Parameters and dependencies that several routes share."""

from typing import Annotated, Any

from fastapi import Body, Depends, Header

from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.store.errors import Conflict, NotFound
from rolltune.service.store.schema import JobState

IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        pattern=r"^[\x20-\x7e]+$",
        description="The same key and body again give the first answer, and create nothing.",
    ),
]
ZIP: dict[str, Any] = {"responses": {200: {"content": {"application/zip": {}}}}}


def example(summary: str, value: dict[str, Any]) -> Any:
    return Body(openapi_examples={"example": {"summary": summary, "value": value}})


def find_job(job_id: str, context: ServiceContext) -> Any:
    if (job := context.stores.jobs.summary(job_id)) is None:
        raise NotFound(f"There is no job with the id {job_id!r}.")
    return job


def require_success(job: Any) -> Any:
    if job.state != JobState.SUCCEEDED:
        cause = f" {job.error}" if job.error else ""
        raise Conflict(f"The job has no result: its state is {job.state}.{cause}")
    return job


def _submitted(job_id: str, context: Context) -> Any:
    return find_job(job_id, context)


def _succeeded(job_id: str, context: Context) -> Any:
    return require_success(find_job(job_id, context))


SubmittedJob = Annotated[Any, Depends(_submitted)]
SucceededJob = Annotated[Any, Depends(_succeeded)]
