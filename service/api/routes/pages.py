"""The HTML pages: the list of jobs, and each job's report."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from rolltune.service.api import pages
from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.routes.cluster import describe_cluster
from rolltune.service.api.routes.jobs import Job, describe
from rolltune.service.api.routes.parameters import SubmittedJob, require_success
from rolltune.service.api.routes.sweep_pages import dashboard_of
from rolltune.service.api.routes.sweeps import describe_sweep
from rolltune.service.queue.waits import Waits
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.schema import JobState
from rolltune.service.tracking import views
from rolltune.tuners.report import sentences
from rolltune.tuners.results import Result
from rolltune.tuners.results.output_folder import REPORT

router = APIRouter(tags=["jobs"])

_JOBS_ON_A_PAGE, _SWEEPS_ON_A_PAGE = 50, 10
_Serial = Annotated[int | None, Query(ge=0, lt=2**31)]


@dataclass(frozen=True)
class _Entry:
    job: Job
    table: str
    answer: str | None
    links: dict[str, str]


@router.get("/", include_in_schema=False)
def root_page(
    context: Context, request: Request, before: _Serial = None, sweeps_before: _Serial = None
) -> Response:
    """Show the cluster and one page each of sweeps and of other jobs, newest first."""
    stores, waits = context.stores, context.waits()
    rows = stores.jobs.summaries(_JOBS_ON_A_PAGE + 1, before, None)
    sweeps = stores.sweeps.newest(_SWEEPS_ON_A_PAGE + 1, sweeps_before, None)
    shown, address = rows[:_JOBS_ON_A_PAGE], str(request.base_url).rstrip("/")
    return pages.render(
        "jobs.html",
        cluster=describe_cluster(context),
        sweeps=[
            (describe_sweep(sweep, context, waits), dashboard_of(sweep, context, address))
            for sweep in sweeps[:_SWEEPS_ON_A_PAGE]
        ],
        older_sweeps=sweeps[-2].serial if len(sweeps) > _SWEEPS_ON_A_PAGE else None,
        entries=[_entry(row, waits, context, address) for row in shown],
        older=shown[-1].serial if len(rows) > len(shown) else None,
        mlflow=context.mlflow_url(address),
        address=address,
    )


@router.get("/v1/jobs/{job_id}/report", response_class=HTMLResponse)
def get_report(job: SubmittedJob, context: Context, request: Request) -> Response:
    """Return a job's report.html.

    Unless the job has succeeded, a browser gets a page with the job's state, and other clients get
    409.
    """
    if job.state != JobState.SUCCEEDED and "text/html" in request.headers.get("Accept", ""):
        entry = _entry(job, context.waits(), context, str(request.base_url))
        return pages.render("no_report.html", entry=entry)
    report = context.stores.jobs.folder(require_success(job).id) / REPORT
    return HTMLResponse(report.read_bytes(), headers=pages.HEADERS)


def _entry(job: Any, waits: Waits, context: ServiceContext, address: str) -> _Entry:
    links = {}
    if job.mlflow_run_id and (ui := context.mlflow_url_for(job, address)):
        keys = {
            "Dashboard": job.id,
            "Configurations": views.configurations_key(job.id),
            "Compare jobs": views.JOBS_VIEW,
        }
        if job.sweep_id:
            # Its configurations are not logged.
            del keys["Configurations"]
        links = {name: ui + views.page(job.mlflow_experiment_id, key) for name, key in keys.items()}
    answer = _answer(context.stores.jobs, job.id) if job.state == JobState.SUCCEEDED else None
    return _Entry(describe(job, waits), job.dataset_name, answer, links)


@lru_cache(maxsize=1024)
def _answer(jobs: JobStore, job_id: str) -> str | None:
    """Summarise a job's result. It is cached: results never change, and the page polls often."""
    if (job := jobs.find(job_id)) is None or job.result is None:
        return None
    result = Result.model_validate(job.result)
    caught = sentences.in_counts(result.methods[result.best_method])
    chosen = f"The chosen model, {result.best_method}, {caught}."
    return f"{sentences.action(result)}. {chosen} {sentences.finding(result)}"
