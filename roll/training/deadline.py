"""Stopping a training run that has used up its time. Every long loop checks between its steps."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_DEADLINE = ContextVar("deadline", default=math.inf)
_IS_CALLED_OFF = ContextVar[Callable[[], bool]]("is_called_off", default=lambda: False)


class DeadlinePassed(Exception):
    pass


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Within this block, `check_deadline` raises once `seconds` have passed."""
    token = _DEADLINE.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _DEADLINE.reset(token)


@contextmanager
def stopping_when(is_called_off: Callable[[], bool]) -> Iterator[None]:
    """Within this block, `check_deadline` also raises once the work is called off."""
    token = _IS_CALLED_OFF.set(is_called_off)
    try:
        yield
    finally:
        _IS_CALLED_OFF.reset(token)


def check_deadline() -> None:
    if time.monotonic() >= _DEADLINE.get() or _IS_CALLED_OFF.get()():
        raise DeadlinePassed
