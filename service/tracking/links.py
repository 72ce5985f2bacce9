"""Links to a job in MLflow, built from the ids in the job store."""

import time
from collections.abc import Callable
from typing import Any

from rolltune.service.settings import Settings
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.schema import JobRow
from rolltune.service.tracking.own_ui import announced_address
from rolltune.service.tracking.views import page
from rolltune.tuners.results import MlflowLink

_PATIENCE_S = 45


def known_ui(settings: Settings) -> str | None:
    """The URL of the remote MLflow server, or of a local UI already running on this store."""
    return settings.remote_mlflow_ui or announced_address(settings)


def mlflow_link(job: Any, ui: str | None) -> MlflowLink | None:
    """The job's MLflow ids, or None if it has no run yet.

    Given a UI's URL, the link also has the URL of the view that compares the job's methods.
    """
    if job.mlflow_experiment_id is None or job.mlflow_run_id is None:
        return None
    url = ui and ui + page(job.mlflow_experiment_id, job.id)
    return MlflowLink(experiment_id=job.mlflow_experiment_id, run_id=job.mlflow_run_id, url=url)


def wait_for_link(store: JobStore, job_id: str, ui: str | None) -> MlflowLink | None:
    """Wait for the job's MLflow run, and return its link: None if MLflow fails or is too slow."""
    deadline = time.monotonic() + _PATIENCE_S
    job = _wait(store, job_id, lambda job: bool(job.mlflow_run_id) or time.monotonic() > deadline)
    return mlflow_link(job, ui)


def wait_until_mirrored(store: JobStore, job_id: str, gave_up: Callable[[], bool]) -> JobRow:
    """Wait until all of an ended job is in MLflow, the mirror fails, or `gave_up()` is true."""
    return _wait(store, job_id, lambda job: job.mirrored or gave_up())


def _wait(store: JobStore, job_id: str, is_over: Callable[[JobRow], bool]) -> JobRow:
    while not ((job := store.get(job_id)).mirror_error or is_over(job)):
        time.sleep(0.05)
    return job
