"""Submitting, following and ending sweeps."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.routes.jobs import attachment
from rolltune.service.api.routes.paging import Page, Paging
from rolltune.service.api.routes.parameters import ZIP, IdempotencyKey, Owner, example
from rolltune.service.archives import zipped
from rolltune.service.queue import sweep_submission
from rolltune.service.queue.waits import Waits
from rolltune.service.store.errors import Conflict, NotFound
from rolltune.service.store.schema import UNFINISHED, JobState, SweepRow
from rolltune.service.tracking.links import mlflow_link
from rolltune.tuners.sweeps.folder import SWEEP, with_link
from rolltune.tuners.sweeps.grid import SweepSpec
from rolltune.tuners.sweeps.result import SweepResult

router = APIRouter(prefix="/v1/sweeps", tags=["sweeps"])

_EXAMPLE = {
    "name": "ROLL against CSLR",
    "base": {"label": "fraud", "trials": 3, "split": {"outer_folds": 1}},
    "grid": {"dataset": ["DATASET"], "objective.fpr": [0.01, 0.05]},
}


class SweepState(BaseModel):
    """A sweep's state and progress.

    It has `succeeded` once its jobs have all ended, if any of them succeeded: see `counts`, by
    state. `share_done` and `seconds_left` are estimates. `headline` is the verdict, which is there
    when the result is.
    """

    id: str
    name: str | None
    owner: str | None
    state: JobState
    waiting: str | None
    counts: dict[JobState, int]
    share_done: float
    seconds_left: float | None
    headline: str | None
    error: str | None
    mlflow_error: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class Sweep(SweepState):
    """A sweep's state and progress, and the ids of its `jobs`, in the grid's order."""

    jobs: list[str]


def describe_sweep(sweep: SweepRow, context: ServiceContext, waits: Waits) -> SweepState:
    sweeps, waiting = context.stores.sweeps, None
    if sweep.state in UNFINISHED and (first := sweeps.job_ids(sweep.id, *UNFINISHED, limit=1)):
        waiting = (job := context.stores.jobs.summary(first[0])) and waits.reason(job)
    derived = vars(sweeps.progress(sweep.id)) | {"mlflow_error": sweep.mirror_error}
    return SweepState.model_validate(vars(sweep) | derived | {"waiting": waiting})


def _find_sweep(sweep_id: str, context: Context) -> SweepRow:
    if (sweep := context.stores.sweeps.submitted(sweep_id)) is None:
        raise NotFound(f"There is no sweep with the id {sweep_id!r}. It may have been deleted.")
    return sweep


SubmittedSweep = Annotated[SweepRow, Depends(_find_sweep)]


def _require_own(sweep: SubmittedSweep, caller: Who) -> SweepRow:
    caller.require_own("sweep", sweep.owner)
    return sweep


OwnSweep = Annotated[SweepRow, Depends(_require_own)]


def require_answer(sweep: SubmittedSweep) -> SweepRow:
    if not sweep.has_answer:
        cause = sweep.error or f"Its state is {sweep.state}, and it has no result yet."
        raise Conflict(cause)
    return sweep


_AnsweredSweep = Annotated[SweepRow, Depends(require_answer)]


@router.post("", status_code=202)
async def submit_sweep(
    spec: Annotated[SweepSpec, example("One table at two budgets", _EXAMPLE)],
    context: Context,
    response: Response,
    key: IdempotencyKey,
    caller: Who,
) -> Sweep:
    """Queue a job for each point of a grid. If any cannot run, 422 names it and none is stored."""
    stores, forks, pools = context.stores, context.forks, context.pools
    sweep_id = await sweep_submission.submit_sweep(stores, forks, pools, spec, key, caller)
    context.runner.wake()
    response.headers["Location"] = f"{router.prefix}/{sweep_id}"
    return await run_in_threadpool(get_sweep, sweep_id, context)


@router.get("")
def list_sweeps(
    paging: Paging, context: Context, state: JobState | None = None, owner: Owner = None
) -> Page[SweepState]:
    """List the sweeps, newest first, or only those with the given `state` and `owner`."""
    rows = context.stores.sweeps.newest(paging.rows_to_fetch, paging.cursor, state, owner)
    waits = context.waits()
    return paging.page(rows, lambda row: describe_sweep(row, context, waits), lambda r: r.serial)


@router.get("/{sweep_id}")
def get_sweep(sweep_id: str, context: Context) -> Sweep:
    """Return a sweep's state, its progress, the time left, and its jobs."""
    state = describe_sweep(_find_sweep(sweep_id, context), context, context.waits())
    return Sweep(**dict(state), jobs=context.stores.sweeps.job_ids(sweep_id))


@router.delete("/{sweep_id}", status_code=204)
def delete_sweep(sweep: OwnSweep, context: Context) -> None:
    """Delete a sweep with all its jobs. The answer is 409 until it ends."""
    context.stores.sweeps.delete(sweep.id)


@router.post("/{sweep_id}/cancel")
def cancel_sweep(sweep: OwnSweep, context: Context) -> Sweep:
    """Cancel a sweep's unfinished jobs, and return it. It then gets a result from the others."""
    context.stores.sweeps.cancel(sweep.id)
    context.runner.wake()
    return get_sweep(sweep.id, context)


@router.post("/{sweep_id}/retry")
def retry_sweep(sweep: OwnSweep, context: Context, caller: Who) -> Sweep:
    """Run a sweep's failed and cancelled jobs again, as new jobs in their places, and return it."""
    context.stores.sweeps.run_again(sweep.id, (), context.settings.max_queued_jobs, caller)
    context.runner.wake()
    return get_sweep(sweep.id, context)


@router.get("/{sweep_id}/result", response_model=SweepResult)
def get_sweep_result(sweep: _AnsweredSweep, context: Context, request: Request) -> Response:
    """Return sweep.json: the comparisons across the tables, and each job's figures.

    The answer is 409 until the sweep has ended.
    """
    link = mlflow_link(sweep, context.mlflow_url_for(sweep, str(request.base_url)))
    stored = (context.stores.sweeps.folder(sweep) / SWEEP).read_bytes()
    return Response(with_link(stored, link), media_type="application/json")


@router.get("/{sweep_id}/output", response_class=Response, **ZIP)
def download_sweep_output(sweep: _AnsweredSweep, context: Context) -> Response:
    """Download sweep.json, summary.csv and report.html as a zip. Each job has its own output."""
    return attachment(zipped(context.stores.sweeps.folder(sweep)), sweep.id)
