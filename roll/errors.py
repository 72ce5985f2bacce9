"""Errors whose message is meant for the user, and the wording they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_NAMES_SHOWN = 15


class RolltuneError(Exception):
    """The base class of rolltune's expected failures.

    The message is written for the user and explains the failure, so it can be shown without a
    traceback. The command line prints it and exits with status 1, or 2 for an `InputError`.
    """


class InputError(RolltuneError, ValueError):
    """Raised when the data, the spec or an argument cannot be used as given.

    The message says what is wrong, and names the file, column or option at fault where there is
    one. It is also a `ValueError`.
    """


@contextmanager
def os_error_as_input_error(problem: str) -> Iterator[None]:
    """Raise an `InputError` for an `OSError`. Its message is `problem`, then the system's cause."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{problem}: {error.strerror}.") from error


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to `name`, or lists them."""
    names = list(known)
    if nearest := get_close_matches(name, names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from {quoted(names)}."


def quoted(names: Iterable[str]) -> str:
    """The names, quoted and joined by commas. A long list ends in "and N more"."""
    every = list(names)
    shown = ", ".join(repr(name) for name in every[:_NAMES_SHOWN])
    rest = len(every) - _NAMES_SHOWN
    return f"{shown} and {rest:,} more" if rest > 0 else shown


def is_out_of_memory(error: Exception) -> bool:
    # Only torch's own allocator for a GPU has a class of error. cuBLAS and its kin allocate beside
    # it, and fail with a status: ALLOC_FAILED, or NOT_INITIALIZED if there is no room for a handle.
    signs = "out of memory", "can't allocate memory", "_ALLOC_FAILED", "`cublasCreate("
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)
