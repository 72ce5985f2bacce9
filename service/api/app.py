"""The FastAPI application."""

from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from rolltune.service.api.context import ServiceContext
from rolltune.service.api.guards.access import Access
from rolltune.service.api.guards.queries import refuse_ignored_parameters
from rolltune.service.api.guards.sizes import SizeLimits
from rolltune.service.api.metrics import Metrics, Timed
from rolltune.service.api.pages import datasets as dataset_pages
from rolltune.service.api.pages import jobs as job_pages
from rolltune.service.api.pages import login, new_job, overview, scores
from rolltune.service.api.pages import sweeps as sweep_pages
from rolltune.service.api.problems import PROBLEMS, answer_errors_with_problems
from rolltune.service.api.routes import (
    catalogue,
    cluster,
    datasets,
    events,
    extensions,
    health,
    jobs,
    mlflow_ui,
    models,
    studies,
    sweeps,
)

_DESCRIPTION = """Upload a table, submit a job with its id, and fetch the result once the job has
succeeded. In the examples, put that id in place of `DATASET`, and your own columns' names."""


def create_app(context: ServiceContext) -> FastAPI:
    app = FastAPIOffline(
        title="rolltune",
        version=version("rolltune"),
        description=_DESCRIPTION,
        redoc_url=None,
        responses=PROBLEMS,
        dependencies=[Depends(refuse_ignored_parameters)],
        generate_unique_id_function=lambda route: route.name,
        # Swagger UI would show a badge from another host.
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.context, app.state.metrics = context, Metrics(context)
    # This only documents the token in OpenAPI. `Access` checks it, before an upload is read.
    secured: list[Any] = [Depends(HTTPBearer(auto_error=False))]
    app.include_router(health.router)
    of_jobs, of_sweeps = (jobs, extensions, job_pages, events, models), (sweeps, sweep_pages)
    for resource in (datasets, *of_jobs, *of_sweeps, studies, catalogue, cluster):
        app.include_router(resource.router, dependencies=secured)
    for pages in (overview, dataset_pages, new_job, scores, login, mlflow_ui):
        app.include_router(pages.router)
    answer_errors_with_problems(app)
    app.add_middleware(SizeLimits, settings=context.settings)
    app.add_middleware(Access, stores=context.stores)
    app.add_middleware(Timed, metrics=app.state.metrics)
    return app
