"""A server job's own process. It does its imports, and then waits to be told which job to run."""

import os
import shutil
from importlib import import_module

from rolltune.service.execution import execute_job, recording_failure
from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.datasets import DatasetStore
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.schema import UNFINISHED
from rolltune.tuners.child_process import end_with_parent
from rolltune.tuners.executors.ray_tune import connected, run_on_ray
from rolltune.tuners.spec import Spec


def main() -> None:
    import_module("rolltune.tuners.conclude")
    settings = Settings()
    database = open_database(settings)
    store, datasets = JobStore(database), DatasetStore(database, settings.home)
    assignment = os.read(0, 4096).decode().split()
    if not assignment:
        return
    job_id, ray_address = assignment
    end_with_parent()

    # The process of a server that was killed may still be on its way out.
    with settings.job_lock(job_id), recording_failure(store, job_id):
        row = store.get(job_id)
        if row.state not in UNFINISHED:
            return
        folder = settings.job_folder(job_id)
        shutil.rmtree(folder, ignore_errors=True)
        job = datasets.prepare(Spec.model_validate(row.spec))
        with connected(ray_address):
            execute_job(store, job_id, job, run_on_ray, folder)


if __name__ == "__main__":
    main()
