"""Jobs and their trials. This is the source of truth, from which everything else is derived."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from sqlalchemy import ColumnElement, Select, Text, cast, delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from rolltune.roll.errors import InputError
from rolltune.service.store.database import Database, having, newest_first, shrink
from rolltune.service.store.errors import Conflict, QueueFull
from rolltune.service.store.files import Files
from rolltune.service.store.inherited_trials import Inherited, inherit
from rolltune.service.store.request_hash import known_hashes, request_hash
from rolltune.service.store.resume_state import drop_unneeded_state, read_outer_trials, read_scores
from rolltune.service.store.schema import (
    UNFINISHED,
    DatasetRow,
    HeldOutScoresRow,
    JobRow,
    JobState,
    LogEntryRow,
    Origin,
    OuterTrialRow,
    TrialRow,
    now,
)
from rolltune.service.store.tokens import NAMELESS_ADMIN, Caller, check_cap
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.preparation.shapes import gaining_from_a_gpu
from rolltune.tuners.results import Trial
from rolltune.tuners.scheduling.score_store import Key
from rolltune.tuners.scheduling.sizing import total_trials
from rolltune.tuners.spec import Resources, Spec

_SUBMITTED = JobRow.origin == Origin.SERVER, ~JobRow.deleted
SUMMARY = [c for c in JobRow.__table__.c if c.name not in ("spec", "request", "result")]


def new_job_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class CheckedJob:
    """The facts to store about a job whose spec has been checked against its table."""

    spec: Spec
    warnings: list[str]
    dataset_name: str
    outer_folds: int = 0
    rows: int = 0
    table_bytes: int = 0
    gains_from_a_gpu: bool = False

    @classmethod
    def of(cls, job: PreparedJob) -> Self:
        folds, rows = len(job.problem.outer_folds), job.data.rows
        features = job.problem.rows.features
        size = int(features.frame.memory_usage().sum())
        size += 0 if features.sparse is None else 2 * features.sparse.data.nbytes
        gains = bool(gaining_from_a_gpu(job.problem))
        return cls(job.spec, job.warnings, job.table_name, folds, rows, size, gains)

    def takes_offer(self, asked: Resources) -> bool:
        """Whether the job gets GPUs by need if there are any, when its request has `asked`."""
        return self.gains_from_a_gpu and asked.leaves_gpus_open

    def with_gpus_by_need(self, share: float) -> Self:
        resources = Resources(cpus=self.spec.resources.cpus, gpus_by_need=share)
        return replace(self, spec=self.spec.model_copy(update={"resources": resources}))

    def row(
        self, origin: Origin, request: Spec, mlflow_destination: str, by: Caller = NAMELESS_ADMIN
    ) -> JobRow:
        trials = total_trials(self.spec)
        return JobRow(
            id=new_job_id(),
            origin=origin,
            state=JobState.QUEUED,
            name=self.spec.name,
            dataset_name=self.dataset_name,
            owner=by.name,
            priority=self.spec.priority,
            standing=by.standing(self.spec.priority),
            cpus=self.spec.resources.cpus,
            gpus=self.spec.resources.gpus,
            trials_total=trials,
            outer_trials_total=trials * self.outer_folds,
            width=len(self.spec.methods) * (1 + self.outer_folds),
            table_bytes=self.table_bytes,
            request_hash=request_hash(request),
            mlflow_destination=mlflow_destination,
            warnings=self.warnings,
            spec=self.spec.model_dump(mode="json"),
            request=request.model_dump(mode="json", exclude_unset=True),
        )


class JobStore:
    """Adds, reads, cancels and deletes jobs. A running job writes through `Leases` instead.

    Once a submitted job has ended, its state never changes.
    """

    def __init__(self, database: Database, files: Files) -> None:
        self._database = database
        self._files = files

    def add(self, row: JobRow, inherited: Inherited | None = None) -> None:
        with self._database.begin() as session:
            _insert(session, row, inherited)

    def submit(
        self, row: JobRow, request: Spec, most_queued: int, inherited: Inherited | None = None
    ) -> str:
        """Queue a job and return its id, or that of an earlier job with its idempotency key."""
        try:
            with self._database.begin() as session:
                _insert(session, row, inherited)
                hold_datasets(session, row.spec)
                check_room(session, most_queued + 1)
                check_cap(session, row.owner)
        except IntegrityError:
            if earlier := self.submitted_with(row.idempotency_key, request):
                return earlier
            raise
        return row.id

    def check_room(self, most_queued: int) -> None:
        with self._database() as session:
            check_room(session, most_queued)

    def submitted_with(self, key: str | None, request: Spec) -> str | None:
        query = select(JobRow.id, JobRow.request_hash).where(JobRow.idempotency_key == key)
        found = self._rows(query) if key else []
        if found and found[0].request_hash not in known_hashes(request):
            raise InputError("Idempotency-Key: This key was used for a job with another spec.")
        return found[0].id if found else None

    def find(self, job_id: str) -> JobRow | None:
        with self._database() as session:
            return session.scalar(select(JobRow).where(JobRow.id == job_id))

    def get(self, job_id: str) -> JobRow:
        job = self.find(job_id)
        assert job is not None, f"There is no job {job_id}."
        return job

    def summary(self, job_id: str) -> Any:
        """A submitted job's row without its spec and result, which is cheap to poll. Or None."""
        rows = self._rows(select(*SUMMARY).where(*_SUBMITTED, JobRow.id == job_id))
        return rows[0] if rows else None

    def summaries(
        self, limit: int, before: int | None, state: str | None, owner: str | None = None
    ) -> Sequence[Any]:
        """A page of submitted jobs, as `summary` gives them, newest first."""
        query = select(*SUMMARY).where(*_SUBMITTED, *having(JobRow, state=state, owner=owner))
        return self._rows(newest_first(query, JobRow.serial, limit, before))

    def totals(self) -> Sequence[Any]:
        """A row for each state: (state, number of submitted jobs, number of their trials)."""
        query = select(JobRow.state, func.count(), func.sum(JobRow.trials_done))
        return self._rows(query.where(*_SUBMITTED).group_by(JobRow.state))

    def interrupted_commands(self, spec: Spec, mlflow_destination: str) -> list[str]:
        """The runs of `rolltune tune` on this spec that have trials but no result, newest first."""
        same = JobRow.origin == Origin.COMMAND, JobRow.request_hash.in_(known_hashes(spec))
        begun = JobRow.state != JobState.SUCCEEDED, JobRow.trials_done > 0
        query = select(JobRow.id).where(JobRow.mlflow_destination == mlflow_destination)
        query = query.where(*same, *begun, JobRow.sweep_id.is_(None)).order_by(JobRow.serial.desc())
        return [row.id for row in self._rows(query)]

    def cancel(self, job_id: str) -> None:
        self._end(job_id, state=JobState.CANCELLED)

    def fail(self, job_id: str, error: str) -> None:
        self._end(job_id, state=JobState.FAILED, error=error)

    def delete(self, job_id: str) -> None:
        with self._database.begin() as session:
            if sweep := session.scalar(select(JobRow.sweep_id).where(JobRow.id == job_id)):
                raise Conflict(f"The job belongs to sweep {sweep}, and is deleted with that.")
            if not erase_jobs(session, self._files, JobRow.id == job_id):
                raise Conflict("The job has not ended. Cancel it first.")
        shrink(self._database)

    def folder(self, job_id: str) -> Path:
        """A succeeded job's output folder. That of `rolltune tune` is kept until MLflow has it."""
        return self._files.path(f"jobs/{job_id}")

    def trials(
        self, job_id: str, limit: int | None = None, after: int | None = None
    ) -> Sequence[Any]:
        """The trials past position `after`, by method and number. Each `record` is JSON text."""
        query = _trials_of(job_id).where(TrialRow.position > (-1 if after is None else after))
        return self._rows(query.order_by(TrialRow.position).limit(limit))

    def trials_since(self, job_id: str, serial: int, limit: int) -> Sequence[Any]:
        """The trials that were recorded after `serial`, in order of arrival."""
        query = _trials_of(job_id).add_columns(TrialRow.created_at).where(TrialRow.serial > serial)
        return self._rows(query.order_by(TrialRow.serial).limit(limit))

    def outer_trials(self, job_id: str) -> dict[int, list[Trial]]:
        with self._database() as session:
            return read_outer_trials(session, job_id)

    def scores(self, job_id: str) -> dict[Key, bytes]:
        with self._database() as session:
            return read_scores(session, job_id)

    def last_trial(self, job_id: str) -> int:
        """The serial of the job's latest trial, or 0 if it has none."""
        query = select(func.max(TrialRow.serial)).where(TrialRow.job_id == job_id)
        return self._rows(query)[0][0] or 0

    def _end(self, job_id: str, **values: Any) -> None:
        unfinished = update(JobRow).where(JobRow.id == job_id, JobRow.state.in_(UNFINISHED))
        with self._database.begin() as session:
            session.execute(unfinished.values(finished_at=now(), lease=None, **values))
            drop_unneeded_state(session)

    def _rows(self, query: Select) -> Sequence[Any]:
        with self._database() as session:
            return session.connection().execute(query).all()


def _insert(session: Session, row: JobRow, inherited: Inherited | None) -> None:
    session.add(row)
    session.flush()
    if inherited:
        inherit(session, row, inherited)


def _trials_of(job_id: str) -> Select:
    record = cast(TrialRow.record, Text).label("record")
    return select(TrialRow.serial, TrialRow.position, record).where(TrialRow.job_id == job_id)


def check_room(session: Session, limit: int) -> None:
    """Refuse if the queue has `limit` entries. All of a sweep's jobs are one entry."""
    entries = func.count(func.coalesce(JobRow.sweep_id, JobRow.id).distinct())
    queued = select(entries).where(*_SUBMITTED, JobRow.state == JobState.QUEUED)
    if session.execute(queued).scalar_one() >= limit:
        raise QueueFull("The queue is full. ROLLTUNE_MAX_QUEUED_JOBS sets its length.")


def erase_jobs(session: Session, files: Files, *chosen: ColumnElement[bool]) -> list[str]:
    """Delete the chosen jobs that have ended, and return their ids. The mirror drops the rows."""
    ended = *chosen, JobRow.state.not_in(UNFINISHED)
    gone = update(JobRow).values(deleted=True, mirrored=False, result=None, idempotency_key=None)
    erased = list(session.scalars(gone.where(*ended).returning(JobRow.id)))
    for table in (TrialRow, OuterTrialRow, HeldOutScoresRow, LogEntryRow):
        session.execute(delete(table).where(table.job_id.in_(select(JobRow.id).where(*ended))))
    for job_id in erased:
        files.forget(session, f"jobs/{job_id}")
    return erased


def hold_datasets(session: Session, spec: dict[str, Any]) -> None:
    """Lock the spec's data sets against deletion until the transaction ends."""
    for field in ("dataset", "test_dataset"):
        held = select(DatasetRow.id).where(DatasetRow.id == spec[field]).with_for_update(read=True)
        if spec[field] and not session.scalar(held):
            raise InputError(f"{field}: The data set has just been deleted.")
