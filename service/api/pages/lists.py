"""One page of a list, with its links to the newest and the older rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self
from urllib.parse import urlencode

from fastapi import Query, Request

Serial = Annotated[int | None, Query(ge=0, lt=2**31)]


@dataclass(frozen=True)
class Listed:
    rows: Sequence[Any]
    newest: str | None
    older: str | None

    @classmethod
    def of(cls, rows: Sequence[Any], size: int, request: Request, cursor: str) -> Self:
        """`rows` has one more than `size` if older ones follow. `cursor` names their parameter."""
        query = {key: value for key, value in request.query_params.items() if key != cursor}
        newest = f"?{urlencode(query)}" if cursor in request.query_params else None
        if len(rows) <= size:
            return cls(rows, newest, None)
        return cls(rows[:size], newest, f"?{urlencode(query | {cursor: rows[size - 1].serial})}")
