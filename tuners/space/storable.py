"""What any input must be, whatever its field: small enough, and fit to compute with and store."""

import re
import sys
from collections.abc import Mapping
from typing import Any

MOST_VALUES, MOST_NESTING = 300_000, 32
_LONGEST_TEXT = 100_000
_NUL_OR_SURROGATE = re.compile("[\0\ud800-\udfff]")


def check_storable(given: Mapping[Any, Any]) -> None:
    """Raise a `ValueError` that names the first part of `given` that is past a limit.

    It ends early even on input that holds itself, or repeats itself through YAML's aliases.
    """
    values = 0

    def check(value: Any, path: tuple[Any, ...]) -> None:
        nonlocal values
        if not isinstance(value, Mapping | list | tuple | set | frozenset):
            return
        if len(path) >= MOST_NESTING:
            raise _refusal(path[:1], f"This is nested more than {MOST_NESTING} levels deep.")
        if (values := values + len(value)) > MOST_VALUES:
            raise _refusal(path[:1], f"There are more than {MOST_VALUES:,} values in all.")
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            if fault := _fault(key):
                raise _refusal(path, f"A key {fault}.")
            if fault := _fault(item):
                raise _refusal((*path, key), f"This {fault}.")
            if not isinstance(item, (str, int, float)):
                check(item, (*path, key))

    check(given, ())


def _fault(value: Any) -> str | None:
    if isinstance(value, str):
        if len(value) > _LONGEST_TEXT:
            return f"is longer than {_LONGEST_TEXT:,} characters"
        if not value.isprintable() and _NUL_OR_SURROGATE.search(value):
            return "holds a NUL, or half of a surrogate pair"
    elif isinstance(value, int) and abs(value) > sys.float_info.max:
        return f"is a number beyond ±{sys.float_info.max:.1e}"
    elif isinstance(value, bytes | bytearray):
        # Pydantic takes bytes for text.
        return _fault(value.decode(errors="surrogateescape"))
    return None


def _refusal(path: tuple[Any, ...], cause: str) -> ValueError:
    return ValueError(f"{'.'.join(map(str, path))}: {cause}" if path else cause)
