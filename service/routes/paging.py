"""Lists are answered a page at a time."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel

Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None


class PageRequest:
    def __init__(
        self,
        limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
        cursor: Annotated[str | None, Query(pattern=r"^[0-9]{1,15}$")] = None,
    ) -> None:
        self._limit = limit
        # One row more than the page holds shows whether another page follows.
        self.rows_to_fetch = limit + 1
        self.cursor = None if cursor is None else int(cursor)

    def page(
        self, rows: Sequence[Any], item: Callable[[Any], Item], key: Callable[[Any], int]
    ) -> Page[Item]:
        shown = rows[: self._limit]
        following = str(key(shown[-1])) if len(rows) > len(shown) else None
        return Page(items=[item(row) for row in shown], next=following)


Paging = Annotated[PageRequest, Depends()]
