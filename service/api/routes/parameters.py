"""Parameters and dependencies that several routes share."""

from typing import Annotated, Any

from fastapi import Body, Depends, Header, Query

from rolltune.service.api.context import Context
from rolltune.service.api.guards.identity import Who
from rolltune.service.store.errors import Conflict, NotFound
from rolltune.service.store.schema import JobState

_GivenKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        pattern=r"^[\x20-\x7e]+$",
        description="The same key and body again give the first answer, and create nothing.",
    ),
]
# The databases cannot compare a NUL.
_STORABLE: dict[str, Any] = {"max_length": 200, "pattern": r"^[^\x00]*$"}
QueryText = Annotated[str | None, Query(**_STORABLE)]
Owner = Annotated[str | None, Query(description="Only this person's.", **_STORABLE)]
ZIP: dict[str, Any] = {"responses": {200: {"content": {"application/zip": {}}}}}


def example(summary: str, value: dict[str, Any]) -> Any:
    return Body(openapi_examples={"example": {"summary": summary, "value": value}})


async def own_key(caller: Who, key: _GivenKey = None) -> str | None:
    """Two people may choose the same key, so each one's keys are stored under their name."""
    return key if key is None or caller.name is None else f"{caller.name}\n{key}"


IdempotencyKey = Annotated[str | None, Depends(own_key)]


def find_job(job_id: str, context: Context) -> Any:
    if (job := context.stores.jobs.summary(job_id)) is None:
        raise NotFound(f"There is no job with the id {job_id!r}. It may have been deleted.")
    return job


SubmittedJob = Annotated[Any, Depends(find_job)]


def _require_own(job: SubmittedJob, caller: Who) -> Any:
    caller.require_own("job", job.owner)
    return job


OwnJob = Annotated[Any, Depends(_require_own)]


def require_success(job: SubmittedJob) -> Any:
    if job.state != JobState.SUCCEEDED:
        cause = f" {job.error}" if job.error else ""
        raise Conflict(f"The job has no result: its state is {job.state}.{cause}")
    return job


SucceededJob = Annotated[Any, Depends(require_success)]
