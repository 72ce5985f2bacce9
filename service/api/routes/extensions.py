"""Extending a finished job with more trials."""

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from rolltune.service.api.context import Context
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.routes.jobs import Job, get_job, stored_result
from rolltune.service.api.routes.parameters import IdempotencyKey, SucceededJob
from rolltune.service.queue.submission import submit_extension
from rolltune.tuners.preparation.extension_spec import extension_spec
from rolltune.tuners.space.strict_model import StrictModel
from rolltune.tuners.spec import ModelName, Resources, Text

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])


class Extension(StrictModel):
    """`trials` is each method's number in all, with the earlier ones.

    The other keys are the spec's. One that is left out keeps the earlier job's value, except for
    `register_as`. A `time_limit_s` counts afresh, and null lifts it.
    """

    trials: int = Field(ge=1, le=100_000, examples=[96])
    name: Text | None = None
    time_limit_s: float | None = Field(default=None, gt=0)
    resources: Resources = Resources()
    priority: int = Field(default=0, ge=-100, le=100)
    register_as: ModelName | None = None
    track_test: bool = False


@router.post("/{job_id}/extend", status_code=202)
async def extend_job(
    job: SucceededJob,
    extension: Extension,
    context: Context,
    response: Response,
    key: IdempotencyKey,
    caller: Who,
) -> Job:
    """Queue a new job that goes on from this one's trials, on the same rows, and return it.

    The answer is 409 unless the job has succeeded. The job itself is not changed.
    """
    earlier = await run_in_threadpool(stored_result, job.id, context)
    changes = extension.model_dump(exclude_unset=True)
    request = await run_in_threadpool(extension_spec, earlier, changes, job.id)
    job_id = await submit_extension(
        context.stores, context.forks, context.pools, job.id, request, key, caller
    )
    context.runner.wake()
    response.headers["Location"] = f"{router.prefix}/{job_id}"
    return await run_in_threadpool(get_job, job_id, context)
