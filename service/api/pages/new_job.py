"""A data set's page: what `inspect` makes of it, and the form that starts a job or a sweep."""

import re
from contextlib import suppress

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
from rolltune.tuners.sweeps.grid import SweepSpec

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
        form = job_form.form_like(earlier)
    return await _page(dataset, form, context, request)


@router.post("")
async def check_or_start(
    dataset_id: str, context: Context, request: Request, caller: Who
) -> Response:
    dataset = await run_in_threadpool(get_dataset, dataset_id, context)
    async with request.form(max_fields=_MOST_FIELDS) as sent:
        form = Form.of(sent)
    with job_form.catching_errors(form):
        keys, is_check = job_form.spec_keys(form, dataset.id), form.get("action") == "check"
        # A check guesses the label if there is none.
        spec = Spec.parse({"label": ""} | keys if is_check else keys)
        sweep = await run_in_threadpool(
            job_form.sweep_of, form, spec, dataset.name, lambda i: get_dataset(i, context).columns
        )
        if not is_check and (path := await _start(spec, sweep, form, context, caller)):
            return see(path)
    return await _page(dataset, form, context, request)


async def _start(
    spec: Spec, sweep: SweepSpec | None, form: Form, context: ServiceContext, caller: Caller
) -> str | None:
    """Submit the job or its sweep, and return the path of its page. Or give the form an error."""
    key = await own_key(caller, form.idempotency_key((sweep or spec).model_dump_json()))
    if sweep is None:
        return f"/jobs/{(await submit_job(spec, context, Response(), key, caller)).id}"
    try:
        return f"/sweeps/{(await submit_sweep(sweep, context, Response(), key, caller)).id}"
    except InputError as error:
        # The jobs go table by table. No other field can mend a fault of another table.
        job = re.match(r"Job (\d+) ", str(error))
        if not job or int(job[1]) <= sweep.size // len(sweep.tables):
            raise
        form.errors["tables"], form.status = str(error), 422
    return None


async def _page(
    dataset: Dataset, form: Form, context: ServiceContext, request: Request
) -> Response:
    if found := await _inspection(dataset, form, context):
        form.suggest("label", found.label)
        names = [*(column.name for column in found.columns), found.label]
    else:
        names = dataset.columns[:_COLUMNS_SHOWN]
    others = await run_in_threadpool(context.stores.search.datasets, _OTHER_TABLES_SHOWN)
    page = render(
        request,
        "new_job.html",
        form.status,
        dataset=dataset,
        form=form,
        found=found,
        summaries={column.name: column for column in found.columns} if found else {},
        names=list(dict.fromkeys([*names, *job_form.chosen_kinds(form)])),
        column_count=found.features + 1 if found else dataset.column_count,
        other_tables=[other for other in others if other.id != dataset.id],
        searchers=list(SEARCHERS),
    )
    # With "no-store", a browser could not go back to a form that has been checked.
    page.headers["Cache-Control"] = "private, no-cache"
    return page


async def _inspection(dataset: Dataset, form: Form, context: ServiceContext) -> Inspection | None:
    """By the whole form or, if that has a fault, by only its options for reading."""

    async def inspected(keys: dict) -> Inspection:
        spec = Spec.parse({"label": ""} | keys)
        return await context.forks.call(table_work.inspect, spec, _COLUMNS_SHOWN)

    with job_form.catching_errors(form):
        return await inspected(job_form.spec_keys(form, dataset.id))
    # With other options for reading, the label's column may have another name.
    for names in ([*READING, "label"], READING):
        with suppress(InputError):
            found = await inspected(form.filled(names) | {"dataset": dataset.id})
            # That would be for the default budget, and not the form's.
            return found.model_copy(update={"enough": None})
    return None
