"""Caching what an unchanging object derives from its fields."""

import weakref
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached_apart(Generic[Value]):
    """Like `cached_property`, but the value is not copied, pickled or compared with its object.

    It is freed with the object, so it must not refer to it.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__
        self._values: dict[int, Value] = {}

    def __get__(self, owner: Any, _type: Any = None) -> Value:
        if owner is None:
            return self  # type: ignore[return-value]
        if (key := id(owner)) not in self._values:
            self._values[key] = self._compute(owner)
            weakref.finalize(owner, self._values.pop, key, None)
        return self._values[key]
