"""The page where a browser exchanges the token for a cookie."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from rolltune.service.api.context import Context
from rolltune.service.api.guards.access import COOKIE, COOKIE_LIFE_S, LOGIN_PATH, Token
from rolltune.service.api.pages import render

router = APIRouter(include_in_schema=False)

_OWN_PATH = re.compile(r"(/[\w.-]+)+/?", re.ASCII)


@router.get(LOGIN_PATH)
async def login_page() -> Response:
    """Show the form that asks for the token."""
    return render("login.html", was_refused=False)


@router.post(LOGIN_PATH)
async def log_in(
    context: Context,
    request: Request,
    token: Annotated[str, Form()] = "",
    following: Annotated[str, Query(alias="next")] = "",
) -> Response:
    """Check the token, set the login cookie, and redirect to `next` if it is a local path."""
    expected = Token(context.settings.token or "")
    if not expected.matches(token.strip().encode(errors="replace")):
        return render("login.html", 401, was_refused=True)
    answer = RedirectResponse(following if _OWN_PATH.fullmatch(following) else "/", 303)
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
