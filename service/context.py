"""What the routes work with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from rolltune.service.settings import Settings
from rolltune.service.store.datasets import DatasetStore
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.studies import StudyStore
from rolltune.service.studies import StudySearches


@dataclass(frozen=True)
class ServiceContext:
    """`ray_address` gives None while Ray is starting, and raises once it has stopped."""

    settings: Settings
    datasets: DatasetStore
    jobs: JobStore
    studies: StudyStore
    study_searches: StudySearches
    ray_address: Callable[[], str | None]
    mlflow_ui: str | None


def _of_request(request: Request) -> ServiceContext:
    return request.app.state.context


Context = Annotated[ServiceContext, Depends(_of_request)]
