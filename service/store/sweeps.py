"""Sweeps. Their jobs are ordinary jobs, and `sweep_points` says which is which."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, exists, insert, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from rolltune.roll.errors import InputError
from rolltune.service.store.database import Database, having, newest_first, shrink
from rolltune.service.store.errors import Conflict
from rolltune.service.store.files import Files
from rolltune.service.store.jobs import (
    CheckedJob,
    check_room,
    erase_jobs,
    hold_datasets,
    new_job_id,
)
from rolltune.service.store.schema import (
    UNFINISHED,
    JobRow,
    JobState,
    Origin,
    SweepPointRow,
    SweepRow,
    now,
)
from rolltune.service.store.successors import successor_of
from rolltune.service.store.sweep_progress import SweepProgress, effort_of, read_progress
from rolltune.service.store.tokens import NAMELESS_ADMIN, Caller, check_cap
from rolltune.tuners.spec import Spec
from rolltune.tuners.sweeps.checks import keys_without_effect
from rolltune.tuners.sweeps.grid import Point, SweepSpec

_SUBMITTED = SweepRow.origin == Origin.SERVER, ~SweepRow.deleted
_IS_BUSY = exists().where(JobRow.sweep_id == SweepRow.id, JobRow.state.in_(UNFINISHED))
_IS_TO_CONCLUDE = ~SweepRow.has_answer & SweepRow.error.is_(None) & ~SweepRow.deleted & ~_IS_BUSY


def sweep_hash(request: SweepSpec) -> str:
    given = request.model_dump(mode="json", exclude_defaults=True)
    # The order of the grid's keys numbers the jobs.
    return sha256(json.dumps([given, list(request.grid)], sort_keys=True).encode()).hexdigest()


def new_sweep(request: SweepSpec, origin: Origin, mlflow_destination: str) -> SweepRow:
    return SweepRow(
        id=new_job_id(),
        origin=origin,
        state=JobState.QUEUED,
        name=request.name,
        request_hash=sweep_hash(request),
        mlflow_destination=mlflow_destination,
        spec=request.model_dump(mode="json"),
    )


class SweepStore:
    def __init__(self, database: Database, files: Files) -> None:
        self._database, self._files = database, files

    def add(
        self,
        sweep: SweepRow,
        points: Sequence[Point],
        checks: Sequence[CheckedJob],
        most_queued: int | None = None,
        by: Caller = NAMELESS_ADMIN,
    ) -> str:
        """Store a sweep and all its jobs, or nothing. A server's gives `most_queued`.

        Returns its id, or that of an earlier sweep with its idempotency key.
        """
        jobs, places, sweep.owner = [], [], by.name
        for point, checked in zip(points, checks, strict=True):
            spec = checked.spec.model_copy(update=keys_without_effect(point.spec))
            job = replace(checked, spec=spec).row(
                Origin(sweep.origin), point.spec, sweep.mlflow_destination, by
            )
            job.sweep_id = sweep.id
            jobs.append(job)
            places.append(
                {"sweep_id": sweep.id, "number": point.number, "job_id": job.id}
                | {"table_name": point.table, "settings": point.settings}
                | {"effort": effort_of(job, checked.rows)}
            )
        try:
            with self._database.begin() as session:
                session.add_all([sweep, *jobs])
                session.flush()
                session.execute(insert(SweepPointRow), places)
                _admit(session, jobs, most_queued)
        except IntegrityError:
            if earlier := self.submitted_with(sweep.idempotency_key, sweep.request_hash):
                return earlier
            raise
        return sweep.id

    def submitted_with(self, key: str | None, request_hash: str) -> str | None:
        found = self._sweeps(select(SweepRow).where(SweepRow.idempotency_key == key)) if key else []
        if found and found[0].request_hash != request_hash:
            raise InputError("Idempotency-Key: This key was used for a sweep with another spec.")
        return found[0].id if found else None

    def get(self, sweep_id: str) -> SweepRow | None:
        return next(iter(self._sweeps(select(SweepRow).where(SweepRow.id == sweep_id))), None)

    def submitted(self, sweep_id: str) -> SweepRow | None:
        query = select(SweepRow).where(*_SUBMITTED, SweepRow.id == sweep_id)
        return next(iter(self._sweeps(query)), None)

    def newest(
        self, limit: int, before: int | None, state: str | None, owner: str | None = None
    ) -> Sequence[SweepRow]:
        query = select(SweepRow).where(*_SUBMITTED, *having(SweepRow, state=state, owner=owner))
        return self._sweeps(newest_first(query, SweepRow.serial, limit, before))

    def latest_command(self, folder: Path) -> SweepRow | None:
        """The sweep that `rolltune sweep` last wrote to this folder."""
        query = select(SweepRow).where(SweepRow.folder == folder.as_uri())
        return next(iter(self._sweeps(newest_first(query, SweepRow.serial, 1, None))), None)

    def progress(self, sweep_id: str) -> SweepProgress:
        with self._database() as session:
            return read_progress(session, sweep_id)

    def job_ids(self, sweep_id: str, *states: JobState, limit: int | None = None) -> list[str]:
        """In the grid's order. With `states`, only those of the jobs in one of them."""
        query = select(SweepPointRow.job_id).where(SweepPointRow.sweep_id == sweep_id)
        query = query.join(JobRow).where(JobRow.state.in_(states)) if states else query
        with self._database() as session:
            return list(session.scalars(query.order_by(SweepPointRow.number).limit(limit)))

    def points(self, sweep_id: str, number: int | None = None) -> Iterator[tuple[Point, JobRow]]:
        """Each point with its job, or only the one with this number. They are read lazily."""
        chosen = [] if number is None else [SweepPointRow.number == number]
        return self._points(SweepPointRow.sweep_id == sweep_id, *chosen)

    def point_of(self, job_id: str) -> Point:
        ((point, _),) = self._points(SweepPointRow.job_id == job_id)
        return point

    def cancel(self, sweep_id: str) -> None:
        ended = {"state": JobState.CANCELLED, "finished_at": now()}
        sweep = update(SweepRow).where(SweepRow.id == sweep_id, SweepRow.state.in_(UNFINISHED))
        jobs = update(JobRow).where(JobRow.sweep_id == sweep_id, JobRow.state.in_(UNFINISHED))
        with self._database.begin() as session:
            session.execute(sweep.values(ended))
            # A job that never began has nothing for MLflow.
            session.execute(jobs.values(**ended, lease=None, mirrored=JobRow.started_at.is_(None)))

    def run_again(
        self,
        sweep_id: str,
        also: Collection[str] = (),
        most_queued: int | None = None,
        by: Caller = NAMELESS_ADMIN,
    ) -> None:
        """Replace the failed and the cancelled jobs, and those in `also`, with new ones."""
        unsuccessful = JobRow.state.in_([JobState.FAILED, JobState.CANCELLED]) | JobRow.id.in_(also)
        chosen = select(JobRow).where(JobRow.sweep_id == sweep_id, ~JobRow.deleted, unsuccessful)
        with self._database.begin() as session:
            sweep = _locked(session, sweep_id)
            if not (ended := session.scalars(chosen.order_by(JobRow.serial)).all()):
                # If its answer could not be written, that is tried again.
                if sweep.error and sweep.state == JobState.FAILED:
                    sweep.state = JobState.RUNNING
                sweep.error = None
                return
            jobs = [successor_of(session, job, by) for job in ended]
            for old, new in zip(ended, jobs, strict=True):
                place = update(SweepPointRow).where(SweepPointRow.job_id == old.id)
                session.execute(place.values(job_id=new.id))
            erase_jobs(session, self._files, JobRow.id.in_([job.id for job in ended]))
            _admit(session, jobs, most_queued)
            self._files.forget(session, _owner(sweep))
            sweep.state = JobState.RUNNING if sweep.started_at else JobState.QUEUED
            sweep.attempt, sweep.served_at = sweep.attempt + 1, now()
            sweep.has_answer = sweep.mirrored = False
            sweep.headline = sweep.error = sweep.finished_at = None

    def delete(self, sweep_id: str) -> None:
        with self._database.begin() as session:
            if (sweep := _locked(session, sweep_id)).state in UNFINISHED:
                raise Conflict("The sweep has not ended. Cancel it first.")
            sweep.deleted, sweep.mirrored, sweep.idempotency_key = True, False, None
            session.execute(delete(SweepPointRow).where(SweepPointRow.sweep_id == sweep_id))
            erase_jobs(session, self._files, JobRow.sweep_id == sweep_id)
            self._files.forget(session, _owner(sweep))
        shrink(self._database)

    def to_conclude(self) -> Sequence[SweepRow]:
        """The submitted sweeps whose jobs have all ended, and that have no answer yet."""
        return self._sweeps(select(SweepRow).where(*_SUBMITTED, _IS_TO_CONCLUDE))

    def conclude(self, sweep: SweepRow, staged: Path, headline: str, *, has_results: bool) -> None:
        """Store the answer, unless the sweep has changed since it was read."""
        with self._database.begin() as session:
            if _end(session, sweep, has_results, has_answer=True, headline=headline):
                self._files.keep(session, _owner(sweep), staged)

    def fail_to_conclude(self, sweep: SweepRow, error: str) -> None:
        with self._database.begin() as session:
            _end(session, sweep, False, error=error.replace("\0", ""))

    def folder(self, sweep: SweepRow) -> Path:
        """The folder with the answer's files."""
        return self._files.path(_owner(sweep))

    def _points(self, *chosen: ColumnElement[bool]) -> Iterator[tuple[Point, JobRow]]:
        query = select(SweepPointRow, JobRow).join(JobRow).where(*chosen)
        query = query.order_by(SweepPointRow.number).execution_options(yield_per=100)
        with self._database() as session:
            for row, job in session.execute(query):
                yield Point(row.number, row.table_name, row.settings, Spec.stored(job.spec)), job

    def _sweeps(self, query: Select) -> Sequence[SweepRow]:
        with self._database() as session:
            return session.scalars(query).all()


def _owner(sweep: SweepRow) -> str:
    # A replica caches a folder by its name, so each attempt's answer has its own.
    return f"sweeps/{sweep.id}-{sweep.attempt}"


def _locked(session: Session, sweep_id: str) -> SweepRow:
    """The sweep's row. An update locks it, on SQLite too."""
    same = update(SweepRow).where(SweepRow.id == sweep_id, ~SweepRow.deleted).values(deleted=False)
    if (sweep := session.scalar(same.returning(SweepRow))) is None:
        raise Conflict("The sweep has just been deleted.")
    return sweep


def _end(session: Session, sweep: SweepRow, has_results: bool, **values: Any) -> bool:
    if sweep.state in UNFINISHED:
        values["state"] = JobState.SUCCEEDED if has_results else JobState.FAILED
        values["finished_at"] = now()
    same = SweepRow.id == sweep.id, SweepRow.attempt == sweep.attempt, SweepRow.state == sweep.state
    ended = update(SweepRow).where(*same, _IS_TO_CONCLUDE).values(**values, mirrored=False)
    return session.scalar(ended.returning(SweepRow.id)) is not None


def _admit(session: Session, jobs: Sequence[JobRow], most_queued: int | None) -> None:
    if most_queued is not None:
        for spec in {(j.spec["dataset"], j.spec["test_dataset"]): j.spec for j in jobs}.values():
            hold_datasets(session, spec)
        check_room(session, most_queued + 1)
        check_cap(session, jobs[0].owner)
