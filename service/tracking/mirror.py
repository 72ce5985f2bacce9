"""The process that copies the job store to MLflow, and catches up after any failure."""

import logging
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from mlflow import MlflowClient
from sqlalchemy.exc import SQLAlchemyError

from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.schema import UNFINISHED, Origin
from rolltune.service.tracking.job_runs import JobRuns
from rolltune.service.tracking.mlflow_store import defer_syncs, make_durable, open_mlflow
from rolltune.tuners.child_process import end_with_parent

_POLL_S = 0.1
_RETRY_S = 5
# Between slices of a long job, the other jobs get their turn.
_TRIALS_AT_ONCE = 16
# A run may cost MLflow more time than its training took. While a server's job needs the cores, the
# mirror works only this share of the time, though a new job still gets its link at once.
_SHARE_WHILE_BUSY = 0.1

logger = logging.getLogger(__name__)


@dataclass
class _Progress:
    lock: FileLock
    runs: JobRuns | None = None
    last_trial: int = 0
    retry_at: float = 0


class Mirror:
    """Several mirrors may share a home. A job is followed by the one that holds its lock."""

    def __init__(self, settings: Settings, store: JobStore) -> None:
        self._settings = settings
        self._store = store
        self._following: dict[str, _Progress] = {}
        self._rests_until = 0.0

    def step(self) -> bool:
        """Copy some of what is new, and say whether there was any."""
        copied = False
        for job_id in self._store.unmirrored(self._settings.mlflow_destination):
            progress = self._follow(job_id)
            if progress is None or time.monotonic() < progress.retry_at:
                continue
            try:
                copied |= self._copy(job_id, progress)
            except Exception as error:  # noqa: BLE001 (MLflow lets the errors of every backend through)
                logger.warning("Job %s is not yet in MLflow: %s", job_id, error)
                self._store.note_mirror_error(job_id, f"{type(error).__name__}: {error}")
                # A write that failed may still have landed, so look again at what is there.
                retry_at = time.monotonic() + _RETRY_S
                self._following[job_id] = _Progress(progress.lock, retry_at=retry_at)
        return copied

    @cached_property
    def _client(self) -> MlflowClient:
        return open_mlflow(self._settings)

    def _follow(self, job_id: str) -> _Progress | None:
        if job_id not in self._following:
            lock = self._settings.lock(f"mirror-{job_id}")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                return None
            self._following[job_id] = _Progress(lock)
        return self._following[job_id]

    def _copy(self, job_id: str, progress: _Progress) -> bool:
        # The job is read before its trials, so that one seen to have ended has them all.
        job = self._store.get(job_id)
        if job.origin == Origin.COMMAND and job.state in UNFINISHED:
            self._fail_if_abandoned(job_id)
        if progress.runs is None:
            # A server keeps artifacts itself. A bare database would put them in the working folder.
            remote = self._settings.remote_mlflow_ui
            artifacts = None if remote else self._settings.mlflow_artifacts.as_uri()
            progress.runs = JobRuns(self._client, job, artifacts)
            self._store.link_to_mlflow(job_id, progress.runs.experiment_id, progress.runs.run_id)
        started = time.monotonic()
        may_wait = job.origin == Origin.SERVER and started < self._rests_until
        if may_wait and self._server_is_busy():
            return False
        trials = self._store.trials_since(job_id, progress.last_trial, _TRIALS_AT_ONCE)
        for trial in trials:
            progress.runs.add_trial(trial)
            progress.last_trial = trial.serial
            self._rests_until = started + (time.monotonic() - started) / _SHARE_WHILE_BUSY
        if job.state not in UNFINISHED and len(trials) < _TRIALS_AT_ONCE:
            progress.runs.end(job)
            make_durable(self._settings)
            self._store.mark_mirrored(job_id)
            self._following.pop(job_id).lock.release()
            for lock in (progress.lock, self._settings.job_lock(job_id)):
                Path(lock.lock_file).unlink(missing_ok=True)
        return bool(trials)

    def _server_is_busy(self) -> bool:
        # A job that a stopped server left running holds no lock.
        return any(map(self._is_being_run, self._store.running_on_server()))

    def _is_being_run(self, job_id: str) -> bool:
        try:
            with self._settings.job_lock(job_id).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _fail_if_abandoned(self, job_id: str) -> None:
        """A killed `rolltune tune` cannot say so, and its runs would stay open for ever."""
        if not self._is_being_run(job_id):
            self._store.fail(job_id, "The command that ran this job was killed.")


def main() -> None:
    end_with_parent()
    settings = Settings()
    defer_syncs(settings)
    mirror = Mirror(settings, JobStore(open_database(settings)))
    while True:
        try:
            if mirror.step():
                continue
        except SQLAlchemyError:
            logger.exception("The job store failed. The mirror will try again.")
            time.sleep(_RETRY_S)
        time.sleep(_POLL_S)


if __name__ == "__main__":
    main()
