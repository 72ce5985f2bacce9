"""Studies: ask-and-tell access to the searchers, for objectives that the client evaluates."""

import math
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from rolltune.service.api.context import Context
from rolltune.service.api.routes.paging import Page, Paging
from rolltune.service.api.routes.parameters import IdempotencyKey, example
from rolltune.service.store.schema import StudyTrialRow, StudyTrialState
from rolltune.service.store.studies import StudyRecord
from rolltune.tuners.space import Params, Space
from rolltune.tuners.space.strict_model import StrictModel
from rolltune.tuners.spec import Text
from rolltune.tuners.spec.study import StudySpec

router = APIRouter(prefix="/v1/studies", tags=["studies"])

_EXAMPLE = {"space": {"x": {"low": -5, "high": 5}, "kind": {"choices": ["a", "b"]}}, "trials": 30}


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


def _trial(study: StudyRecord, row: StudyTrialRow) -> StudyTrial:
    stored = {field: getattr(row, field) for field in StudyTrial.model_fields}
    return StudyTrial.model_validate(stored | {"state": study.state_of(row)})


def _warnings(spec: StudySpec) -> list[str]:
    size = Space(spec.space).size
    is_short = spec.trials and size < spec.trials
    return [f"The space has only {size:,.0f} configuration(s), and ends there."] if is_short else []


@router.post("", status_code=201)
def create_study(
    spec: Annotated[StudySpec, example("Two parameters", _EXAMPLE)],
    context: Context,
    response: Response,
    key: IdempotencyKey = None,
) -> Study:
    """Create a study: a search that hands out trials for your own program to evaluate."""
    study_id = context.stores.studies.add(spec, key)
    response.headers["Location"] = f"{router.prefix}/{study_id}"
    return get_study(study_id, context)


@router.get("")
def list_studies(paging: Paging, context: Context) -> Page[Study]:
    """List the studies, newest first."""
    rows = context.stores.studies.newest(paging.rows_to_fetch, before=paging.cursor)
    return paging.page(rows, lambda row: get_study(row.id, context), key=lambda row: row.serial)


@router.get("/{study_id}")
def get_study(study_id: str, context: Context) -> Study:
    """Return a study's spec, its number of trials in each state, and its best trial so far."""
    with context.stores.studies.reading(study_id) as study:
        best = study.best()
        return Study(
            id=study_id,
            spec=study.spec,
            finished=study.is_finished(),
            trials=study.counts(),
            best=_trial(study, best) if best else None,
            warnings=_warnings(study.spec),
            created_at=study.row.created_at,
        )


@router.get("/{study_id}/trials")
def list_study_trials(study_id: str, paging: Paging, context: Context) -> Page[StudyTrial]:
    """List a study's trials in every state, ordered by number."""
    with context.stores.studies.reading(study_id) as study:
        rows = study.trials(paging.rows_to_fetch, after=paging.cursor)
        return paging.page(rows, lambda row: _trial(study, row), key=lambda row: row.number)


@router.post("/{study_id}/ask")
def ask(study_id: str, context: Context, request: Ask | None = None) -> Asked:
    """Hand out up to `count` trials to evaluate.

    If a trial's value is not told within `expire_after_s`, the trial expires, and its configuration
    is handed out once more.
    """
    rows = context.study_searches.of(study_id).ask((request or Ask()).count)
    with context.stores.studies.reading(study_id) as study:
        return Asked(trials=[_trial(study, row) for row in rows], finished=study.is_finished())


@router.post("/{study_id}/tell")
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
        return _trial(study, row)
