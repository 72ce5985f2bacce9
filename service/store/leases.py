"""The job queue, its leases, and a running job's writes, which are fenced by its lease."""

import secrets
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from sqlalchemy import ColumnElement, and_, delete, false, func, insert, or_, select, true, update
from sqlalchemy.orm import Session

from rolltune.service.store.database import Database, database_time
from rolltune.service.store.errors import LeaseLost
from rolltune.service.store.files import Files
from rolltune.service.store.queue_order import entries_in_turn, first_in_turn, places_held
from rolltune.service.store.resume_state import change_scores, drop_unneeded_state
from rolltune.service.store.schema import (
    UNFINISHED,
    JobRow,
    JobState,
    Origin,
    OuterTrialRow,
    SweepRow,
    TrialRow,
    now,
)
from rolltune.tuners.executors.ray.shares import Node
from rolltune.tuners.preparation.problem import DELIVERED
from rolltune.tuners.results import BestSoFar, Result, Trial
from rolltune.tuners.scheduling.score_store import Key
from rolltune.tuners.spec import Resources, Spec

_TERM = timedelta(seconds=8)
_MOST_CRASHES = 5


@dataclass(frozen=True)
class Lease:
    job_id: str
    token: str


class Leases:
    """The queue is that of the servers, or else that of the one command that runs `sweep_id`."""

    def __init__(self, database: Database, files: Files, sweep_id: str | None = None) -> None:
        self._database = database
        self._files = files
        is_ours = JobRow.sweep_id == sweep_id if sweep_id else JobRow.origin == Origin.SERVER
        self._in_the_queue = is_ours & JobRow.state.in_(UNFINISHED)

    def of_sweep(self, sweep_id: str) -> Self:
        return type(self)(self._database, self._files, sweep_id)

    def waiting(self) -> list[str]:
        """The ids of the jobs with no live lease, in queue order. A sweep stands for its jobs."""
        with self._database() as session:
            return entries_in_turn(session, self._free(session), self._leased(session))

    def places(self) -> Counter[str | None]:
        with self._database() as session:
            return places_held(session, self._leased(session))

    def next_for(
        self,
        nodes: Sequence[Node] | None,
        besides: Collection[str],
        owners: Collection[str | None] = (),
    ) -> JobRow | None:
        """The first waiting job whose workers fit one of the nodes, if any are given. Or None.

        `besides` holds the ids of jobs, and of whole sweeps, to pass over. With `owners`, only
        their jobs count.
        """
        sizes = {(node.cpus, node.gpus) for node in nodes or ()}
        fits = or_(
            true() if nodes is None else false(),
            *((JobRow.cpus <= c) & (JobRow.gpus <= g) for c, g in sizes),
        )
        others = JobRow.id.not_in(besides), func.coalesce(JobRow.sweep_id, "").not_in(besides)
        with self._database() as session:
            theirs = or_(false(), *(JobRow.owner == name for name in owners)) if owners else true()
            is_waiting = and_(self._free(session), fits, theirs, *others)
            return first_in_turn(session, is_waiting, self._leased(session))

    def backlog(self, slots: int, most_jobs: Callable[[int], int]) -> dict[Resources, int]:
        """How many workers of each size the waiting jobs could use.

        Only those count that would start: `slots` lone jobs, or `most_jobs(table_bytes)` of a
        sweep, less those that run.
        """
        workers, keys = Counter[Resources](), (JobRow.sweep_id, JobRow.cpus, JobRow.gpus)
        with self._database() as session:
            is_free = self._free(session)
            waiting = func.count().filter(is_free), func.sum(JobRow.width).filter(is_free)
            query = select(*keys, func.count(), *waiting, func.max(JobRow.table_bytes))
            found = session.execute(query.where(self._in_the_queue).group_by(*keys)).all()
        for sweep_id, cpus, gpus, unfinished, jobs, width, table_bytes in found:
            limit = most_jobs(table_bytes) if sweep_id else slots
            if (counted := min(jobs, limit - (unfinished - jobs))) > 0:
                workers[Resources(cpus=cpus, gpus=gpus)] += width * counted // jobs
        return dict(workers)

    def running_width(self, sweep_id: str) -> int:
        """The sum of the widths of a sweep's leased jobs, on every replica."""
        running = JobRow.sweep_id == sweep_id, JobRow.state == JobState.RUNNING
        with self._database() as session:
            query = select(func.sum(JobRow.width)).where(*running, ~self._free(session))
            return session.scalar(query) or 0

    def any_is_held(self) -> bool:
        with self._database() as session:
            held = select(JobRow.id).where(self._leased(session))
            return session.scalar(held.limit(1)) is not None

    def take(self, job_id: str) -> Lease | None:
        """Lease a waiting job. Returns None if another server took it first."""
        its_sweep = select(JobRow.sweep_id).where(JobRow.id == job_id).scalar_subquery()
        served = update(SweepRow).where(SweepRow.id == its_sweep, SweepRow.state.in_(UNFINISHED))
        started = func.coalesce(SweepRow.started_at, at := now())
        with self._database.begin() as session:
            # The sweep's row is locked before its job's, as it is by every change to a sweep.
            session.execute(served.values(state=JobState.RUNNING, served_at=at, started_at=started))
            return _grant(session, job_id, self._free(session))

    def take_over(self, job_id: str) -> Lease:
        """Lease a job of `rolltune tune`, even one that has failed or been cancelled.

        The caller must hold the job's lock.
        """
        anew = {"error": None, "finished_at": None, "mirrored": False, "mirror_error": None}
        with self._database.begin() as session:
            lease = _grant(session, job_id, JobRow.origin == Origin.COMMAND, **anew)
        assert lease is not None
        return lease

    def still_held(self, leases: Collection[Lease]) -> set[str]:
        """The job ids of those leases that are still held."""
        with self._database() as session:
            return set(session.scalars(select(JobRow.id).where(_held(*leases))))

    def renew(self, leases: Collection[Lease]) -> None:
        with self._database.begin() as session:
            ends_at = database_time(session) + _TERM
            session.execute(update(JobRow).where(_held(*leases)).values(lease_ends_at=ends_at))

    def release(self, lease: Lease) -> None:
        self._change(_held(lease), lease=None)

    def release_all(self) -> None:
        """Release every lease in the queue. Only for a process that alone serves it."""
        self._change(self._in_the_queue, JobRow.lease.is_not(None), lease=None)

    def note_crash(self, lease: Lease, cause: str) -> None:
        """Release a crashed job to be resumed, or fail it if it keeps crashing without progress."""
        error = f"The job was interrupted {_MOST_CRASHES} times in a row. {cause}"
        self._change(_held(lease), JobRow.crashes + 1 >= _MOST_CRASHES, **_failure(error))
        self._change(_held(lease), lease=None, crashes=JobRow.crashes + 1)

    def note_wait(self, lease: Lease, reason: str | None) -> None:
        self._change(_held(lease), waiting=reason)

    def fail(self, lease: Lease, error: str) -> None:
        self._change(_held(lease), **_failure(error))

    def add_trials(
        self,
        lease: Lease,
        spec: Spec,
        trials: Sequence[Trial],
        seconds_used: float,
        best: BestSoFar | None = None,
        scores: Mapping[Key, bytes | None] | None = None,
        outer_fold: int = DELIVERED,
    ) -> None:
        """Record a pack's trials and the changes to the job's score store, all or none."""
        rows = {spec.methods.index(t.method) * spec.trials + t.number: t for t in trials}
        owner: dict[str, Any] = {"job_id": lease.job_id}
        table: type[TrialRow | OuterTrialRow] = TrialRow
        count = JobRow.trials_done
        if outer_fold != DELIVERED:
            owner["fold"], table, count = outer_fold, OuterTrialRow, JobRow.outer_trials_done
        # These positions can be taken already only if another version of rolltune began the job.
        again = delete(table).filter_by(**owner).where(table.position.in_(rows))
        records = [
            owner | {"position": position, "record": trial.model_dump(mode="json")}
            for position, trial in rows.items()
        ]
        progress = {"seconds_used": seconds_used, "best": best and best.model_dump(), "crashes": 0}
        with self._database.begin() as session:
            _fence(session, lease, **{count.key: count + len(rows)}, **progress)
            if replaced := len(session.scalars(again.returning(table.position)).all()):
                _fence(session, lease, **{count.key: count - replaced})
            if records:
                session.execute(insert(table), records)
            change_scores(session, lease.job_id, scores or {})

    def succeed(self, lease: Lease, result: Result, staged_output: Path, **values: Any) -> None:
        stored = result.model_dump(mode="json")
        with self._database.begin() as session:
            _fence(session, lease, result=stored, **_ending(JobState.SUCCEEDED), **values)
            drop_unneeded_state(session)
            self._files.keep(session, f"jobs/{lease.job_id}", staged_output)

    def _free(self, session: Session) -> ColumnElement[bool]:
        is_over = JobRow.lease.is_(None) | (JobRow.lease_ends_at < database_time(session))
        return self._in_the_queue & is_over

    def _leased(self, session: Session) -> ColumnElement[bool]:
        return self._in_the_queue & (JobRow.state == JobState.RUNNING) & ~self._free(session)

    def _change(self, *conditions: ColumnElement[bool], **values: Any) -> None:
        with self._database.begin() as session:
            session.execute(update(JobRow).where(*conditions).values(**values))
            if "state" in values:
                drop_unneeded_state(session)


def _held(*leases: Lease) -> ColumnElement[bool]:
    ids, tokens = [lease.job_id for lease in leases], [lease.token for lease in leases]
    return JobRow.id.in_(ids) & JobRow.lease.in_(tokens)


def _grant(
    session: Session, job_id: str, condition: ColumnElement[bool], **values: Any
) -> Lease | None:
    lease, at = Lease(job_id, secrets.token_hex(8)), database_time(session)
    values |= {"state": JobState.RUNNING, "started_at": func.coalesce(JobRow.started_at, at)}
    values |= {"lease": lease.token, "lease_ends_at": at + _TERM, "waiting": None}
    granted = update(JobRow).where(JobRow.id == job_id, condition).values(values)
    return lease if session.scalar(granted.returning(JobRow.id)) else None


def _fence(session: Session, held: Lease, **values: Any) -> None:
    """Update the job's row if the lease is still held, or else raise `LeaseLost`.

    The update also locks the row, so the job's trials get their serials in commit order.
    """
    if not session.scalar(update(JobRow).where(_held(held)).values(values).returning(JobRow.id)):
        raise LeaseLost("The job has been ended or taken over elsewhere.")


def _ending(state: JobState) -> dict[str, Any]:
    return {"state": state, "finished_at": now(), "lease": None}


def _failure(error: str) -> dict[str, Any]:
    return _ending(JobState.FAILED) | {"error": error.replace("\0", "")}
