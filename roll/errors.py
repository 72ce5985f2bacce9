"""Errors whose message is meant for the user, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches

_NAMES_SHOWN = 15


class RolltuneError(Exception):
    """A failure that its message explains, with no need for a traceback."""


class InputError(RolltuneError, ValueError):
    """The data, the spec or an argument cannot be used as given."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to `name`, or lists them."""
    names = list(known)
    if nearest := get_close_matches(name, names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from {quoted(names)}."


def quoted(names: Iterable[str]) -> str:
    """The names in quotes, cut short where there are many."""
    every = list(names)
    shown = ", ".join(repr(name) for name in every[:_NAMES_SHOWN])
    rest = len(every) - _NAMES_SHOWN
    return f"{shown} and {rest:,} more" if rest > 0 else shown
