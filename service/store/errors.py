"""What the store can refuse, and how it can fail."""

import errno

from rolltune.roll.errors import InputError, RolltuneError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class NotFound(InputError):
    pass


class Conflict(InputError):
    """The request conflicts with the present state of a job or data set."""


class QueueFull(InputError):
    pass


class LeaseLost(RolltuneError):
    """The job has been cancelled, or someone else has taken it over."""


class StoreUnavailable(RolltuneError):
    """The database does not answer. It may recover, so no job is failed for this."""


class DiskFull(RolltuneError):
    """The disk is full or cannot be written. The argument is the underlying error's message."""

    def __str__(self) -> str:
        return f"The disk is full or cannot be written ({self.args[0]}). What was stored is intact."


def explained(error: Exception) -> Exception:
    """Convert an out-of-space `OSError` to `DiskFull`, and return any other error unchanged."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return DiskFull(str(error.strerror))
    return error
