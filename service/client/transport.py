"""The client's HTTP requests. All are safe to repeat, and are retried while the server is down."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from os import PathLike
from typing import Any
from urllib.parse import quote

import httpx

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.service.network import is_loopback

Json = dict[str, Any]
Place = str | PathLike[str]

# Retry long enough for a restart, but less if the server never answered: the URL may be wrong.
_PATIENCE_S, _FIRST_PATIENCE_S = 90, 10
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.1, 2
_WORTH_RETRYING = (502, 503, 504)
_FIRST_POLL_S, _LONGEST_POLL_S = 0.05, 0.5


class Transport:
    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise InputError(f"url: {error}") from error
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError(f"url must start with http:// or https://, not {url!r}.")
        token = (token or os.environ.get("ROLLTUNE_API_TOKEN", "")).strip()
        if not token.isprintable():
            raise InputError("The token must be one line of text.")
        self._http = httpx.Client(
            base_url=address,
            headers={b"Authorization": f"Bearer {token}".encode()} if token else {},
            timeout=timeout,
            # A proxy cannot reach this machine's loopback.
            trust_env=not is_loopback(address.host),
        )
        self._has_answered = False

    def close(self) -> None:
        self._http.close()

    def send(self, method: str, route: str, **parts: Any) -> httpx.Response:
        try:
            request = self._http.build_request(method, route, **parts)
        except (TypeError, ValueError, RecursionError, httpx.InvalidURL) as error:
            raise InputError(f"This cannot be sent as JSON: {error}") from error
        return self._exchange(request, stream=False)

    def json(self, method: str, route: str, **parts: Any) -> Any:
        answer = self.send(method, route, **parts)
        try:
            return answer.json()
        except ValueError:
            raise _not_a_rolltune_server(answer) from None

    def pages(self, route: str, **query: Any) -> Iterator[dict[str, Any]]:
        query = {key: value for key, value in query.items() if value is not None}
        while True:
            page = self.json("GET", route, params=query)
            yield from page["items"]
            if not page["next"]:
                return
            query["cursor"] = page["next"]

    def events(self, route: str, after: int) -> Iterator[dict[str, str]]:
        """Yield the fields of each server-sent event, reconnecting until the server sends 204."""
        while True:
            request = self._http.build_request("GET", route, headers={"Last-Event-ID": str(after)})
            answer, fields = self._exchange(request, stream=True), {}
            try:
                if answer.status_code == httpx.codes.NO_CONTENT:
                    return
                for line in _lines(answer):
                    name, _, value = line.partition(":")
                    if name:
                        fields[name] = value.removeprefix(" ")
                    elif not line and "id" in fields:
                        after = int(fields["id"])
                        yield fields
                        fields = {}
            except httpx.TransportError:
                pass
            finally:
                answer.close()
            time.sleep(_FIRST_PAUSE_S)

    def _exchange(self, request: httpx.Request, *, stream: bool) -> httpx.Response:
        pause, first_fault_at = _FIRST_PAUSE_S, None
        while True:
            try:
                answer = self._http.send(request, stream=stream)
                self._has_answered = True
                # On a retried DELETE, 404 may mean that the first try worked.
                was_deleted = first_fault_at and request.method == "DELETE"
                if answer.is_success or (was_deleted and answer.status_code == 404):
                    return answer
                answer.read()
                fault = _refusal(answer)
                if answer.status_code not in _WORTH_RETRYING:
                    raise fault
            except httpx.TransportError as error:
                where = self._http.base_url.copy_with(userinfo=b"")
                fault = RolltuneError(f"The server at {where} does not answer: {error}")
            first_fault_at = first_fault_at or time.monotonic()
            patience = _PATIENCE_S if self._has_answered else _FIRST_PATIENCE_S
            if time.monotonic() - first_fault_at >= patience:
                raise fault
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_S)


def route_to(*names: str) -> str:
    if not all(isinstance(name, str) and name.strip(".") for name in names):
        raise InputError(f"{names[0]}: Give an id, not {names[1]!r:.60}.")
    return "/v1/" + "/".join(quote(name, safe="", errors="replace") for name in names)


def idempotency_header(key: str | None = None) -> dict[str, str]:
    return {"Idempotency-Key": key or uuid.uuid4().hex}


def polled(
    get: Callable[[], Json],
    has_ended: Callable[[Json], bool],
    kind: str,
    timeout: float | None,
    on_progress: Callable[[Json], None] | None,
) -> Json:
    """Get a job or a sweep again and again, until it has ended."""
    started, pause = time.monotonic(), _FIRST_POLL_S
    while True:
        found = get()
        if on_progress:
            on_progress(found)
        if has_ended(found):
            return found
        if timeout is not None and time.monotonic() - started > timeout:
            state = f"{found['state']}. {found['waiting'] or ''}"
            raise TimeoutError(f"{kind} {found['id']} is still {state}")
        time.sleep(pause)
        pause = min(1.3 * pause, _LONGEST_POLL_S)


def _lines(answer: httpx.Response) -> Iterator[str]:
    """Split at newlines only. httpx also splits at U+2028, which a job's name may contain."""
    rest = b""
    for chunk in answer.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from (line.decode() for line in lines)


def _refusal(answer: httpx.Response) -> RolltuneError:
    try:
        detail = answer.json()["detail"]
    except (ValueError, LookupError, TypeError):
        return _not_a_rolltune_server(answer)
    if answer.status_code == httpx.codes.UNAUTHORIZED:
        detail = "The server wants a valid token. Set ROLLTUNE_API_TOKEN to yours."
    return (InputError if answer.is_client_error else RolltuneError)(detail)


def _not_a_rolltune_server(answer: httpx.Response) -> RolltuneError:
    return RolltuneError(f"The answer (status {answer.status_code}) is not a rolltune server's.")
