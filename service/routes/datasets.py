"""Uploading and listing data sets."""

from datetime import datetime

from fastapi import APIRouter, HTTPException, UploadFile
from pydantic import BaseModel, ConfigDict

from rolltune.service.context import Context
from rolltune.service.routes.paging import Page, Paging

router = APIRouter(prefix="/v1/datasets", tags=["datasets"])


class Dataset(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    name: str
    rows: int
    columns: list[str]
    created_at: datetime


@router.post("", status_code=201)
def upload_dataset(file: UploadFile, context: Context) -> Dataset:
    """Store a table, in any format that rolltune reads. The same bytes give the same id."""
    return Dataset.model_validate(context.datasets.add(file.file, file.filename or "upload"))


@router.get("")
def list_datasets(paging: Paging, context: Context) -> Page[Dataset]:
    """Newest first."""
    rows = context.datasets.newest(paging.rows_to_fetch, before=paging.cursor)
    return paging.page(rows, Dataset.model_validate, key=lambda row: row.serial)


@router.get("/{dataset_id}")
def get_dataset(dataset_id: str, context: Context) -> Dataset:
    if (row := context.datasets.get(dataset_id)) is None:
        raise HTTPException(404, f"There is no data set with the id {dataset_id!r}.")
    return Dataset.model_validate(row)
