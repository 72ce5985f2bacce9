"""Uploaded files, kept byte for byte under the hash of their content."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from rolltune.roll.data.readers import read_table
from rolltune.roll.data.table import ReadOptions, Table
from rolltune.roll.errors import InputError
from rolltune.service.store.database import Database
from rolltune.service.store.schema import DatasetRow
from rolltune.tuners.prepare import PreparedJob, prepare_job
from rolltune.tuners.spec import Spec


class DatasetStore:
    def __init__(self, database: Database, home: Path) -> None:
        self._database = database
        self._folder = home / "datasets"
        self._folder.mkdir(exist_ok=True)

    def add(self, upload: BinaryIO, name: str) -> DatasetRow:
        """Keep the file if it reads as a table. The same bytes again give the same data set."""
        with tempfile.TemporaryDirectory(prefix=".uploading-", dir=self._folder) as stage:
            path = Path(stage, "upload")
            with path.open("wb") as file:
                shutil.copyfileobj(upload, file)
                file.flush()
                os.fsync(file.fileno())
            # The sheet is chosen by each job. Until then, the largest stands for the file.
            table = read_table(path, name, any_sheet=True)
            dataset_id = table.file_hash
            assert dataset_id is not None
            path.replace(self._folder / dataset_id)
        row = DatasetRow(id=dataset_id, name=name, rows=len(table), columns=table.columns)
        with suppress(IntegrityError), self._database.begin() as session:
            session.add(row)
        return self.require(dataset_id, "dataset")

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

    def newest(self, limit: int, before: int | None = None) -> list[DatasetRow]:
        query = select(DatasetRow).order_by(DatasetRow.serial.desc()).limit(limit)
        if before is not None:
            query = query.where(DatasetRow.serial < before)
        with self._database() as session:
            return list(session.scalars(query))

    def prepare(self, spec: Spec) -> PreparedJob:
        """Check a spec against the data sets that it names."""
        table = self.table(spec.dataset, "dataset", spec.read_options, [spec.label])
        if spec.test_dataset is None:
            return prepare_job(spec, table)
        test = self.table(
            spec.test_dataset,
            "test_dataset",
            spec.test_read_options,
            table.columns,
            any_sheet=not spec.test_sheet,
        )
        return prepare_job(spec, table, test)

    def table(
        self,
        dataset_id: str | None,
        field: str,
        options: ReadOptions,
        expected: list[str],
        *,
        any_sheet: bool = False,
    ) -> Table:
        row = self.require(dataset_id, field)
        path = self._folder / row.id
        return read_table(path, row.name, options, expected=expected, any_sheet=any_sheet)
