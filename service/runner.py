"""The server's queue: it runs the stored jobs in turn, each in a process of its own."""

import logging
import threading
from collections import Counter
from typing import Self

from rolltune.service.settings import Settings
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.schema import UNFINISHED, JobState
from rolltune.tuners.child_process import ChildProcess
from rolltune.tuners.executors.ray_cluster import DRIVER_ENVIRONMENT, RayCluster

_POLL_S = 0.1
_ATTEMPTS = 3

logger = logging.getLogger(__name__)


class Runner:
    """A job whose process dies is resumed from its record. So is one that a stop interrupted."""

    def __init__(self, settings: Settings, store: JobStore, cluster: RayCluster) -> None:
        self._settings = settings
        self._store = store
        self._cluster = cluster
        self._spare: ChildProcess | None = None
        self._crashes: Counter[str] = Counter()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="runner")

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _serve(self) -> None:
        while not self._stopping.wait(_POLL_S):
            try:
                self._run_next()
            except Exception:
                # A full disk or a locked database may pass, and the queue must outlive it.
                logger.exception("The queue could not go on. It will try again.")
                self._stopping.wait(5)
        if self._spare:
            self._spare.stop()

    def _run_next(self) -> None:
        # Started ahead of need, so that a job does not wait for imports.
        self._spare = self._spare or ChildProcess(
            "rolltune.service.job_process",
            log=self._settings.log("jobs"),
            environment=DRIVER_ENVIRONMENT | self._cluster.credentials,
        )
        job = self._store.next_to_run()
        address = job and self._cluster.address()
        if not job or not address:
            return
        process, self._spare = self._spare, None
        with process:
            self._store.start(job.id)
            process.send(f"{job.id} {address}")
            while process.exit_status is None and not self._is_cancelled(job.id):
                if self._stopping.wait(_POLL_S):
                    return
        if self._store.get(job.id).state in UNFINISHED:
            self._crashes[job.id] += 1
            if self._crashes[job.id] >= _ATTEMPTS:
                self._store.fail(
                    job.id,
                    f"The job's process died {_ATTEMPTS} times, last with the exit status "
                    f"{process.exit_status}. It may have run out of memory.",
                )

    def _is_cancelled(self, job_id: str) -> bool:
        return self._store.get(job_id).state == JobState.CANCELLED
