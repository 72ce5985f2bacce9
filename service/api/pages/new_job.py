"""A data set's page: what `inspect` makes of it, and the form that starts a job or a sweep."""

import secrets
from contextlib import suppress
from hashlib import sha256

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from rolltune.roll.errors import InputError
from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.pages import job_form
from rolltune.service.api.pages.forms import READING, Form
from rolltune.service.api.pages.rendering import render, see
from rolltune.service.api.routes.datasets import Dataset, get_dataset
from rolltune.service.api.routes.jobs import submit_job
from rolltune.service.api.routes.parameters import QueryText, find_job, own_key
from rolltune.service.api.routes.sweeps import submit_sweep
from rolltune.service.store.tokens import Caller
from rolltune.service.work import table_work
from rolltune.tuners.preparation.inspection import Inspection
from rolltune.tuners.searchers import SEARCHERS
from rolltune.tuners.spec import Spec

router = APIRouter(prefix="/datasets/{dataset_id}", include_in_schema=False)

_COLUMNS_SHOWN, _OTHER_TABLES_SHOWN = 300, 30
# An earlier job's `kinds` may name more columns than are shown.
_MOST_FIELDS = 20_000


@router.get("")
async def dataset_page(
    dataset_id: str, context: Context, request: Request, like: QueryText = None
) -> Response:
    """With `like`, a job's id, the form begins as that job was asked for."""
    dataset, form = await run_in_threadpool(get_dataset, dataset_id, context), job_form.new_form()
    if like:
        await run_in_threadpool(find_job, like, context)
        earlier = await run_in_threadpool(context.stores.jobs.get, like)
        form = job_form.form_like(earlier.request or earlier.spec)
    return await _page(dataset, form, context, request)


@router.post("")
async def check_or_start(
    dataset_id: str, context: Context, request: Request, caller: Who
) -> Response:
    dataset = await run_in_threadpool(get_dataset, dataset_id, context)
    async with request.form(max_fields=_MOST_FIELDS) as sent:
        form = Form.of(sent)
    if form.get("action") != "check":
        with job_form.catching_errors(form):
            return see(await _start(dataset, form, context, caller))
    return await _page(dataset, form, context, request)


async def _start(dataset: Dataset, form: Form, context: ServiceContext, caller: Caller) -> str:
    """Submit what the form asks for, and return the path of its page."""
    spec = Spec.parse(job_form.spec_keys(form, dataset.id))
    sweep = job_form.sweep_of(form, spec, dataset.name)
    # A double click starts one job. Going back and changing a field starts another.
    sent = form.get("nonce") or secrets.token_hex(), (sweep or spec).model_dump_json()
    key = await own_key(caller, sha256(ascii(sent).encode()).hexdigest())
    if sweep:
        return f"/sweeps/{(await submit_sweep(sweep, context, Response(), key, caller)).id}"
    return f"/jobs/{(await submit_job(spec, context, Response(), key, caller)).id}"


async def _page(
    dataset: Dataset, form: Form, context: ServiceContext, request: Request
) -> Response:
    if found := await _inspection(dataset, form, context):
        form.suggest("label", found.label)
        names = [*(column.name for column in found.columns), found.label]
    else:
        names = dataset.columns[:_COLUMNS_SHOWN]
    others = await run_in_threadpool(context.stores.search.datasets, _OTHER_TABLES_SHOWN)
    return render(
        request,
        "new_job.html",
        form.status,
        dataset=dataset,
        form=form,
        nonce=secrets.token_hex(8),
        found=found,
        summaries={column.name: column for column in found.columns} if found else {},
        names=list(dict.fromkeys([*names, *job_form.chosen_kinds(form)])),
        column_count=found.features + 1 if found else dataset.column_count,
        other_tables=[other for other in others if other.id != dataset.id],
        searchers=list(SEARCHERS),
    )


async def _inspection(dataset: Dataset, form: Form, context: ServiceContext) -> Inspection | None:
    """By the whole form or, if that has a fault, by only its options for reading."""

    async def inspected(keys: dict) -> Inspection:
        spec = Spec.parse({"label": ""} | keys)
        return await context.forks.call(table_work.inspect, spec, _COLUMNS_SHOWN)

    with job_form.catching_errors(form):
        return await inspected(job_form.spec_keys(form, dataset.id))
    with suppress(InputError):
        found = await inspected(form.filled([*READING, "label"]) | {"dataset": dataset.id})
        # That would be for the default budget, and not the form's.
        return found.model_copy(update={"enough": None})
    return None
