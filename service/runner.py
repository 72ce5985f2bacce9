"""The server's queue: it runs the stored jobs in turn, in a process apart from the API's."""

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
        self._process: ChildProcess | None = None
        self._knows_address = False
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
        self._drop_process()

    def _run_next(self) -> None:
        # Started ahead of need, so that a job waits for no imports.
        self._process = self._process or ChildProcess(
            "rolltune.service.job_process",
            "embedded" if self._cluster.is_embedded else "shared",
            log=self._settings.log("jobs"),
            environment=DRIVER_ENVIRONMENT | self._cluster.credentials,
        )
        if not self._knows_address:
            if (address := self._cluster.address()) is None:
                return
            self._process.send(address)
            self._knows_address = True
        if job := self._store.next_to_run():
            self._run(job.id, self._process)
        elif self._process.exit_status == 0:
            # It has retired. One that crashed is left, lest it be started again in a tight loop.
            self._drop_process()

    def _run(self, job_id: str, process: ChildProcess) -> None:
        self._store.start(job_id)
        process.send(job_id)
        is_fit_for_more = False
        try:
            while process.exit_status is None and self._store.state(job_id) in UNFINISHED:
                if self._stopping.wait(2 * _POLL_S):
                    return
            state = self._store.state(job_id)
            is_fit_for_more = state == JobState.SUCCEEDED
            # With the status 0, it had retired after its last job and never began this one.
            if state in UNFINISHED and process.exit_status:
                self._note_crash(job_id, process.exit_status)
        finally:
            if not is_fit_for_more:
                self._drop_process()

    def _note_crash(self, job_id: str, exit_status: int) -> None:
        self._crashes[job_id] += 1
        if self._crashes[job_id] >= _ATTEMPTS:
            self._store.fail(
                job_id,
                f"The job's process died {_ATTEMPTS} times, last with the exit status "
                f"{exit_status}. It may have run out of memory.",
            )

    def _drop_process(self) -> None:
        if self._process:
            self._process.stop()
        self._process, self._knows_address = None, False
