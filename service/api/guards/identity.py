"""Who makes a request, by its bearer token or its login cookie."""

import secrets
from typing import Annotated

from fastapi import Depends, Request

from rolltune.service.store.errors import StoreUnavailable
from rolltune.service.store.logins import was_made_with
from rolltune.service.store.stores import Stores
from rolltune.service.store.tokens import NAMELESS_ADMIN, Caller, digest_of

COOKIE = "rolltune_session"


def identify(request: Request, stores: Stores) -> Caller | None:
    """None if the request has no valid token. Nothing is cached, so revoking acts at once."""
    try:
        stores.needs_token(afresh=True)
    except StoreUnavailable:
        # A server that has needed no token so far can still say what is wrong, as in its metrics.
        if request.method != "GET":
            raise
    if not stores.needs_token():
        return NAMELESS_ADMIN
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (caller := holder_of(token.encode("latin-1"), stores)):
        return caller
    cookie = request.cookies.get(COOKIE)
    if not cookie or (login := stores.logins.find(cookie)) is None:
        return None
    if login.name is None:
        shared = _shared_digest(stores)
        return NAMELESS_ADMIN if shared and was_made_with(login, cookie, shared) else None
    row = stores.tokens.named(login.name)
    return Caller.holding(row) if row and was_made_with(login, cookie, row.digest) else None


def holder_of(token: bytes, stores: Stores) -> Caller | None:
    # Comparing digests of equal length keeps even the token's length from leaking by timing.
    if secrets.compare_digest(digest := digest_of(token.strip()), _shared_digest(stores) or ""):
        return NAMELESS_ADMIN
    row = stores.tokens.with_digest(digest)
    return Caller.holding(row) if row else None


def _shared_digest(stores: Stores) -> str | None:
    return (token := stores.settings.token) and digest_of(token.encode())


async def _of_request(request: Request) -> Caller:
    return request.state.caller


Who = Annotated[Caller, Depends(_of_request)]
