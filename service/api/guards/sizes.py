"""Refuses a request body that is too large, too deeply nested, or holds unstorable text."""

import json
import re

import numpy as np
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rolltune.service.api.problems import problem
from rolltune.service.settings import Settings
from rolltune.tuners.space.storable import MOST_NESTING

_UPLOADS = re.compile(r"(/v1)?/datasets|/jobs/\w+/scores")
_ALL_BUT_MARKS = bytes(set(range(256)) - set(b'"[]{}'))
_SUSPECT_ESCAPE = re.compile(r"\\u(0000|[dD][89a-fA-F])")
_NUL_OR_SURROGATE = re.compile(r"(?<!\\)(\\\\)*+\\u0000|[\ud800-\udfff]")


class SizeLimits:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            try:
                receive = await self._checked(scope, receive)
            except HTTPException as error:
                return await problem(error.status_code, error.detail)(scope, receive, send)
            except ClientDisconnect:
                return None
        return await self._app(scope, receive, send)

    async def _checked(self, scope: Scope, receive: Receive) -> Receive:
        if "\0" in scope["path"]:
            raise HTTPException(404, "No name holds a NUL character.")
        headers = Headers(scope=scope)
        is_form = headers.get("Content-Type", "").lower().startswith("multipart/form-data")
        if is_form and _UPLOADS.fullmatch(scope["path"]):
            return _limited(receive, headers, self._settings.max_upload_bytes, "UPLOAD")
        limited = _limited(receive, headers, self._settings.max_body_bytes, "BODY")
        body = await Request(scope, limited).body()
        if scope["path"].startswith("/v1/") and not is_form:
            _check_json(body)
        unread = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        return again


def _limited(receive: Receive, headers: Headers, limit: int, kind: str) -> Receive:
    detail = f"The body is past the limit of {limit:,} bytes. ROLLTUNE_MAX_{kind}_BYTES sets that."
    if int(headers.get("Content-Length", 0)) > limit:
        raise HTTPException(413, detail)
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        if (received := received + len(message.get("body", b""))) > limit:
            raise HTTPException(413, detail)
        return message

    return counting


def _check_json(body: bytes) -> None:
    try:
        text = body.decode(json.detect_encoding(body))
    except UnicodeError:
        raise HTTPException(422, "The body is not valid JSON: it is not UTF-8.") from None
    if _depth(text) > MOST_NESTING:
        raise HTTPException(422, f"The body is nested more than {MOST_NESTING} levels deep.")
    if _SUSPECT_ESCAPE.search(text):
        try:
            plain = json.dumps(json.loads(text), ensure_ascii=False)
        except ValueError:
            return  # The route reports the syntax error.
        if _NUL_OR_SURROGATE.search(plain):
            raise HTTPException(422, "The body holds a NUL, or half of a surrogate pair.")


def _depth(text: str) -> int:
    """How deeply JSON nests. A loop in Python would hold up other requests for a large body."""
    unescaped = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _ALL_BUT_MARKS), np.uint8)
    is_quote = marks == ord('"')
    brackets = marks[~(is_quote | np.logical_xor.accumulate(is_quote))]
    opens = (brackets == ord("[")) | (brackets == ord("{"))
    return int((2 * opens.view(np.int8) - 1).cumsum(dtype=np.int32).max(initial=0))
