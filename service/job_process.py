"""The process that runs a server's jobs, one at a time. Its messages are Ray's address, then ids.

Starting it and its workers takes longer than a small job does. So it starts ahead of need, and
after a job that succeeds it waits for another. Any other ending of a job ends it too.
"""

import resource
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module

from rolltune.service.execution import recording_failure, stored_sweep
from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.datasets import DatasetStore
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.schema import UNFINISHED
from rolltune.tuners.child_process import end_with_parent
from rolltune.tuners.executors.ray_tune import connected, run_in_turn, run_on_ray
from rolltune.tuners.spec import Resources, Spec
from rolltune.tuners.sweep import Sweep

# Ray keeps each job's rows, and Tune its trials, until the process ends.
_MOST_JOBS = 50
_MOST_GROWTH = 1.5


class JobProcess:
    def __init__(self) -> None:
        self._messages = end_with_parent()
        self._settings = Settings()
        database = open_database(self._settings)
        self._store, self._datasets = (
            JobStore(database),
            DatasetStore(database, self._settings.home),
        )

    def serve_embedded(self) -> None:
        import_module("rolltune.tuners.searchers.dfo_tr.searcher")
        with connected(self._messages.get()):
            run_in_turn(self._usual_jobs())
            if not self._messages.empty():
                with self._job(self._messages.get()) as sweep:
                    run_on_ray(sweep)

    def serve_shared(self) -> None:
        """On a cluster that others use too, no worker is held without a job."""
        address = self._messages.get()
        with self._job(self._messages.get()) as sweep, connected(address):
            run_on_ray(sweep)

    def _usual_jobs(self) -> Iterator[AbstractContextManager[Sweep]]:
        """Jobs as they come, up to one that needs workers of another size, which is put back."""
        limit = _MOST_GROWTH * _peak_memory()
        for _ in range(_MOST_JOBS):
            job_id = self._messages.get()
            if self._store.get(job_id).spec["resources"] != Resources().model_dump():
                self._messages.put(job_id)
                return
            yield self._job(job_id)
            if _peak_memory() > limit:
                return

    @contextmanager
    def _job(self, job_id: str) -> Iterator[Sweep]:
        # The process of a server that was killed may still be on its way out.
        with self._settings.job_lock(job_id), recording_failure(self._store, job_id):
            row = self._store.get(job_id)
            if row.state not in UNFINISHED:
                sys.exit(0)
            folder = self._settings.job_folder(job_id)
            shutil.rmtree(folder, ignore_errors=True)
            job = self._datasets.prepare(Spec.model_validate(row.spec))
            with stored_sweep(self._store, job_id, job, folder) as sweep:
                yield sweep


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    process = JobProcess()
    {"embedded": process.serve_embedded, "shared": process.serve_shared}[sys.argv[1]]()
