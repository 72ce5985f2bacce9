"""Jobs and their trials. This is the truth; everything else is derived from it."""

import secrets
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, insert, select, update

from rolltune.service.store.database import Database
from rolltune.service.store.schema import UNFINISHED, JobRow, JobState, Origin, TrialRow, now
from rolltune.tuners.prepare import PreparedJob
from rolltune.tuners.results import Result, Trial
from rolltune.tuners.sizing import total_trials
from rolltune.tuners.spec import Spec


def new_job_id() -> str:
    return secrets.token_hex(8)


class JobStore:
    """A job that has ended stays as it ended: a late result does not undo a cancellation."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        job_id: str,
        job: PreparedJob,
        *,
        origin: Origin,
        dataset_name: str,
        mlflow_destination: str,
    ) -> None:
        row = JobRow(
            id=job_id,
            origin=origin,
            state=JobState.QUEUED,
            spec=job.spec.model_dump(mode="json"),
            dataset_name=dataset_name,
            warnings=job.warnings,
            trials_total=total_trials(job.spec),
            mlflow_destination=mlflow_destination,
        )
        with self._database.begin() as session:
            session.add(row)

    def find(self, job_id: str) -> JobRow | None:
        return next(iter(self._all(select(JobRow).where(JobRow.id == job_id))), None)

    def get(self, job_id: str) -> JobRow:
        job = self.find(job_id)
        assert job is not None, f"There is no job {job_id}."
        return job

    def state(self, job_id: str) -> str:
        """Cheap enough to poll."""
        return self._all(select(JobRow.state).where(JobRow.id == job_id))[0]

    def running_on_server(self) -> list[str]:
        running = JobRow.origin == Origin.SERVER, JobRow.state == JobState.RUNNING
        return self._all(select(JobRow.id).where(*running))

    def newest_submitted(self, limit: int, before: int | None = None) -> list[JobRow]:
        query = select(JobRow).where(JobRow.origin == Origin.SERVER)
        if before is not None:
            query = query.where(JobRow.serial < before)
        return self._all(query.order_by(JobRow.serial.desc()).limit(limit))

    def next_to_run(self) -> JobRow | None:
        """The oldest unfinished submission. One that says it is running was interrupted."""
        query = select(JobRow).where(JobRow.origin == Origin.SERVER, JobRow.state.in_(UNFINISHED))
        return next(iter(self._all(query.order_by(JobRow.serial).limit(1))), None)

    def start(self, job_id: str) -> None:
        self._update(job_id, JobRow.state == JobState.QUEUED, state=JobState.RUNNING)

    def succeed(self, job_id: str, result: Result) -> None:
        self._end(job_id, JobState.SUCCEEDED, result=result.model_dump(mode="json"))

    def fail(self, job_id: str, error: str) -> None:
        self._end(job_id, JobState.FAILED, error=error)

    def cancel(self, job_id: str) -> None:
        self._end(job_id, JobState.CANCELLED)

    def add_trials(self, job_id: str, spec: Spec, trials: Sequence[Trial]) -> None:
        """Record a pack's trials, all or none. A pack that was run again replaces its record."""
        rows = {spec.methods.index(t.method) * spec.trials + t.number: t for t in trials}
        with self._database.begin() as session:
            again = TrialRow.job_id == job_id, TrialRow.position.in_(rows)
            session.execute(delete(TrialRow).where(*again))
            records = [
                {"job_id": job_id, "position": position, "record": trial.model_dump(mode="json")}
                for position, trial in rows.items()
            ]
            session.execute(insert(TrialRow), records)

    def trials(
        self, job_id: str, limit: int | None = None, after: int | None = None
    ) -> list[TrialRow]:
        """Trials by method and number, from after a position."""
        query = select(TrialRow).where(TrialRow.job_id == job_id)
        if after is not None:
            query = query.where(TrialRow.position > after)
        return self._all(query.order_by(TrialRow.position).limit(limit))

    def trials_since(self, job_id: str, serial: int, limit: int) -> list[TrialRow]:
        """Trials in order of arrival."""
        query = select(TrialRow).where(TrialRow.job_id == job_id, TrialRow.serial > serial)
        return self._all(query.order_by(TrialRow.serial).limit(limit))

    def unmirrored(self, destination: str) -> list[str]:
        """The ids of the jobs that this MLflow store does not yet hold whole."""
        query = select(JobRow.id).where(~JobRow.mirrored, JobRow.mlflow_destination == destination)
        return self._all(query.order_by(JobRow.serial))

    def newest_in_mlflow(self, destination: str) -> JobRow | None:
        linked = JobRow.mlflow_run_id.is_not(None), JobRow.mlflow_destination == destination
        query = select(JobRow).where(*linked).order_by(JobRow.serial.desc()).limit(1)
        return next(iter(self._all(query)), None)

    def link_to_mlflow(self, job_id: str, experiment_id: str, run_id: str) -> None:
        self._update(
            job_id, mlflow_experiment_id=experiment_id, mlflow_run_id=run_id, mirror_error=None
        )

    def note_mirror_error(self, job_id: str, error: str) -> None:
        self._update(job_id, mirror_error=error)

    def mark_mirrored(self, job_id: str) -> None:
        self._update(job_id, mirrored=True, mirror_error=None)

    def _end(self, job_id: str, state: JobState, **values: Any) -> None:
        self._update(job_id, JobRow.state.in_(UNFINISHED), state=state, finished_at=now(), **values)

    def _update(self, job_id: str, *conditions: ColumnElement[bool], **values: Any) -> None:
        with self._database.begin() as session:
            session.execute(update(JobRow).where(JobRow.id == job_id, *conditions).values(**values))

    def _all(self, query: Select[Any]) -> list[Any]:
        with self._database() as session:
            return list(session.scalars(query))
