"""Access control. It comes before routing and before any body is read, so it covers every route."""

import re
from urllib.parse import quote, urlencode, urlsplit

import anyio
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from rolltune.service.api.guards.identity import COOKIE, identify
from rolltune.service.api.problems import problem
from rolltune.service.network import is_loopback
from rolltune.service.store.errors import DiskFull, StoreUnavailable
from rolltune.service.store.stores import Stores

LOGIN_PATH = "/login"

_HEALTH_PATHS = "/healthz", "/readyz"
_SAFE_METHODS = "GET", "HEAD"
# The POST routes that change nobody's work. MLflow's proxy itself passes on only reads.
_VIEWERS_POSTS = re.compile(
    r"/log(in|out)|/mlflow/.*|/v1/jobs/[^/]+/(predict|models/[^/]+/(evaluate|monitor|recalibrate))"
)


class Access:
    """Refuses a request, or puts its `caller` in its state. The routes check whose work it is."""

    def __init__(self, app: ASGIApp, stores: Stores) -> None:
        self._app, self._stores = app, stores
        # Threads of its own, so that slow requests do not hold up the check of the others.
        self._threads = anyio.CapacityLimiter(8)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        return await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        path, stores = request.scope["path"], self._stores
        if path in _HEALTH_PATHS:
            return None
        try:
            caller = await anyio.to_thread.run_sync(
                identify, request, stores, limiter=self._threads
            )
        except (StoreUnavailable, DiskFull):
            return problem(503, "The job database does not answer, so access cannot be checked.")
        if caller is None and path != LOGIN_PATH:
            return _unidentified(request)
        if not stores.needs_token() and (refusal := _foreign_host(request)):
            return refusal
        # A browser adds cookies by itself, but never a bearer token.
        is_by_bearer = caller and stores.needs_token() and COOKIE not in request.cookies
        if not is_by_bearer and _is_cross_site(request):
            return problem(403, "Origin: Pages from elsewhere may not call this server.")
        request.state.caller = caller
        if caller and not (caller.may_submit or _only_reads(request)):
            return problem(403, f"{caller.name} is a viewer, and may only read.")
        return None


def _only_reads(request: Request) -> bool:
    is_listed = request.method == "POST" and _VIEWERS_POSTS.fullmatch(request.scope["path"])
    return request.method in _SAFE_METHODS or bool(is_listed)


def _unidentified(request: Request) -> Response:
    if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
        asked = quote(request.scope["path"]), request.scope["query_string"].decode("latin-1")
        following = "?".join(filter(None, asked))
        return RedirectResponse(f"{LOGIN_PATH}?{urlencode({'next': following})}", 303)
    detail = "Log in, or send a valid token in the header 'Authorization: Bearer TOKEN'."
    return problem(401, detail, {"WWW-Authenticate": "Bearer"})


def _foreign_host(request: Request) -> Response | None:
    """Any site can point its own name at loopback, but the browser then sends that name."""
    host = request.headers.get("Host", "localhost")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if is_loopback(name.lower()):
        return None
    return problem(403, "Host: With no token, such as ROLLTUNE_API_TOKEN, only loopback is served.")


def _is_cross_site(request: Request) -> bool:
    """Whether a browser says that another origin's page made the request. A link may be followed.

    A SameSite cookie is not enough: this host's other ports count as the same site.
    """
    source = request.headers.get("Origin")
    if request.method not in _SAFE_METHODS:
        if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
            return True
        source = source or request.headers.get("Referer")
    try:
        host = request.headers.get("Host", "none")
        return source is not None and urlsplit(source).netloc.lower() != host.lower()
    except ValueError:
        return True
