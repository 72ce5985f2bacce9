"""Cursor pagination for the routes that return lists."""

import json
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query, Response
from pydantic import BaseModel

Item = TypeVar("Item")

# Cursors are capped, since PostgreSQL refuses to compare an integer column with a larger value.
_LARGEST_KEY = 2**31 - 1
_PAGE_CHARACTERS = 8 << 20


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
        return _json_page([row.record for row in rows[: self.limit]], self._next(rows, key))

    def page_of_large(
        self,
        rows: Generator[Any, None, None],
        record: Callable[[Any], str],
        key: Callable[[Any], int],
    ) -> Response:
        """Build a page from each row's JSON. It ends early once it is long, and reads no more."""
        items: list[str] = []
        length, last = 0, None
        with closing(rows):
            for row in rows:
                if len(items) == self.limit or length >= _PAGE_CHARACTERS:
                    return _json_page(items, str(key(last)))
                items.append(record(row))
                length, last = length + len(items[-1]), row
        return _json_page(items, None)

    def _next(self, rows: Sequence[Any], key: Callable[[Any], int]) -> str | None:
        return str(key(rows[self.limit - 1])) if len(rows) > self.limit else None


def _json_page(items: list[str], cursor: str | None) -> Response:
    content = f'{{"items":[{",".join(items)}],"next":{json.dumps(cursor)}}}'
    return Response(content, media_type="application/json")


async def _requested(
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
    cursor: Annotated[str | None, Query(pattern=r"^[0-9]{1,15}$")] = None,
) -> PageRequest:
    return PageRequest(limit, None if cursor is None else min(int(cursor), _LARGEST_KEY))


Paging = Annotated[PageRequest, Depends(_requested)]
