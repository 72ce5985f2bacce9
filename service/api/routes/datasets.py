"""Uploading, listing and deleting data sets."""

import shutil
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from fastapi import APIRouter, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict
from starlette import datastructures

from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.routes.paging import Page, Paging
from rolltune.service.api.routes.parameters import Owner
from rolltune.service.store.errors import NotFound
from rolltune.service.store.tokens import Caller
from rolltune.service.work import table_work

router = APIRouter(prefix="/v1/datasets", tags=["datasets"])


class Dataset(BaseModel):
    """An uploaded table. `columns` holds as many of the names as fit in 100,000 characters.

    `owner` is the name of the token that first uploaded these bytes.
    """

    model_config = ConfigDict(from_attributes=True)

    id: str
    name: str
    owner: str | None
    rows: int
    columns: list[str]
    column_count: int
    created_at: datetime


@router.post("", status_code=201)
async def upload_dataset(file: UploadFile, context: Context, caller: Who) -> Dataset:
    """Store a table, in any format that rolltune reads. The same bytes give the same id."""
    dataset_id = await store_upload(file, context, caller)
    return await run_in_threadpool(get_dataset, dataset_id, context)


@router.get("", response_model=Page[Dataset])
def list_datasets(paging: Paging, context: Context, owner: Owner = None) -> Response:
    """List the uploaded data sets, newest first. A page of wide ones ends before its `limit`."""
    rows = context.stores.datasets.newest(paging.rows_to_fetch, paging.cursor, owner)
    return paging.page_of_large(
        rows, lambda row: Dataset.model_validate(row).model_dump_json(), key=lambda row: row.serial
    )


@router.get("/{dataset_id}")
def get_dataset(dataset_id: str, context: Context) -> Dataset:
    """Return a data set's name, its numbers of rows and columns, and the columns' names."""
    if (row := context.stores.datasets.get(dataset_id)) is None:
        raise NotFound(
            f"There is no data set with the id {dataset_id!r}. It may have been deleted."
        )
    return Dataset.model_validate(row)


@router.delete("/{dataset_id}", status_code=204)
def delete_dataset(dataset_id: str, context: Context, caller: Who) -> None:
    """Delete a data set. The answer is 409 while a queued or running job needs it.

    Jobs that have ended keep their results and models.
    """
    caller.require_own("data set", get_dataset(dataset_id, context).owner)
    context.stores.datasets.delete(dataset_id)


async def store_upload(file: datastructures.UploadFile, context: ServiceContext, by: Caller) -> str:
    name = "".join(filter(str.isprintable, file.filename or ""))[-250:] or "upload"
    with context.stores.files.stage() as staged:
        await run_in_threadpool(_copy, file.file, staged)
        return await context.forks.call(table_work.add_dataset, staged, name, by.name)


def _copy(upload: BinaryIO, path: Path) -> None:
    with path.open("wb") as file:
        shutil.copyfileobj(upload, file)
