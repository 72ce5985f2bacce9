"""A read-only reverse proxy to the MLflow UI, behind this server's login.

Only listed routes are forwarded: MLflow's others take file paths and URLs, or run programs.
"""

import re
from functools import cache
from pathlib import Path

import httpx
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse, StreamingResponse
from starlette.background import BackgroundTask

from rolltune.service.api.context import Context
from rolltune.service.tracking.remote import remote_client

router = APIRouter(prefix="/mlflow", include_in_schema=False)

_API = r"(ajax-)?api/[23]\.0/mlflow"
_TOPICS = "experiments|runs|metrics|artifacts|logged-models|registered-models|model-versions"
_ALLOWED = {
    "GET": re.compile(
        rf"|health|version|(model-versions/)?get-artifact|static-files/.+"
        rf"|{_API}/(server-info|({_TOPICS})/.+)|{_API}-artifacts/(artifacts|presigned)(/.+)?"
    ),
    "POST": re.compile(
        rf"graphql|{_API}/(({_TOPICS})/search(-datasets)?|artifacts/presigned-download-url)"
    ),
}
_PLAIN_PATH = re.compile(r"([\w-][\w.~@-]*/?)*+", re.ASCII)
_REQUEST_HEADERS = (
    "accept",
    "accept-encoding",
    "content-type",
    "if-none-match",
    "if-modified-since",
)
_RESPONSE_HEADERS = (
    *("content-type", "content-encoding", "content-disposition", "cache-control"),
    *("etag", "last-modified", "x-content-type-options", "x-frame-options"),
)


@router.get("")
async def add_trailing_slash() -> Response:
    """Redirect to /mlflow/, since the UI's relative links need the trailing slash."""
    return RedirectResponse("/mlflow/")


@router.api_route("/{path:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
async def forward(path: str, request: Request, context: Context) -> Response:
    """Forward a read request to MLflow, and stream its response. Any other request gets 403."""
    if context.mlflow_ui is None:
        raise HTTPException(404, "This server has no MLflow UI.")
    allowed = _ALLOWED.get(request.method)
    if not (allowed and allowed.fullmatch(path) and _PLAIN_PATH.fullmatch(path)):
        raise HTTPException(403, "Through rolltune, MLflow's runs and models can only be read.")
    mlflow = _client(context.mlflow_ui)
    headers = {"accept-encoding": "identity"}
    headers |= {name: request.headers[name] for name in _REQUEST_HEADERS if name in request.headers}
    upstream_request = mlflow.build_request(
        request.method,
        path,
        params=tuple(request.query_params.multi_items()),
        headers={name: value for name, value in headers.items() if value.isascii()},
        content=await request.body(),
    )
    try:
        answer = await mlflow.send(upstream_request, stream=True)
    except httpx.TransportError as error:
        cause = "It may still be starting." if isinstance(context.mlflow_ui, Path) else str(error)
        raise HTTPException(503, f"MLflow does not answer. {cause}".strip()) from error
    if answer.status_code == 401:
        await answer.aclose()
        raise HTTPException(502, "MLflow refuses this server's user name and password, or token.")
    return StreamingResponse(
        answer.aiter_raw(),
        answer.status_code,
        {name: answer.headers[name] for name in _RESPONSE_HEADERS if name in answer.headers},
        background=BackgroundTask(answer.aclose),
    )


@cache
def _client(ui: str | Path) -> httpx.AsyncClient:
    if isinstance(ui, Path):
        transport = httpx.AsyncHTTPTransport(uds=str(ui))
        return httpx.AsyncClient(base_url="http://localhost", transport=transport, timeout=60)
    return remote_client(ui, 60)
