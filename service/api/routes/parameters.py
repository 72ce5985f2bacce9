"""Parameters and dependencies that several routes share."""

from typing import Annotated, Any

from fastapi import Body, Depends, Header

from rolltune.service.api.context import Context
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


def find_job(job_id: str, context: Context) -> Any:
    if (job := context.stores.jobs.summary(job_id)) is None:
        raise NotFound(f"There is no job with the id {job_id!r}.")
    return job


SubmittedJob = Annotated[Any, Depends(find_job)]


def require_success(job: SubmittedJob) -> Any:
    if job.state != JobState.SUCCEEDED:
        cause = f" {job.error}" if job.error else ""
        raise Conflict(f"The job has no result: its state is {job.state}.{cause}")
    return job


SucceededJob = Annotated[Any, Depends(require_success)]
