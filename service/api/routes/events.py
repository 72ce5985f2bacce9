"""A job's server-sent events. They follow from its record, so any replica can resume them."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Depends, Header, HTTPException
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.routes.parameters import SubmittedJob
from rolltune.service.store.errors import StoreUnavailable
from rolltune.service.store.schema import UNFINISHED, JobState

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

# The ids of the first two events. A trial's is its serial above them, and the ending's comes last.
_QUEUED, _RUNNING = 1, 2
_AT_ONCE, _POLL_S = 200, 0.25
_LastId = Annotated[int, Header(alias="Last-Event-ID", ge=0, lt=2**31)]


def _resumed_after(job: SubmittedJob, context: Context, last_id: _LastId = 0) -> int:
    if job.state not in UNFINISHED and last_id >= _ending_id(job, context):
        # This is what stops a browser from connecting again and again.
        raise HTTPException(204)
    return last_id


@router.get(
    "/{job_id}/events",
    response_class=EventSourceResponse,
    responses={204: {"description": "Every event has been sent."}},
)
async def follow_job(
    job_id: str, after: Annotated[int, Depends(_resumed_after)], context: Context
) -> AsyncIterator[ServerSentEvent]:
    """A `state` event for each state, and a `trial` event for each trial. It ends with the job."""
    while not context.stopping.is_set():
        try:
            events, is_over = await run_in_threadpool(_events_after, after, job_id, context)
        except StoreUnavailable:
            events, is_over = [], False
        for event in events:
            yield event
            after = int(event.id or after)
        if is_over:
            return
        await anyio.sleep(0 if len(events) >= _AT_ONCE else _POLL_S)


def _events_after(
    after: int, job_id: str, context: ServiceContext
) -> tuple[list[ServerSentEvent], bool]:
    # The job is read before its trials, so that one seen to have ended has them all.
    if (job := context.stores.jobs.summary(job_id)) is None:
        return [], True
    events = [_state(_QUEUED, job, JobState.QUEUED)]
    trials: Any = []
    if job.started_at:
        events.append(_state(_RUNNING, job, JobState.RUNNING))
        trials = context.stores.jobs.trials_since(job_id, after - _RUNNING, _AT_ONCE)
    events += (
        ServerSentEvent(id=str(_RUNNING + t.serial), event="trial", raw_data=t.record)
        for t in trials
    )
    if is_over := job.state not in UNFINISHED and len(trials) < _AT_ONCE:
        events.append(_state(_ending_id(job, context), job, job.state, job.error))
    return [event for event in events if int(event.id or 0) > after], is_over


def _ending_id(job: Any, context: ServiceContext) -> int:
    return _RUNNING + context.stores.jobs.last_trial(job.id) + 1


def _state(event_id: int, job: Any, state: str, error: str | None = None) -> ServerSentEvent:
    data = {"id": job.id, "state": state, "trials_total": job.trials_total, "error": error}
    return ServerSentEvent(id=str(event_id), event="state", data=data)
