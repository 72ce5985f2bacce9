"""The page where a browser exchanges the token for a cookie."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader

from rolltune.service.context import Context
from rolltune.service.guards.access import COOKIE, COOKIE_LIFE_S, LOGIN_PATH, Token

router = APIRouter(include_in_schema=False)

_PAGES = Environment(loader=PackageLoader(__package__, ""), autoescape=True)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
}
_OWN_PATH = re.compile(r"(/[\w.-]+)+/?", re.ASCII)


@router.get(LOGIN_PATH)
async def login_page() -> Response:
    return _page(was_refused=False)


@router.post(LOGIN_PATH)
async def log_in(
    context: Context,
    request: Request,
    token: Annotated[str, Form()] = "",
    following: Annotated[str, Query(alias="next")] = "",
) -> Response:
    expected = Token(context.settings.token or "")
    if not expected.matches(token.strip().encode(errors="replace")):
        return _page(was_refused=True)
    answer = RedirectResponse(following if _OWN_PATH.fullmatch(following) else "/docs", 303)
    answer.set_cookie(
        COOKIE,
        expected.new_cookie(),
        max_age=COOKIE_LIFE_S,
        httponly=True,
        # With "strict", a link to a job from a chat would always ask for the token again.
        samesite="lax",
        secure=request.url.scheme == "https",
    )
    return answer


def _page(*, was_refused: bool) -> Response:
    page = _PAGES.get_template("login.html").render(was_refused=was_refused)
    return HTMLResponse(page, 401 if was_refused else 200, _HEADERS)
