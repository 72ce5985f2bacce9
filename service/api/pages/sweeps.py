"""A sweep's page, with its report once it has one, and the buttons on it."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from fastapi.responses import HTMLResponse

from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.pages.rendering import HEADERS, Report, render, see, wants_page
from rolltune.service.api.routes.jobs import describe
from rolltune.service.api.routes.sweeps import (
    OwnSweep,
    SubmittedSweep,
    cancel_sweep,
    delete_sweep,
    describe_sweep,
    require_answer,
    retry_sweep,
)
from rolltune.service.store.errors import NotFound
from rolltune.service.store.schema import JobState, SweepRow
from rolltune.service.tracking.links import mlflow_link
from rolltune.tuners.results.output_folder import REPORT

router = APIRouter(tags=["sweeps"])
_pages = APIRouter(include_in_schema=False)

_JOBS_SHOWN = 10


@router.get("/v1/sweeps/{sweep_id}/report", response_class=HTMLResponse)
def get_sweep_report(sweep: SubmittedSweep, context: Context, request: Request) -> Response:
    """Return a sweep's report.html, or 409 until it has ended. A browser gets the sweep's page."""
    if wants_page(request):
        return sweep_page(sweep, context, request)
    report = context.stores.sweeps.folder(require_answer(sweep)) / REPORT
    return HTMLResponse(report.read_bytes(), headers=HEADERS)


@_pages.get("/sweeps/{sweep_id}")
def sweep_page(sweep: SubmittedSweep, context: Context, request: Request) -> Response:
    stores, waits, shown, report = context.stores, context.waits(), {}, None
    if sweep.has_answer:
        html = (stores.sweeps.folder(sweep) / REPORT).read_text("utf-8")
        report = Report.of(html.replace('href="jobs/', f'href="/v1/sweeps/{sweep.id}/jobs/'))
    for state in () if report else (JobState.FAILED, JobState.RUNNING):
        jobs = map(stores.jobs.summary, stores.sweeps.job_ids(sweep.id, state, limit=_JOBS_SHOWN))
        shown[state] = [describe(job, waits) for job in jobs if job]
    return render(
        request,
        "sweep_page.html",
        sweep=describe_sweep(sweep, context, waits),
        dashboard=dashboard_of(sweep, context, request),
        report=report,
        shown=shown,
    )


@_pages.get("/v1/sweeps/{sweep_id}/jobs/{folder}/report.html")
def follow_link_to_job(
    sweep: SubmittedSweep,
    folder: Annotated[str, Path(pattern=r"^[0-9]{1,5}(-|$)")],
    context: Context,
) -> Response:
    """The report links to its jobs by their folders, as they lie beside it on a disk."""
    for _, job in list(context.stores.sweeps.points(sweep.id, int(folder.partition("-")[0]))):
        return see(f"/v1/jobs/{job.id}/report")
    raise NotFound("The sweep has no such job.")


@_pages.post("/sweeps/{sweep_id}/cancel")
def cancel_sweep_by_form(sweep: OwnSweep, context: Context) -> Response:
    cancel_sweep(sweep, context)
    return see(f"/sweeps/{sweep.id}")


@_pages.post("/sweeps/{sweep_id}/retry")
def retry_sweep_by_form(sweep: OwnSweep, context: Context, caller: Who) -> Response:
    retry_sweep(sweep, context, caller)
    return see(f"/sweeps/{sweep.id}")


@_pages.post("/sweeps/{sweep_id}/delete")
def delete_sweep_by_form(sweep: OwnSweep, context: Context) -> Response:
    delete_sweep(sweep, context)
    return see("/")


router.include_router(_pages)


def dashboard_of(sweep: SweepRow, context: ServiceContext, request: Request) -> str | None:
    link = mlflow_link(sweep, context.mlflow_url_for(sweep, str(request.base_url)))
    return link.url if link else None
