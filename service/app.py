"""The FastAPI application."""

import secrets
from collections.abc import Awaitable, Callable
from importlib.metadata import version

from fastapi import FastAPI, Request, Response

from rolltune.service.context import ServiceContext
from rolltune.service.problems import answer_errors_with_problems, problem
from rolltune.service.routes import datasets, health, jobs, models, studies

_OPEN_PATHS = ("/healthz", "/readyz")


def create_app(context: ServiceContext) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(title="rolltune", version=version("rolltune"), docs_url=None, redoc_url=None)
    app.state.context = context
    for resource in (health, datasets, jobs, models, studies):
        app.include_router(resource.router)
    answer_errors_with_problems(app)
    if token := context.settings.api_token:
        _require_token(app, token.get_secret_value())
    return app


def _require_token(app: FastAPI, token: str) -> None:
    """As middleware, so that a stranger's upload is refused before it is read."""

    @app.middleware("http")
    async def check(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        matches = secrets.compare_digest(given.encode("latin-1"), token.encode())
        if request.scope["path"] in _OPEN_PATHS or (scheme.lower() == "bearer" and matches):
            return await answer(request)
        detail = "Send the server's token in the header 'Authorization: Bearer TOKEN'."
        return problem(401, detail, {"WWW-Authenticate": "Bearer"})
