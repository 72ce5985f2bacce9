"""A job's page, with its report once it has one; its log; and the buttons on those."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse

from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.pages.forms import Form
from rolltune.service.api.pages.rendering import HEADERS, Report, render, see, wants_page
from rolltune.service.api.routes.extensions import Extension, extend_job
from rolltune.service.api.routes.jobs import cancel_job, delete_job, describe, stored_result
from rolltune.service.api.routes.parameters import (
    OwnJob,
    SubmittedJob,
    SucceededJob,
    own_key,
    require_success,
)
from rolltune.service.store.schema import JobState
from rolltune.service.tracking import views
from rolltune.tuners.results.output_folder import REPORT

router = APIRouter(tags=["jobs"])
_pages = APIRouter(prefix="/jobs/{job_id}", include_in_schema=False)


@router.get("/v1/jobs/{job_id}/report", response_class=HTMLResponse)
def get_report(job: SubmittedJob, context: Context, request: Request) -> Response:
    """Return a job's report.html, or 409 unless it has succeeded. A browser gets the job's page."""
    if wants_page(request):
        return job_page(job, context, request)
    report = context.stores.jobs.folder(require_success(job).id) / REPORT
    return HTMLResponse(report.read_bytes(), headers=HEADERS)


@_pages.get("")
def job_page(job: SubmittedJob, context: Context, request: Request) -> Response:
    return render_job(job, Form(), context, request)


@_pages.get("/log")
def log_page(job: SubmittedJob, context: Context, request: Request) -> Response:
    return render(request, "log.html", job=job, log=context.stores.logs.read(job))


@_pages.get("/files/{name}")
def download_file(
    job: SucceededJob,
    name: Literal["report.html", "test_scores.csv", "trials.csv"],
    context: Context,
) -> Response:
    return FileResponse(context.stores.jobs.folder(job.id) / name, filename=name)


@_pages.post("/cancel")
def cancel_job_by_form(job: OwnJob, context: Context) -> Response:
    cancel_job(job, context)
    return see(f"/jobs/{job.id}")


@_pages.post("/delete")
def delete_job_by_form(job: OwnJob, context: Context) -> Response:
    delete_job(job, context)
    return see("/")


@_pages.post("/extend")
async def extend_job_by_form(
    job: SucceededJob, context: Context, request: Request, caller: Who
) -> Response:
    async with request.form() as sent:
        form = Form.of(sent)
    with form.catching(["trials"]):
        extension = Extension.parse(form.filled(["trials"]))
        key = await own_key(caller, form.idempotency_key(f"{job.id} {extension.trials}"))
        added = await extend_job(job, extension, context, Response(), key, caller)
        return see(f"/jobs/{added.id}")
    return await run_in_threadpool(render_job, job, form, context, request)


router.include_router(_pages)


def render_job(job: Any, form: Form, context: ServiceContext, request: Request) -> Response:
    stores = context.stores
    stored = stores.jobs.find(job.id)
    shown = {
        "job": describe(job, context.waits()),
        "table": job.dataset_name,
        "dataset": stored and stores.datasets.get(stored.spec["dataset"]),
        "links": mlflow_links(job, context, request),
    }
    if job.state != JobState.SUCCEEDED:
        return render(request, "job.html", **shown)
    result, report = (
        stored_result(job.id, context),
        Report.read(stores.jobs.folder(job.id) / REPORT),
    )
    return render(
        request, "finished_job.html", form.status, result=result, report=report, form=form, **shown
    )


def mlflow_links(job: Any, context: ServiceContext, request: Request) -> dict[str, str]:
    if not (job.mlflow_run_id and (ui := context.mlflow_url_for(job, str(request.base_url)))):
        return {}
    keys = {
        "Dashboard": job.id,
        "Configurations": views.configurations_key(job.id),
        "Compare jobs": views.JOBS_VIEW,
    }
    if job.sweep_id:
        # Its configurations are not logged.
        del keys["Configurations"]
    return {name: ui + views.page(job.mlflow_experiment_id, key) for name, key in keys.items()}
