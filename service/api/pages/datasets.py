"""The list of data sets, and uploading and deleting one."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from rolltune.roll.errors import InputError
from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.pages.forms import WHOLE_FORM, Form
from rolltune.service.api.pages.lists import Listed, Serial
from rolltune.service.api.pages.rendering import render, see
from rolltune.service.api.routes.datasets import delete_dataset, store_upload
from rolltune.service.api.routes.parameters import QueryText
from rolltune.service.store.tokens import Caller

router = APIRouter(prefix="/datasets", include_in_schema=False)

_ON_A_PAGE = 25


@router.get("")
def datasets_page(
    context: Context, request: Request, q: QueryText = None, before: Serial = None
) -> Response:
    return _page(Form.of(request.query_params), context, request, q, before)


@router.post("")
async def upload_by_form(context: Context, request: Request, caller: Who) -> Response:
    form, dataset_id = await receive_upload(request, context, caller)
    if dataset_id:
        return see(f"/datasets/{dataset_id}")
    return await run_in_threadpool(_page, form, context, request, None, None)


@router.post("/{dataset_id}/delete")
def delete_dataset_by_form(dataset_id: str, context: Context, caller: Who) -> Response:
    delete_dataset(dataset_id, context, caller)
    return see("/datasets")


async def receive_upload(
    request: Request, context: ServiceContext, caller: Caller
) -> tuple[Form, str | None]:
    """Store a form's `file` as a data set. Returns the form, and the id unless it has an error."""
    async with request.form() as sent:
        form, file = Form.of(sent), sent.get("file")
        with form.catching(()):
            if not (isinstance(file, UploadFile) and file.filename):
                raise InputError("Choose a file.")
            return form, await store_upload(file, context, caller)
    form.errors = {"file": form.errors[WHOLE_FORM]}
    return form, None


def _page(
    form: Form, context: ServiceContext, request: Request, words: str | None, before: int | None
) -> Response:
    rows = context.stores.search.datasets(_ON_A_PAGE + 1, before, words)
    datasets = Listed.of(rows, _ON_A_PAGE, request, "before")
    return render(request, "datasets.html", form.status, form=form, datasets=datasets)
