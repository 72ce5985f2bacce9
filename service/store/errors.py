"""What the store can refuse, and how it can fail."""

import errno

from rolltune.roll.errors import InputError, RolltuneError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class NotFound(InputError):
    pass


class Conflict(InputError):
    """The request does not fit the state of what it names."""


class QueueFull(InputError):
    pass


class LeaseLost(RolltuneError):
    """The job has been cancelled, or someone else has taken it over."""


class StoreUnavailable(RolltuneError):
    """It may well answer later, so no job fails for this."""


class DiskFull(RolltuneError):
    """Its argument is the system's own word for it."""

    def __str__(self) -> str:
        return f"The disk is full or cannot be written ({self.args[0]}). What was stored is intact."


def explained(error: Exception) -> Exception:
    """A lack of room under its own name, and any other error as it is."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return DiskFull(str(error.strerror))
    return error
