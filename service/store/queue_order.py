"""Whose turn it is in the queue. Owners take turns, and each one's jobs go by priority and age."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count
from typing import Any

from sqlalchemy import ColumnElement, func, outerjoin, select
from sqlalchemy.orm import Session

from rolltune.service.store.schema import JobRow, SweepRow

_WITH_SWEEPS = outerjoin(JobRow, SweepRow, JobRow.sweep_id == SweepRow.id)
# A sweep stands for all its jobs.
_ENTRY = func.coalesce(JobRow.sweep_id, JobRow.id)
# A sweep goes to the back of the queue whenever it starts a job, so others get their turns.
_SINCE = func.coalesce(SweepRow.served_at, JobRow.created_at)
_STANDING = func.max(JobRow.standing).label("standing")
_SERIAL = func.min(JobRow.serial).label("serial")
_NEVER = datetime.min.replace(tzinfo=UTC)


def entries_in_turn(
    session: Session, is_waiting: ColumnElement[bool], is_running: ColumnElement[bool]
) -> list[str]:
    """The ids of the waiting lone jobs and sweeps, in the order in which they would start."""
    order = _STANDING.desc(), func.max(JobRow.priority).desc(), func.min(_SINCE), _SERIAL
    query = select(_ENTRY.label("id"), JobRow.owner, _STANDING, _SERIAL).select_from(_WITH_SWEEPS)
    query = query.where(is_waiting).group_by(_ENTRY, JobRow.owner)
    entries = session.execute(query.order_by(*order)).all()
    return [entry.id for entry in _by_turn(session, entries, is_running)]


def first_in_turn(
    session: Session, is_waiting: ColumnElement[bool], is_running: ColumnElement[bool]
) -> JobRow | None:
    owners = select(JobRow.owner, _STANDING, _SERIAL).where(is_waiting).group_by(JobRow.owner)
    if not (in_turn := _by_turn(session, session.execute(owners).all(), is_running)):
        return None
    order = JobRow.standing.desc(), JobRow.priority.desc(), _SINCE, JobRow.serial
    query = select(JobRow.id).select_from(_WITH_SWEEPS).order_by(*order).limit(1)
    first = session.scalar(query.where(is_waiting, JobRow.owner == in_turn[0].owner))
    return session.scalar(select(JobRow).where(JobRow.id == first))


def places_held(session: Session, is_running: ColumnElement[bool]) -> Counter[str | None]:
    """How many lone jobs and sweeps each owner has running, on all the replicas."""
    query = select(JobRow.owner, func.count(_ENTRY.distinct())).where(is_running)
    return Counter(dict(session.execute(query.group_by(JobRow.owner)).all()))


def _by_turn(
    session: Session, entries: Sequence[Any], is_running: ColumnElement[bool]
) -> Sequence[Any]:
    """Interleave the owners' entries, which keep their order within each owner.

    At equal standing the owner with the fewest places goes first, and then the one who last started
    a job the longest ago, or has waited the longest.
    """
    if len(owners := {entry.owner for entry in entries}) < 2:
        return entries
    places, latest = places_held(session, is_running), select(func.max(JobRow.started_at))
    served = {o: session.scalar(latest.where(JobRow.owner == o)) or _NEVER for o in owners}
    oldest = {o: min(entry.serial for entry in entries if entry.owner == o) for o in owners}
    ahead = defaultdict[str | None, count](count)

    def turn(entry: Any) -> tuple[int, int, datetime, int]:
        owner = entry.owner
        return -entry.standing, places[owner] + next(ahead[owner]), served[owner], oldest[owner]

    return sorted(entries, key=turn)
