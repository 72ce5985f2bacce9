"""Reading studies and their trials for display. No spec is parsed, as one may be megabytes long."""

import math
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, and_, case, cast, func, select
from sqlalchemy.orm import aliased

from rolltune.service.store.database import Database, having, newest_first
from rolltune.service.store.errors import NotFound
from rolltune.service.store.schema import StudyRow, StudyTrialRow, StudyTrialState, now


@dataclass(frozen=True)
class StudySummary:
    """`spec` is the stored JSON, and `counts` holds the number of trials in each state."""

    serial: int
    id: str
    spec: str
    trials_wanted: int | None
    space_size: float
    counts: dict[StudyTrialState, int]
    is_finished: bool
    best: StudyTrialRow | None
    owner: str | None
    created_at: datetime


class StudySummaries:
    """The lists are lazy, so that a page can end after any row. Close them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def one(self, study_id: str) -> StudySummary:
        with closing(self._summaries(_query().where(StudyRow.id == study_id))) as found:
            for summary in found:
                return summary
        raise no_such_study(study_id)

    def owner_of(self, study_id: str) -> str | None:
        with self._database() as session:
            found = session.execute(select(StudyRow.owner).where(StudyRow.id == study_id)).first()
        if found is None:
            raise no_such_study(study_id)
        return found.owner

    def newest(
        self, limit: int, before: int | None, owner: str | None = None
    ) -> Generator[StudySummary, None, None]:
        query = _query().where(*having(StudyRow, owner=owner))
        return self._summaries(newest_first(query, StudyRow.serial, limit, before))

    def trials(
        self, study_id: str, limit: int, after: int | None
    ) -> Generator[StudyTrialRow, None, None]:
        query = select(StudyTrialRow).where(
            StudyTrialRow.study_id == study_id,
            StudyTrialRow.number > (-1 if after is None else after),
        )
        query = query.order_by(StudyTrialRow.number).limit(limit)
        with self._database() as session:
            if session.scalar(select(StudyRow.serial).where(StudyRow.id == study_id)) is None:
                raise no_such_study(study_id)
            with session.scalars(query, execution_options={"yield_per": 100}) as trials:
                yield from trials

    def _summaries(self, query: Select) -> Generator[StudySummary, None, None]:
        with (
            self._database() as session,
            session.execute(query, execution_options={"yield_per": 4}) as rows,
        ):
            yield from map(_summary, rows)


def no_such_study(study_id: str) -> NotFound:
    return NotFound(f"There is no study with the id {study_id!r}.")


def _query() -> Select:
    trial, best = StudyTrialRow, aliased(StudyTrialRow, name="best")
    own = trial.study_id == StudyRow.id

    def count(*conditions: ColumnElement[bool]) -> Any:
        return select(func.count()).where(own, *conditions).scalar_subquery()

    def first_by(order: Any) -> Any:
        query = select(trial.number).where(own, trial.state == StudyTrialState.SUCCEEDED)
        return query.order_by(order, trial.number).limit(1).correlate(StudyRow).scalar_subquery()

    is_overdue = (trial.state == StudyTrialState.PENDING) & (trial.expires_at <= now())
    is_repeat = trial.repeats.is_not(None)
    best_number = case(
        (StudyRow.direction == "maximize", first_by(trial.value.desc())),
        else_=first_by(trial.value.asc()),
    )
    return select(
        StudyRow.serial,
        StudyRow.id,
        cast(StudyRow.spec, Text).label("spec"),
        StudyRow.trials_wanted,
        StudyRow.space_size,
        StudyRow.owner,
        StudyRow.created_at,
        *(count(trial.state == state).label(state) for state in StudyTrialState),
        count(is_overdue).label("overdue"),
        count(is_repeat).label("repeats"),
        count(is_overdue, is_repeat).label("overdue_repeats"),
        best,
    ).outerjoin_from(StudyRow, best, and_(best.study_id == StudyRow.id, best.number == best_number))


def _summary(row: Any) -> StudySummary:
    counts = {state: getattr(row, state) for state in StudyTrialState}
    size = row.space_size or math.inf
    is_spent = sum(counts.values()) - row.repeats >= min(row.trials_wanted or math.inf, size)
    # A first try that is overdue is still to be handed out once more.
    awaited = counts[StudyTrialState.PENDING] - row.overdue_repeats
    counts[StudyTrialState.PENDING] -= row.overdue
    counts[StudyTrialState.EXPIRED] += row.overdue
    return StudySummary(
        row.serial,
        row.id,
        row.spec,
        row.trials_wanted,
        size,
        counts,
        is_spent and not awaited,
        row.best,
        row.owner,
        row.created_at,
    )
