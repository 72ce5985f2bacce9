"""A job's server-sent events. They are derived from the database, so any replica can resume."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Depends, Header, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import identify
from rolltune.service.api.routes.parameters import SubmittedJob
from rolltune.service.store.errors import StoreUnavailable
from rolltune.service.store.schema import UNFINISHED, JobState

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

# Event ids: these two, then _RUNNING + each trial's serial, then one more for the final state.
_QUEUED, _RUNNING = 1, 2
_TRIALS_AT_ONCE, _POLL_S = 200, 0.25
_LastId = Annotated[int, Header(alias="Last-Event-ID", ge=0, lt=2**31)]


def _resumed_after(job: SubmittedJob, context: Context, last_id: _LastId = 0) -> int:
    if job.state not in UNFINISHED and last_id >= _ending_id(job, context):
        # A 204 stops a browser's EventSource from reconnecting.
        raise HTTPException(204)
    return last_id


@router.get(
    "/{job_id}/events",
    response_class=EventSourceResponse,
    responses={204: {"description": "Every event has been sent."}},
)
async def follow_job(
    job_id: str, after: Annotated[int, Depends(_resumed_after)], context: Context, request: Request
) -> AsyncIterator[ServerSentEvent]:
    """Stream a job's server-sent events until the job ends.

    There is a `state` event for each change of state, and a `trial` event for each finished trial.
    Send `Last-Event-ID` to resume after that event.
    """
    while not context.stopping.is_set():
        try:
            # A stream can outlast its token.
            if await run_in_threadpool(identify, request, context.stores) is None:
                return
            events, is_over = await run_in_threadpool(_events_after, after, job_id, context)
        except StoreUnavailable:
            events, is_over = [], False
        for event in events:
            yield event
            after = int(event.id or after)
        if is_over:
            return
        await anyio.sleep(0 if len(events) >= _TRIALS_AT_ONCE else _POLL_S)


def _events_after(
    after: int, job_id: str, context: ServiceContext
) -> tuple[list[ServerSentEvent], bool]:
    # Read the job before its trials: if it had ended by then, no trial can be missed.
    if (job := context.stores.jobs.summary(job_id)) is None:
        return [], True
    events = [_state(_QUEUED, job, JobState.QUEUED)]
    trials: Any = []
    if job.started_at:
        events.append(_state(_RUNNING, job, JobState.RUNNING))
        trials = context.stores.jobs.trials_since(job_id, after - _RUNNING, _TRIALS_AT_ONCE)
    events += (
        ServerSentEvent(id=str(_RUNNING + t.serial), event="trial", raw_data=t.record)
        for t in trials
    )
    if is_over := job.state not in UNFINISHED and len(trials) < _TRIALS_AT_ONCE:
        events.append(_state(_ending_id(job, context), job, job.state, job.error))
    return [event for event in events if int(event.id or 0) > after], is_over


def _ending_id(job: Any, context: ServiceContext) -> int:
    return _RUNNING + context.stores.jobs.last_trial(job.id) + 1


def _state(event_id: int, job: Any, state: str, error: str | None = None) -> ServerSentEvent:
    data = {"id": job.id, "state": state, "trials_total": job.trials_total, "error": error}
    return ServerSentEvent(id=str(event_id), event="state", data=data)
