"""Access control: require the API token or, if none is set, serve only this machine."""

import secrets
from hashlib import sha256
from urllib.parse import urlencode, urlsplit

from itsdangerous import TimestampSigner
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from rolltune.service.api.problems import problem
from rolltune.service.network import is_loopback

LOGIN_PATH = "/login"
COOKIE, COOKIE_LIFE_S = "rolltune_session", 7 * 24 * 3600

_OPEN_PATHS = ("/healthz", "/readyz", LOGIN_PATH)


class Token:
    """Checks the API token, and signs and checks login cookies.

    The token is the signing key, so a cookie never reveals it, and changing it logs everyone out.
    """

    def __init__(self, token: str) -> None:
        self._digest = sha256(token.encode()).digest()
        self._signer = TimestampSigner(token, salt=COOKIE, digest_method=sha256)

    def matches(self, given: bytes) -> bool:
        # Comparing digests of equal length keeps even the token's length from leaking by timing.
        return secrets.compare_digest(sha256(given).digest(), self._digest)

    def new_cookie(self) -> str:
        return self._signer.sign(secrets.token_hex(8)).decode()

    def signed(self, cookie: str) -> bool:
        return self._signer.validate(cookie, max_age=COOKIE_LIFE_S)


class _Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        return await (refusal or self._app)(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        raise NotImplementedError


class LocalOnly(_Guard):
    """Refuses a request whose `Host` is not loopback, or whose `Origin` is another site.

    Any web page can make a browser call loopback, but one of these headers then names its site.
    """

    def _refusal(self, request: Request) -> Response | None:
        host = request.headers.get("Host", "localhost")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not is_loopback(name.lower()):
            return problem(403, "Host: With no ROLLTUNE_API_TOKEN, only loopback is served.")
        return _foreign_origin(request)


class TokenOnly(_Guard):
    """Requires the bearer token or a login cookie, except on the health and login routes."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        super().__init__(app)
        self._token = Token(token)

    def _refusal(self, request: Request) -> Response | None:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._token.matches(given.strip().encode("latin-1")):
            return None
        path = request.scope["path"]
        if path in _OPEN_PATHS or self._token.signed(request.cookies.get(COOKIE, "")):
            # SameSite cookies are also sent by pages on this host's other ports, so check Origin.
            return _foreign_origin(request)
        if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
            return RedirectResponse(f"{LOGIN_PATH}?{urlencode({'next': path})}", 303)
        detail = "Send the server's token in the header 'Authorization: Bearer TOKEN'."
        return problem(401, detail, {"WWW-Authenticate": "Bearer"})


def _foreign_origin(request: Request) -> Response | None:
    if (origin := request.headers.get("Origin")) is None:
        return None
    try:
        if urlsplit(origin).netloc.lower() == request.headers.get("Host", "none").lower():
            return None
    except ValueError:
        pass
    return problem(403, "Origin: Pages from elsewhere may not call this server.")
