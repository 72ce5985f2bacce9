"""Rendering a page. Each extends the report's base template, and loads no other file."""

import secrets
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from rolltune.service.tracking.views import EXPERIMENTS_PAGE
from rolltune.tuners.report.page import TEMPLATES
from rolltune.tuners.sweeps.progress import in_words

_PACKAGE = "rolltune.service.api.pages"
_SCRIPT = files(_PACKAGE).joinpath("templates/service.js").read_text("utf-8")
_PAGES = TEMPLATES.overlay(
    loader=ChoiceLoader([PackageLoader(_PACKAGE), PackageLoader("rolltune.tuners.report")])
)
_PAGES.filters = TEMPLATES.filters | {
    "zip": zip,
    "transposed": lambda rows: zip(*rows, strict=True),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    f"script-src 'sha256-{b64encode(sha256(_SCRIPT.encode()).digest()).decode()}'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Report:
    """A report's parts, to show within a page. Users' text in them is already escaped."""

    style: Markup
    header: Markup
    rest: Markup

    @classmethod
    def of(cls, html: str) -> Self:
        style = html.partition("<style>")[2].partition("</style>")[0]
        body = html.partition("<body>")[2].rpartition("</body>")[0]
        header, end, rest = body.partition("</header>")
        return cls(Markup(style), Markup(header + end), Markup(rest))

    @classmethod
    def read(cls, file: Path) -> Self:
        return cls.of(file.read_text("utf-8"))


def wants_page(request: Request) -> bool:
    """Whether to answer as to a browser.

    Some HTTP libraries accept HTML too, so most REST routes also look for the header that a browser
    sends when it opens an address.
    """
    path, headers = request.scope["path"], request.headers
    is_page = not path.startswith("/v1/") or path.endswith(("/report", "/report.html"))
    is_opened = "Upgrade-Insecure-Requests" in headers
    return "text/html" in headers.get("Accept", "") and (is_page or is_opened)


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    context, caller = request.app.state.context, getattr(request.state, "caller", None)
    mlflow = context.mlflow_url(str(request.base_url)) if caller else None
    page = _PAGES.get_template(template).render(
        values,
        user=caller,
        needs_token=context.stores.needs_token(),
        mlflow=mlflow and mlflow + EXPERIMENTS_PAGE,
        most_upload_bytes=context.settings.max_upload_bytes,
        nonce=secrets.token_hex(8),
        script=Markup(_SCRIPT),
        in_words=in_words,
    )
    return HTMLResponse(page.encode(errors="replace"), status, HEADERS)


def see(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
