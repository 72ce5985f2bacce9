"""Uploaded files, kept byte for byte under the hash of their content."""

from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from pathlib import Path

from sqlalchemy import delete, or_, select
from sqlalchemy.exc import IntegrityError

from rolltune.roll.data.readers import read_table
from rolltune.roll.data.readers.decoding import Undecodable
from rolltune.roll.data.tables.table import ReadOptions, Table
from rolltune.roll.errors import InputError
from rolltune.service.store.database import Database, having, newest_first
from rolltune.service.store.errors import Conflict
from rolltune.service.store.files import Files
from rolltune.service.store.parsed_tables import ParsedTables
from rolltune.service.store.schema import UNFINISHED, DatasetRow, JobRow, Origin
from rolltune.tuners.preparation.prepare import PreparedJob, read_and_prepare, read_tables
from rolltune.tuners.spec import Spec

# One line of a sparse file can imply millions of columns, whose names would swell every list.
_NAME_CHARACTERS = 100_000


class DatasetStore:
    def __init__(self, database: Database, files: Files, parsed: ParsedTables) -> None:
        self._database, self._files, self._parsed = database, files, parsed

    def add(self, staged: Path, name: str, owner: str | None = None) -> str:
        """Store the file if it reads as a table, and return its id, the hash of its bytes.

        If those are stored already, they keep their name and their owner.
        """
        # Each job chooses its own sheet. For the upload's summary, the largest one is read.
        try:
            table = read_table(staged, name, any_sheet=True)
        except Undecodable:
            # Each job names its own encoding too. Latin-1 takes any bytes, and counts the rows.
            table = read_table(staged, name, ReadOptions(encoding="latin-1"), any_sheet=True)
        assert table.file_hash is not None
        names = table.columns
        row = DatasetRow(
            id=table.file_hash,
            name=name,
            rows=len(table),
            columns=_first_names(names),
            column_count=len(names),
            owner=owner,
        )
        with suppress(IntegrityError), self._database.begin() as session:
            session.add(row)
            session.flush()
            self._files.keep(session, f"datasets/{row.id}", staged)
        # If no sheet was chosen and nothing was skipped or guessed, a job would read it the same.
        if table.has_names and not (table.notices or table.part):
            self._parsed.put(table, row.id, name, table.options)
        return table.file_hash

    def delete(self, dataset_id: str) -> None:
        is_used = or_(
            *(JobRow.spec[f].as_string() == dataset_id for f in ("dataset", "test_dataset"))
        )
        unfinished = JobRow.origin == Origin.SERVER, JobRow.state.in_(UNFINISHED)
        with self._database.begin() as session:
            # Deleting first waits for the row lock of any submission that is under way.
            session.execute(delete(DatasetRow).where(DatasetRow.id == dataset_id))
            if job_id := session.scalar(select(JobRow.id).where(*unfinished, is_used).limit(1)):
                raise Conflict(f"Job {job_id} needs this data set. Cancel it, or wait for its end.")
            self._files.forget(session, f"datasets/{dataset_id}")
        self.tidy()

    def tidy(self) -> None:
        self._parsed.tidy(self.get)

    def get(self, dataset_id: str) -> DatasetRow | None:
        with self._database() as session:
            return session.scalar(select(DatasetRow).where(DatasetRow.id == dataset_id))

    def require(self, dataset_id: str | None, field: str) -> DatasetRow:
        """The data set that a spec's `field` names."""
        if dataset_id is None:
            raise InputError(f"{field}: This is required. POST /v1/datasets gives its id.")
        if (row := self.get(dataset_id)) is None:
            raise InputError(f"{field}: There is no data set with the id {dataset_id!r}.")
        return row

    def newest(
        self, limit: int, before: int | None = None, owner: str | None = None
    ) -> Generator[DatasetRow, None, None]:
        """The rows are read lazily, so that a page can end after any of them. Close the result."""
        chosen = select(DatasetRow).where(*having(DatasetRow, owner=owner))
        query = newest_first(chosen, DatasetRow.serial, limit, before)
        with (
            self._database() as session,
            session.scalars(query, execution_options={"yield_per": 100}) as rows,
        ):
            yield from rows

    def prepare(self, spec: Spec) -> PreparedJob:
        """Check a spec against the data sets that it names."""
        row = self.require(spec.dataset, "dataset")
        return read_and_prepare(spec, partial(self.table, row), self._test_reader(spec), row.name)

    def tables(self, spec: Spec) -> tuple[Table, Table | None]:
        """A spec's table and its test table."""
        row = self.require(spec.dataset, "dataset")
        return read_tables(spec, partial(self.table, row), self._test_reader(spec))

    def table(
        self, row: DatasetRow, options: ReadOptions, expected: list[str], any_sheet: bool = False
    ) -> Table:
        path = partial(self._files.path, f"datasets/{row.id}")
        return self._parsed.read(row.id, row.name, path, options, expected, any_sheet)

    def _test_reader(self, spec: Spec) -> Callable[..., Table] | None:
        if spec.test_dataset is None:
            return None
        return partial(self.table, self.require(spec.test_dataset, "test_dataset"))


def _first_names(names: list[str]) -> list[str]:
    length = 0
    for count, name in enumerate(names):
        if (length := length + len(name)) > _NAME_CHARACTERS:
            return names[:count]
    return names
