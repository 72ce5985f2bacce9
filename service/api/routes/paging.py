"""Cursor pagination for the routes that return lists."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query, Response
from pydantic import BaseModel

Item = TypeVar("Item")

# Cursors are capped, since PostgreSQL refuses to compare an integer column with a larger value.
_LARGEST_KEY = 2**31 - 1


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None


@dataclass(frozen=True)
class PageRequest:
    limit: int
    cursor: int | None

    @property
    def rows_to_fetch(self) -> int:
        """One more than the page holds: the extra row shows whether another page follows."""
        return self.limit + 1

    def page(
        self, rows: Sequence[Any], item: Callable[[Any], Item], key: Callable[[Any], int]
    ) -> Page[Item]:
        return Page(items=[item(row) for row in rows[: self.limit]], next=self._next(rows, key))

    def page_of_list(self, items: Sequence[Item]) -> Page[Item]:
        rest = list(enumerate(items, start=1))[self.cursor :]
        return self.page(rest, lambda row: row[1], key=lambda row: row[0])

    def page_of_records(self, rows: Sequence[Any], key: Callable[[Any], int]) -> Response:
        """Build a page from each row's `record`, its stored JSON. Parsing them would be slow."""
        items = ",".join(row.record for row in rows[: self.limit])
        content = f'{{"items":[{items}],"next":{json.dumps(self._next(rows, key))}}}'
        return Response(content, media_type="application/json")

    def _next(self, rows: Sequence[Any], key: Callable[[Any], int]) -> str | None:
        return str(key(rows[self.limit - 1])) if len(rows) > self.limit else None


async def _requested(
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
    cursor: Annotated[str | None, Query(pattern=r"^[0-9]{1,15}$")] = None,
) -> PageRequest:
    return PageRequest(limit, None if cursor is None else min(int(cursor), _LARGEST_KEY))


Paging = Annotated[PageRequest, Depends(_requested)]
