"""The page where a browser exchanges a token for a cookie, and logging out."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from rolltune.service.api.context import Context
from rolltune.service.api.guards.access import LOGIN_PATH
from rolltune.service.api.guards.identity import COOKIE, holder_of
from rolltune.service.api.pages.rendering import render, see
from rolltune.service.store.logins import LOGIN_LIFE
from rolltune.service.store.tokens import digest_of

router = APIRouter(include_in_schema=False)

_OWN_PATH = re.compile(r"/([\w.-]+/?)*+(\?[\w.~%&=+*-]*)?", re.ASCII)


@router.get(LOGIN_PATH)
async def login_page(context: Context, request: Request) -> Response:
    if not context.stores.needs_token():
        return see("/")
    return render(request, "login.html", was_refused=False)


@router.post(LOGIN_PATH)
def log_in(
    context: Context,
    request: Request,
    token: Annotated[str, Form()] = "",
    following: Annotated[str, Query(alias="next")] = "",
) -> Response:
    """Check the token, set the login cookie, and redirect to `next` if it is a local path."""
    given = token.strip().encode(errors="replace")
    if (caller := holder_of(given, context.stores)) is None:
        return render(request, "login.html", 401, was_refused=True)
    answer = see(following if _OWN_PATH.fullmatch(following) else "/")
    answer.set_cookie(
        COOKIE,
        context.stores.logins.add(caller.name, digest_of(given)),
        max_age=int(LOGIN_LIFE.total_seconds()),
        httponly=True,
        # With "strict", a link to a job from a chat would always ask for the token again.
        samesite="lax",
        secure=request.url.scheme == "https",
    )
    return answer


@router.post("/logout")
def log_out(context: Context, request: Request) -> Response:
    context.stores.logins.end(request.cookies.get(COOKIE, ""))
    answer = see(LOGIN_PATH)
    answer.delete_cookie(COOKIE)
    answer.headers["Clear-Site-Data"] = '"cache"'
    return answer
