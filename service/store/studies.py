"""Studies and their trials."""

import math
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from rolltune.roll.errors import InputError
from rolltune.service.store.database import Database, shrink
from rolltune.service.store.schema import (
    StudyAskRow,
    StudyRow,
    StudyTrialRow,
    StudyTrialState,
    now,
)
from rolltune.service.store.study_summaries import StudySummaries, no_such_study
from rolltune.tuners.space import Params, Space
from rolltune.tuners.space.strict_model import STORED
from rolltune.tuners.spec.study import StudySpec


class StudyRecord:
    """One study, within a transaction. A pending trial counts as expired once its time is up."""

    def __init__(self, session: Session, row: StudyRow) -> None:
        self.row = row
        self.now = now()
        self._session = session
        self._own = StudyTrialRow.study_id == row.id
        self._is_pending = StudyTrialRow.state == StudyTrialState.PENDING
        self._is_expired = self._is_pending & (StudyTrialRow.expires_at <= self.now)

    def read_spec(self) -> StudySpec:
        """Load and parse the spec, which is slow for a large one."""
        return StudySpec.model_validate(self.row.spec, context=STORED)

    def next_number(self) -> int:
        last = self._session.scalar(select(func.max(StudyTrialRow.number)).where(self._own))
        return 0 if last is None else last + 1

    def configurations_left(self) -> float:
        """The configurations left in the budget. Repeats of expired trials do not count."""
        budget = min(self.row.trials_wanted or math.inf, self.row.space_size or math.inf)
        return budget - (self.next_number() - self._count(StudyTrialRow.repeats.is_not(None)))

    def is_finished(self) -> bool:
        """Whether there is nothing more to hand out, or to wait for."""
        awaited = ~self._is_expired | StudyTrialRow.repeats.is_(None)
        return self.configurations_left() <= 0 and not self._count(self._is_pending & awaited)

    def trial(self, number: int) -> StudyTrialRow | None:
        return self._session.get(StudyTrialRow, (self.row.id, number))

    def trials(self, numbers: range) -> list[StudyTrialRow]:
        return self._by_number(StudyTrialRow.number.between(numbers.start, numbers.stop - 1))

    def overdue_first_tries(self, limit: int) -> list[StudyTrialRow]:
        return self._by_number(self._is_expired & StudyTrialRow.repeats.is_(None), limit)

    def expire_overdue_repeats(self) -> None:
        overdue = self._own, self._is_expired, StudyTrialRow.repeats.is_not(None)
        expired = {"state": StudyTrialState.EXPIRED, "change": self.row.changes}
        query = update(StudyTrialRow).where(*overdue).values(expired)
        self._session.execute(query, execution_options={"synchronize_session": False})

    def changed_since(self, change: int) -> Iterator[StudyTrialRow]:
        query = self._trials(StudyTrialRow.change > change)
        query = query.order_by(StudyTrialRow.change, StudyTrialRow.number)
        return iter(self._session.scalars(query, execution_options={"yield_per": 1000}))

    def add(self, number: int, params: Params, life_s: float, repeats: int | None = None) -> None:
        trial = StudyTrialRow(
            study_id=self.row.id,
            number=number,
            params=params,
            state=StudyTrialState.PENDING,
            repeats=repeats,
            change=self.row.changes,
            expires_at=self.now + timedelta(seconds=life_s),
        )
        self._session.add(trial)

    def end(
        self,
        trial: StudyTrialRow,
        state: StudyTrialState,
        value: float | None = None,
        error: str | None = None,
    ) -> None:
        trial.state, trial.value, trial.error, trial.change = state, value, error, self.row.changes

    def asked_with(self, key: str | None, count: int) -> range | None:
        """The numbers of the trials that an earlier ask with this idempotency key was given."""
        if key is None or (ask := self._session.get(StudyAskRow, (self.row.id, key))) is None:
            return None
        if ask.wanted != count:
            raise InputError(
                f"Idempotency-Key: This key was used to ask for {ask.wanted} trial(s)."
            )
        return range(ask.start, ask.stop)

    def note_ask(self, key: str, count: int, numbers: range) -> None:
        start, stop = numbers.start, numbers.stop
        self._session.add(
            StudyAskRow(study_id=self.row.id, key=key, wanted=count, start=start, stop=stop)
        )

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
        self.summaries = StudySummaries(database)

    def add(self, spec: StudySpec, key: str | None = None, owner: str | None = None) -> str:
        """Create a study and return its id. The same idempotency key gives the same study."""
        study_id = sha256(key.encode()).hexdigest()[:16] if key else secrets.token_hex(8)
        size = Space(spec.space).size
        row = StudyRow(
            id=study_id,
            spec=spec.model_dump(mode="json"),
            direction=spec.direction,
            trials_wanted=spec.trials,
            space_size=size if math.isfinite(size) else None,
            changes=0,
            owner=owner,
        )
        with suppress(IntegrityError):
            with self._database.begin() as session:
                session.add(row)
            return study_id
        with self.reading(study_id) as study:
            if study.read_spec() != spec:
                raise InputError("Idempotency-Key: This key was used for another study.")
        return study_id

    def delete(self, study_id: str) -> None:
        with self._database.begin() as session:
            _locked(session, study_id)
            for table in (StudyAskRow, StudyTrialRow):
                session.execute(delete(table).where(table.study_id == study_id))
            session.execute(delete(StudyRow).where(StudyRow.id == study_id))
        shrink(self._database)

    @contextmanager
    def reading(self, study_id: str) -> Iterator[StudyRecord]:
        with self._database() as session:
            yield _record(session, study_id)

    @contextmanager
    def changing(self, study_id: str) -> Iterator[StudyRecord]:
        with self._database.begin() as session:
            yield _locked(session, study_id)


def _locked(session: Session, study_id: str) -> StudyRecord:
    """A study for writing. The change is counted first, which locks out other writers."""
    count = update(StudyRow).where(StudyRow.id == study_id)
    session.execute(count.values(changes=StudyRow.changes + 1))
    return _record(session, study_id)


def _record(session: Session, study_id: str) -> StudyRecord:
    row = session.scalar(select(StudyRow).where(StudyRow.id == study_id))
    if row is None:
        raise no_such_study(study_id)
    return StudyRecord(session, row)
