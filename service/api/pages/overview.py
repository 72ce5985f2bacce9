"""The root page: the upload that begins a job, the cluster, and the lists of sweeps and jobs."""

from functools import lru_cache

from fastapi import APIRouter, Request, Response

from rolltune.service.api.context import Context
from rolltune.service.api.pages.forms import Form
from rolltune.service.api.pages.jobs import mlflow_links
from rolltune.service.api.pages.lists import Listed, Serial
from rolltune.service.api.pages.rendering import render
from rolltune.service.api.pages.sweeps import dashboard_of
from rolltune.service.api.routes.cluster import describe_cluster
from rolltune.service.api.routes.jobs import describe
from rolltune.service.api.routes.parameters import QueryText
from rolltune.service.api.routes.sweeps import describe_sweep
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.schema import JobState
from rolltune.service.store.search import Sought
from rolltune.tuners.report import sentences
from rolltune.tuners.results import Result

router = APIRouter(include_in_schema=False)

_JOBS_ON_A_PAGE, _SWEEPS_ON_A_PAGE = 25, 10


@router.get("/")
def root_page(
    context: Context,
    request: Request,
    q: QueryText = None,
    state: QueryText = None,
    owner: QueryText = None,
    sweep: QueryText = None,
    before: Serial = None,
    sweeps_before: Serial = None,
) -> Response:
    stores, waits = context.stores, context.waits()
    sought = Sought(q or None, state or None, owner or None, sweep or None)
    found = stores.search.jobs(_JOBS_ON_A_PAGE + 1, before, sought)
    jobs = Listed.of(found, _JOBS_ON_A_PAGE, request, "before")
    found = stores.search.sweeps(_SWEEPS_ON_A_PAGE + 1, sweeps_before, sought)
    sweeps = Listed.of(found, _SWEEPS_ON_A_PAGE, request, "sweeps_before")
    return render(
        request,
        "overview.html",
        form=Form.of(request.query_params),
        is_search=sought != Sought(),
        states=list(JobState),
        cluster=describe_cluster(context),
        sweeps=sweeps,
        sweep_entries=[
            (describe_sweep(row, context, waits), dashboard_of(row, context, request))
            for row in sweeps.rows
        ],
        jobs=jobs,
        job_entries=[
            (
                describe(row, waits),
                row.dataset_name,
                _answer(stores.jobs, row.id) if row.state == JobState.SUCCEEDED else None,
                mlflow_links(row, context, request),
            )
            for row in jobs.rows
        ],
    )


@lru_cache(maxsize=1024)
def _answer(jobs: JobStore, job_id: str) -> str | None:
    """Summarise a job's result. It is cached: results never change, and the page polls often."""
    if (job := jobs.find(job_id)) is None or job.result is None:
        return None
    result = Result.model_validate(job.result)
    caught = sentences.in_counts(result.methods[result.best_method])
    chosen = f"The chosen model, {result.best_method}, {caught}."
    return f"{sentences.action(result)}. {chosen} {sentences.finding(result)}"
