"""Studies: ask-and-tell access to the searchers, for objectives that the client evaluates."""

import math
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, SkipValidation

from rolltune.service.api.context import Context, ServiceContext
from rolltune.service.api.guards.identity import Who
from rolltune.service.api.problems import NOT_AN_OBJECT
from rolltune.service.api.routes.paging import Page, Paging
from rolltune.service.api.routes.parameters import IdempotencyKey, Owner, example
from rolltune.service.store.schema import StudyTrialRow, StudyTrialState, now
from rolltune.service.store.study_summaries import StudySummary
from rolltune.service.work import studies
from rolltune.tuners.space import Params
from rolltune.tuners.space.strict_model import StrictModel
from rolltune.tuners.spec import Text
from rolltune.tuners.spec.study import StudySpec

router = APIRouter(prefix="/v1/studies", tags=["studies"])

_EXAMPLE = {"space": {"x": {"low": -5, "high": 5}, "kind": {"choices": ["a", "b"]}}, "trials": 30}
# A longer spec is checked in a fork.
_SHORT_SPEC_BYTES = 16 << 10


class StudyTrial(BaseModel):
    """A trial of a study. If it retries an expired trial, `repeats` is that trial's number."""

    number: int
    params: Params
    state: StudyTrialState
    value: float | None
    error: str | None
    repeats: int | None
    expires_at: datetime


class Study(BaseModel):
    """A study's spec and progress. `trials` is the number of trials in each state."""

    id: str
    owner: str | None
    spec: StudySpec
    finished: bool
    trials: dict[StudyTrialState, int]
    best: StudyTrial | None
    warnings: list[str]
    created_at: datetime


class Ask(StrictModel):
    count: int = Field(default=1, ge=1, le=100)


class Asked(BaseModel):
    """The trials to evaluate next.

    If there are none and `finished` is false, the last trials are still pending. They may yet
    expire and be handed out again.
    """

    trials: list[StudyTrial]
    finished: bool


class Tell(StrictModel):
    """A trial's outcome. A null or non-finite `value` means it failed, and `error` says why."""

    number: int = Field(ge=0, lt=2**31)
    value: Annotated[float, Field(allow_inf_nan=True)] | None
    error: Text | None = None


def _trial(row: StudyTrialRow) -> StudyTrial:
    stored: dict[str, Any] = {field: getattr(row, field) for field in StudyTrial.model_fields}
    is_overdue = row.state == StudyTrialState.PENDING and row.expires_at <= now()
    stored["state"] = StudyTrialState.EXPIRED if is_overdue else StudyTrialState(row.state)
    return StudyTrial.model_construct(**stored)


def _study_json(study: StudySummary) -> str:
    """A `Study`, with the spec's JSON as it was stored. Parsing that would be slow."""
    size = study.space_size
    is_short = study.trials_wanted and size < study.trials_wanted
    warning = f"The space has only {size:,.0f} configuration(s), and ends there."
    fields: dict[str, Any] = {
        "id": study.id,
        "owner": study.owner,
        "finished": study.is_finished,
        "trials": study.counts,
        "best": _trial(study.best) if study.best else None,
        "warnings": [warning] if is_short else [],
        "created_at": study.created_at,
    }
    rest = Study.model_construct(**fields).model_dump_json(exclude={"spec"})
    return f'{rest[:-1]},"spec":{study.spec}}}'


def _require_own(study_id: str, context: Context, caller: Who) -> None:
    caller.require_own("study", context.stores.studies.summaries.owner_of(study_id))


_OWN_STUDY = [Depends(_require_own)]


@router.post("", status_code=201, response_model=Study)
async def create_study(
    spec: Annotated[StudySpec, SkipValidation, example("Two parameters", _EXAMPLE)],
    context: Context,
    request: Request,
    key: IdempotencyKey,
    caller: Who,
) -> Response:
    """Create a study: a search that hands out trials for your own program to evaluate."""
    if not isinstance(spec, dict):
        raise HTTPException(422, NOT_AN_OBJECT)
    arguments = (body := await request.body()), key, caller.name
    if len(body) <= _SHORT_SPEC_BYTES:
        study_id = await run_in_threadpool(studies.create_study, context.stores, *arguments)
    else:
        study_id = await context.forks.call(studies.create_study, *arguments)
    response = await run_in_threadpool(get_study, study_id, context)
    response.status_code, response.headers["Location"] = 201, f"{router.prefix}/{study_id}"
    return response


@router.get("", response_model=Page[Study])
def list_studies(paging: Paging, context: Context, owner: Owner = None) -> Response:
    """List the studies, newest first. A page of large ones ends before its `limit`."""
    rows = context.stores.studies.summaries.newest(paging.rows_to_fetch, paging.cursor, owner)
    return paging.page_of_large(rows, _study_json, key=lambda study: study.serial)


@router.get("/{study_id}", response_model=Study)
def get_study(study_id: str, context: Context) -> Response:
    """Return a study's spec, its number of trials in each state, and its best trial so far."""
    study = context.stores.studies.summaries.one(study_id)
    return Response(_study_json(study), media_type="application/json")


@router.delete("/{study_id}", status_code=204, dependencies=_OWN_STUDY)
async def delete_study(study_id: str, context: Context) -> None:
    """Delete a study with its trials, even if some are pending."""
    await run_in_threadpool(context.stores.studies.delete, study_id)
    await context.searchers.forget(study_id)


@router.get("/{study_id}/trials", response_model=Page[StudyTrial])
def list_study_trials(study_id: str, paging: Paging, context: Context) -> Response:
    """List a study's trials in every state, ordered by number."""
    rows = context.stores.studies.summaries.trials(study_id, paging.rows_to_fetch, paging.cursor)
    return paging.page_of_large(
        rows, lambda row: _trial(row).model_dump_json(), key=lambda row: row.number
    )


@router.post("/{study_id}/ask", dependencies=_OWN_STUDY)
async def ask(
    study_id: str, context: Context, key: IdempotencyKey, request: Ask | None = None
) -> Asked:
    """Hand out up to `count` trials to evaluate: fewer if the searcher needs more than 10 s.

    If a trial's value is not told within `expire_after_s`, the trial expires, and its configuration
    is handed out once more.
    """
    numbers = await context.searchers.ask(study_id, (request or Ask()).count, key)
    return await run_in_threadpool(_asked, study_id, numbers, context)


def _asked(study_id: str, numbers: range, context: ServiceContext) -> Asked:
    with context.stores.studies.reading(study_id) as study:
        return Asked(trials=list(map(_trial, study.trials(numbers))), finished=study.is_finished())


@router.post("/{study_id}/tell", dependencies=_OWN_STUDY)
def tell(
    study_id: str,
    told: Annotated[Tell, example("A value", {"number": 0, "value": 1.5})],
    context: Context,
) -> StudyTrial:
    """Record a trial's value, even if the trial has expired, and return the trial.

    Telling the same value again changes nothing. Telling a different one gets 409.
    """
    value = told.value if told.value is not None and math.isfinite(told.value) else None
    with context.stores.studies.changing(study_id) as study:
        row = study.trial(told.number)
        if row is None:
            raise HTTPException(404, f"number: The study has handed out no trial {told.number}.")
        if row.state in (StudyTrialState.PENDING, StudyTrialState.EXPIRED):
            state = StudyTrialState.FAILED if value is None else StudyTrialState.SUCCEEDED
            study.end(row, state, value, told.error)
        elif row.value != value:
            earlier = "as failed" if row.value is None else f"the value {row.value!r}"
            raise HTTPException(409, f"value: Trial {told.number} was already told {earlier}.")
        return _trial(row)
