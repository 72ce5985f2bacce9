"""Every error is answered with a problem document (RFC 9457), or for a browser with a page."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.service.api.pages.rendering import render, wants_page
from rolltune.service.store.errors import (
    Conflict,
    DiskFull,
    Forbidden,
    NotFound,
    QueueFull,
    StoreUnavailable,
    explained,
)
from rolltune.service.work.forks import Died
from rolltune.tuners.space.strict_model import describe_faults

NOT_AN_OBJECT = "The body must be a JSON object, sent as application/json."

_MEDIA_TYPE = "application/problem+json"
_STATUSES = {
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    QueueFull: 429,
    InputError: 422,
    StoreUnavailable: 503,
    DiskFull: 507,
}

logger = logging.getLogger(__name__)


class Problem(BaseModel):
    """An error, as an RFC 9457 problem document. `detail` names the field and the cause."""

    type: str
    title: str
    status: int
    detail: str


_CONTENT = {_MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request is refused.", "content": _CONTENT},
    "5XX": {"description": "The server cannot do it now.", "content": _CONTENT},
}


class _ProblemResponse(Response):
    def __init__(self, body: Problem, headers: Mapping[str, str]) -> None:
        super().__init__(body.model_dump_json(), body.status, headers, _MEDIA_TYPE)
        self._problem, self._extra_headers = body, headers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not wants_page(request := Request(scope)):
            return await super().__call__(scope, receive, send)
        page = render(request, "problem.html", self.status_code, problem=self._problem)
        page.headers.update(self._extra_headers)
        return await page(scope, receive, send)


def status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    # An error may quote text that is not valid Unicode.
    detail = detail.encode(errors="replace").decode()
    body = Problem(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=detail
    )
    retry = {"Retry-After": "5"} if status in (429, 503) else {}
    return _ProblemResponse(body, {**retry, **(headers or {})})


def answer_errors_with_problems(app: FastAPI) -> None:
    @app.exception_handler(RolltuneError)
    async def known(_request: Request, error: Exception) -> Response:
        logger.debug("The request failed.", exc_info=error)
        return problem(status_of(error), str(error))

    @app.exception_handler(Died)
    async def died(request: Request, error: Exception) -> Response:
        # Clients repeat a request after 503. That helps only if the server itself is going down.
        return problem(503 if request.app.state.context.stopping.is_set() else 500, str(error))

    @app.exception_handler(OSError)
    async def of_the_system(request: Request, error: OSError) -> Response:
        if not isinstance(named := explained(error), DiskFull):
            raise error
        return await known(request, named)

    @app.exception_handler(RequestValidationError)
    async def bad_request(_request: Request, error: RequestValidationError) -> Response:
        faults = error.errors()
        if faults[0]["type"] == "json_invalid":
            return problem(422, f"The body is not valid JSON: {faults[0]['ctx']['error']}.")
        if faults[0]["loc"] == ("body",) and not isinstance(error.body, dict):
            return problem(422, NOT_AN_OBJECT)
        # The first part of a location only says "body" or "query".
        return problem(422, describe_faults({**f, "loc": f["loc"][1:]} for f in faults[:20]))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        # FastAPI reports any error while receiving the body, even a full disk, as a bad body.
        if isinstance(error.__cause__, OSError):
            return await of_the_system(request, error.__cause__)
        if isinstance(error.__cause__, ValueError) and "integer string" in str(error.__cause__):
            return problem(422, "The body holds a number with thousands of digits.")
        if error.status_code == HTTPStatus.NO_CONTENT:
            return Response(status_code=error.status_code)
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(Exception)
    async def failed(_request: Request, _error: Exception) -> Response:
        return problem(500, "The server failed. Its log has the cause.")
