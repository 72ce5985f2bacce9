"""Finding jobs, sweeps and data sets by words, for the pages' lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, or_, select

from rolltune.service.store.database import Database, having, newest_first
from rolltune.service.store.jobs import SUMMARY
from rolltune.service.store.schema import DatasetRow, JobRow, Origin, SweepRow


@dataclass(frozen=True)
class Sought:
    """Each of the `words` must be in a name, an owner or an id."""

    words: str | None = None
    state: str | None = None
    owner: str | None = None
    sweep_id: str | None = None


class Search:
    """Each method gives up to `limit` rows, newest first, from below the serial `before`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def jobs(self, limit: int, before: int | None, sought: Sought) -> Sequence[Any]:
        """A sweep's jobs would crowd the list, so only words or the sweep's id find them."""
        query = select(*SUMMARY).where(*_matching(JobRow, sought, JobRow.dataset_name))
        if sought.sweep_id or not sought.words:
            query = query.where(JobRow.sweep_id == sought.sweep_id)
        return self._rows(newest_first(query, JobRow.serial, limit, before))

    def sweeps(self, limit: int, before: int | None, sought: Sought) -> Sequence[SweepRow]:
        query = select(SweepRow).where(*_matching(SweepRow, sought))
        query = query.where(*having(SweepRow, id=sought.sweep_id))
        found = self._rows(newest_first(query, SweepRow.serial, limit, before))
        return [sweep for (sweep,) in found]

    def datasets(
        self, limit: int, before: int | None = None, words: str | None = None
    ) -> Sequence[Any]:
        """Their columns' names are left out."""
        query = select(*(column for column in DatasetRow.__table__.c if column.name != "columns"))
        query = query.where(*_with_words(DatasetRow, words))
        return self._rows(newest_first(query, DatasetRow.serial, limit, before))

    def _rows(self, query: Select) -> Sequence[Any]:
        with self._database() as session:
            return session.execute(query).all()


def _matching(table: Any, sought: Sought, *other_names: Any) -> list[ColumnElement[bool]]:
    exact = having(table, origin=Origin.SERVER, state=sought.state, owner=sought.owner)
    return [~table.deleted, *exact, *_with_words(table, sought.words, *other_names)]


def _with_words(table: Any, words: str | None, *other_names: Any) -> list[ColumnElement[bool]]:
    names = table.name, table.owner, *other_names
    return [
        or_(
            table.id.startswith(word, autoescape=True),
            *(name.icontains(word, autoescape=True) for name in names),
        )
        for word in (words or "").split()
    ]
