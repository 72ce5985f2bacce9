"""Every error is answered with a problem document (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from rolltune.roll.errors import InputError
from rolltune.service.store.studies import NoSuchStudy
from rolltune.tuners.strict_model import describe_faults


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    title = HTTPStatus(status).phrase
    return JSONResponse(
        {"type": "about:blank", "title": title, "status": status, "detail": detail},
        status_code=status,
        headers=headers,
        media_type="application/problem+json",
    )


def answer_errors_with_problems(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    def bad_input(_request: Request, error: InputError) -> JSONResponse:
        return problem(422, str(error))

    @app.exception_handler(NoSuchStudy)
    def not_found(_request: Request, error: NoSuchStudy) -> JSONResponse:
        return problem(404, str(error))

    @app.exception_handler(RequestValidationError)
    def bad_request(_request: Request, error: RequestValidationError) -> JSONResponse:
        faults = error.errors()
        if faults[0]["type"] == "json_invalid":
            return problem(422, f"The body is not valid JSON: {faults[0]['ctx']['error']}.")
        if faults[0]["loc"] == ("body",) and not isinstance(error.body, dict):
            return problem(422, "The body must be a JSON object, sent as application/json.")
        # The first part of a location only says "body" or "query".
        return problem(422, describe_faults({**f, "loc": f["loc"][1:]} for f in faults))

    @app.exception_handler(HTTPException)
    def refused(_request: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(Exception)
    def failed(_request: Request, _error: Exception) -> JSONResponse:
        return problem(500, "The server failed. Its log has the cause.")
