"""The progress of mirroring each job to one MLflow store."""

from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select, update

from rolltune.service.store.database import Database
from rolltune.service.store.files import Files
from rolltune.service.store.schema import UNFINISHED, JobRow, JobState, Origin


class MirrorRecord:
    def __init__(self, database: Database, files: Files, destination: str) -> None:
        self._database = database
        self._files = files
        self._is_ours = JobRow.mlflow_destination == destination
        self._is_due = self._is_ours & ~JobRow.mirrored & (JobRow.state != JobState.QUEUED)

    def due(self) -> tuple[list[str], list[str]]:
        """The ids of the running jobs to mirror, and of the ended ones.

        Ended jobs come newest first, but those whose mirroring has failed come last.
        """
        query = select(JobRow.id, JobRow.state.in_(UNFINISHED)).where(self._is_due)
        query = query.order_by(JobRow.mirror_error.is_not(None), JobRow.finished_at.desc())
        with self._database() as session:
            found = session.execute(query).all()
        return [job for job, runs in found if runs], [job for job, runs in found if not runs]

    def backlog(self) -> int:
        with self._database() as session:
            return session.execute(select(func.count()).where(self._is_due)).scalar_one()

    def newest_linked(self, reference: str | None = None) -> JobRow | None:
        """The newest job with an MLflow run, or the one whose job id or run id is `reference`."""
        linked = [self._is_ours, JobRow.mlflow_run_id.is_not(None), ~JobRow.deleted]
        if reference is not None:
            linked.append((JobRow.id == reference) | (JobRow.mlflow_run_id == reference))
        with self._database() as session:
            query = select(JobRow).where(*linked).order_by(JobRow.serial.desc())
            return session.scalar(query.limit(1))

    def follow_store(self, old: Path, new: Path) -> None:
        """Rename the destination of the jobs that name a moved SQLite store by its path."""
        was_there = JobRow.mlflow_destination == f"sqlite:///{old}"
        self._change(was_there, mlflow_destination=f"sqlite:///{new}")

    def link(self, job_id: str, experiment_id: str, run_id: str) -> None:
        self._change(JobRow.id == job_id, mlflow_experiment_id=experiment_id, mlflow_run_id=run_id)

    def note_error(self, job_id: str, error: str | None) -> None:
        self._change(JobRow.id == job_id, mirror_error=error and error.replace("\0", ""))

    def mark_whole(self, job: JobRow) -> None:
        """Mark a job as fully mirrored, unless it was resumed or deleted after `job` was read."""
        same = JobRow.id == job.id, JobRow.finished_at == job.finished_at, ~JobRow.deleted
        whole = update(JobRow).where(*same).values(mirrored=True, mirror_error=None)
        with self._database.begin() as session:
            origin = session.scalar(whole.returning(JobRow.origin))
        # The files are deleted only after that commit. Until then the mirror may need them again.
        if origin == Origin.COMMAND:
            with self._database.begin() as session:
                self._files.forget(session, f"jobs/{job.id}")

    def drop_deleted(self, job_id: str) -> None:
        with self._database.begin() as session:
            session.execute(delete(JobRow).where(JobRow.id == job_id, JobRow.deleted))

    def _change(self, *conditions: ColumnElement[bool], **values: Any) -> None:
        with self._database.begin() as session:
            session.execute(update(JobRow).where(*conditions).values(**values))
