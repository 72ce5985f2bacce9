"""MLflow's server without its assistant, for `mlflow server --app-name rolltune`.

On a first visit the assistant's panel opens over the charts, and its routes run programs.
"""

from importlib.resources import files

from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_SKIP_AUTO_OPEN = 'localStorage.setItem("mlflow.assistant.fab.autoOpenedOnFirstLoad_v1", "true")'
_NO_BUTTON = "[data-assistant-ui] { display: none !important }"


def create_app() -> ASGIApp:
    from mlflow.server.fastapi_app import app

    page = files("mlflow.server").joinpath("js/build/index.html").read_text("utf-8")
    added = f"<script>{_SKIP_AUTO_OPEN}</script><style>{_NO_BUTTON}</style>"
    page = page.replace("</head>", f"{added}</head>")

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp = app
        if (path := scope.get("path", "")) == "/":
            answer = HTMLResponse(page, headers={"X-Frame-Options": "SAMEORIGIN"})
        elif "/mlflow/assistant/" in path:
            answer = JSONResponse({"detail": "The assistant is turned off."}, 404)
        await answer(scope, receive, send)

    return serve
