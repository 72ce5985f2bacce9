"""Studies and their trials."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from rolltune.roll.errors import InputError
from rolltune.service.store.database import Database, newest_first
from rolltune.service.store.errors import NotFound
from rolltune.service.store.schema import StudyRow, StudyTrialRow, StudyTrialState, now
from rolltune.tuners.space import Params
from rolltune.tuners.spec.study import StudySpec


class StudyRecord:
    """One study, within a transaction. A pending trial counts as expired once its time is up."""

    def __init__(self, session: Session, row: StudyRow) -> None:
        self.row = row
        self.spec = StudySpec.model_validate(row.spec)
        self.now = now()
        self._session = session
        self._own = StudyTrialRow.study_id == row.id
        self._is_pending = StudyTrialRow.state == StudyTrialState.PENDING
        self._is_expired = self._is_pending & (StudyTrialRow.expires_at <= self.now)

    def state_of(self, trial: StudyTrialRow) -> StudyTrialState:
        is_overdue = trial.state == StudyTrialState.PENDING and trial.expires_at <= self.now
        return StudyTrialState.EXPIRED if is_overdue else StudyTrialState(trial.state)

    def counts(self) -> dict[StudyTrialState, int]:
        query = select(StudyTrialRow.state, func.count()).where(self._own)
        stored = dict(self._session.execute(query.group_by(StudyTrialRow.state)).tuples().all())
        counts = {state: stored.get(state, 0) for state in StudyTrialState}
        overdue = self._count(self._is_expired)
        counts[StudyTrialState.PENDING] -= overdue
        counts[StudyTrialState.EXPIRED] += overdue
        return counts

    def next_number(self) -> int:
        last = self._session.scalar(select(func.max(StudyTrialRow.number)).where(self._own))
        return 0 if last is None else last + 1

    def configurations_left(self) -> float:
        """The configurations left in the budget. Repeats of expired trials do not count."""
        repeats = self._count(StudyTrialRow.repeats.is_not(None))
        return self.spec.budget - (self.next_number() - repeats)

    def is_finished(self) -> bool:
        """Whether there is nothing more to hand out, or to wait for."""
        awaited = ~self._is_expired | StudyTrialRow.repeats.is_(None)
        return self.configurations_left() <= 0 and not self._count(self._is_pending & awaited)

    def best(self) -> StudyTrialRow | None:
        value = StudyTrialRow.value
        order = value.desc() if self.spec.direction == "maximize" else value.asc()
        query = self._trials(StudyTrialRow.state == StudyTrialState.SUCCEEDED)
        return self._session.scalar(query.order_by(order, StudyTrialRow.number).limit(1))

    def trial(self, number: int) -> StudyTrialRow | None:
        return self._session.get(StudyTrialRow, (self.row.id, number))

    def trials(self, limit: int, after: int | None) -> list[StudyTrialRow]:
        return self._by_number(StudyTrialRow.number > (-1 if after is None else after), limit)

    def overdue(self) -> list[StudyTrialRow]:
        return self._by_number(self._is_expired)

    def changed_since(self, change: int) -> list[StudyTrialRow]:
        query = self._trials(StudyTrialRow.change > change)
        return list(
            self._session.scalars(query.order_by(StudyTrialRow.change, StudyTrialRow.number))
        )

    def add(self, number: int, params: Params, repeats: int | None = None) -> StudyTrialRow:
        trial = StudyTrialRow(
            study_id=self.row.id,
            number=number,
            params=params,
            state=StudyTrialState.PENDING,
            repeats=repeats,
            change=self.row.changes,
            expires_at=self.now + timedelta(seconds=self.spec.expire_after_s),
        )
        self._session.add(trial)
        return trial

    def end(
        self,
        trial: StudyTrialRow,
        state: StudyTrialState,
        value: float | None = None,
        error: str | None = None,
    ) -> None:
        trial.state, trial.value, trial.error, trial.change = state, value, error, self.row.changes

    def _trials(self, condition: ColumnElement[bool]) -> Select[Any]:
        return select(StudyTrialRow).where(self._own, condition)

    def _by_number(
        self, condition: ColumnElement[bool], limit: int | None = None
    ) -> list[StudyTrialRow]:
        query = self._trials(condition).order_by(StudyTrialRow.number).limit(limit)
        return list(self._session.scalars(query))

    def _count(self, condition: ColumnElement[bool]) -> int:
        return self._session.execute(select(func.count()).where(self._own, condition)).scalar_one()


class StudyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, spec: StudySpec, key: str | None = None) -> str:
        """Create a study and return its id. The same idempotency key gives the same study."""
        study_id = sha256(key.encode()).hexdigest()[:16] if key else secrets.token_hex(8)
        with suppress(IntegrityError), self._database.begin() as session:
            session.add(StudyRow(id=study_id, spec=spec.model_dump(mode="json"), changes=0))
        with self.reading(study_id) as study:
            if study.spec != spec:
                raise InputError("Idempotency-Key: This key was used for another study.")
        return study_id

    def newest(self, limit: int, before: int | None) -> list[StudyRow]:
        query = newest_first(select(StudyRow), StudyRow.serial, limit, before)
        with self._database() as session:
            return list(session.scalars(query))

    @contextmanager
    def reading(self, study_id: str) -> Iterator[StudyRecord]:
        with self._database() as session:
            yield _record(session, study_id)

    @contextmanager
    def changing(self, study_id: str) -> Iterator[StudyRecord]:
        """Yield a study for writing. The change is counted first, which locks out other writers."""
        with self._database.begin() as session:
            count = update(StudyRow).where(StudyRow.id == study_id)
            session.execute(count.values(changes=StudyRow.changes + 1))
            yield _record(session, study_id)


def _record(session: Session, study_id: str) -> StudyRecord:
    row = session.scalar(select(StudyRow).where(StudyRow.id == study_id))
    if row is None:
        raise NotFound(f"There is no study with the id {study_id!r}.")
    return StudyRecord(session, row)
