"""The REST service from Python."""

import math
import os
import time
from collections.abc import Iterator
from typing import Any, Self
from urllib.parse import quote

import httpx

from rolltune.roll.errors import InputError, RolltuneError

_PAUSES_S = (0.2, 0.5, 1, 2, 4, 8)


class Client:
    """Answers are the routes' JSON. What the server refuses raises `InputError`, with its cause.

    A call waits out a short restart of the server, wherever sending it again is safe.

    Args:
        url: The server's address.
        token: Its token, if it has one. By default `ROLLTUNE_API_TOKEN`.
        timeout: The seconds to wait for an answer.
    """

    def __init__(
        self, url: str = "http://127.0.0.1:8000", *, token: str | None = None, timeout: float = 120
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError(f"url must start with http:// or https://, not {url!r}.")
        token = token or os.environ.get("ROLLTUNE_API_TOKEN")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        is_local = httpx.URL(url).host in ("127.0.0.1", "::1", "localhost")
        # A proxy cannot reach this machine's loopback.
        self._http = httpx.Client(
            base_url=url, headers=headers, timeout=timeout, trust_env=not is_local
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def create_study(self, space: dict[str, Any], **spec: Any) -> dict[str, Any]:
        """`spec` holds the study's other keys, such as `direction`, `searcher` and `trials`."""
        return self._send("POST", "/v1/studies", is_repeatable=False, json=spec | {"space": space})

    def study(self, study_id: str) -> dict[str, Any]:
        return self._send("GET", _study(study_id))

    def studies(self) -> Iterator[dict[str, Any]]:
        return self._pages("/v1/studies")

    def study_trials(self, study_id: str) -> Iterator[dict[str, Any]]:
        return self._pages(f"{_study(study_id)}/trials")

    def ask(self, study_id: str, count: int = 1) -> list[dict[str, Any]]:
        """Trials, each with its `number` and `params`. It is empty once the budget is out."""
        # The trials of an answer that is lost expire, and are handed out again.
        return self._send("POST", f"{_study(study_id)}/ask", json={"count": count})["trials"]

    def tell(
        self, study_id: str, number: int, value: float | None, *, error: str | None = None
    ) -> dict[str, Any]:
        """A value of None, NaN or an infinity says that the trial failed."""
        value = float(value) if value is not None and math.isfinite(value) else None
        told = {"number": int(number), "value": value, "error": error and str(error)[:1000]}
        return self._send("POST", f"{_study(study_id)}/tell", json=told)

    def _pages(self, route: str) -> Iterator[dict[str, Any]]:
        page = self._send("GET", route)
        yield from page["items"]
        while page["next"]:
            page = self._send("GET", route, params={"cursor": page["next"]})
            yield from page["items"]

    def _send(self, method: str, route: str, *, is_repeatable: bool = True, **parts: Any) -> Any:
        pauses = iter(_PAUSES_S)
        while True:
            try:
                return _content(self._http.request(method, route, **parts))
            except httpx.TransportError as error:
                is_safe = is_repeatable or isinstance(error, httpx.ConnectError)
                if not is_safe or (pause := next(pauses, None)) is None:
                    where = self._http.base_url.copy_with(userinfo=b"")
                    raise RolltuneError(
                        f"The server at {where} does not answer: {error}"
                    ) from error
                time.sleep(pause)


def _study(study_id: str) -> str:
    return f"/v1/studies/{quote(study_id, safe='')}"


def _content(answer: httpx.Response) -> Any:
    try:
        content = answer.json()
        if answer.is_success:
            return content
        detail = content["detail"]
    except (ValueError, LookupError, TypeError):
        raise RolltuneError(
            f"The answer (status {answer.status_code}) is not that of a rolltune server."
        ) from None
    raise (InputError if answer.is_client_error else RolltuneError)(detail)
