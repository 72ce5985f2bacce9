"""What the store can refuse, and how it can fail."""

import errno
import tempfile
from pathlib import Path

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.service.settings import Settings

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_RIGHT = (errno.EROFS, errno.EACCES, errno.EPERM)


class NotFound(InputError):
    pass


class Conflict(InputError):
    """The request conflicts with the present state of a job or data set."""


class Forbidden(InputError):
    """The caller's role does not allow it."""


class QueueFull(InputError):
    pass


class LeaseLost(RolltuneError):
    """The job has been cancelled, or someone else has taken it over."""


class StoreUnavailable(RolltuneError):
    """The database does not answer. It may recover, so no job is failed for this."""


class DiskFull(RolltuneError):
    """The disk is full or cannot be written. Its arguments are the cause and any place."""

    def __str__(self) -> str:
        cause, *place = self.args
        fault = f"The disk is full or cannot be written ({cause}). What was stored is intact."
        return ": ".join([*place, fault])


class NoAccess(RolltuneError):
    """A folder is read-only, or is another user's. The arguments are the cause and the place."""

    def __str__(self) -> str:
        return f"{self.args[1]}: It cannot be used ({self.args[0]})."


def explained(error: Exception) -> Exception:
    """Name the cause and the place of an `OSError` of a full or read-only disk.

    Any other error is returned unchanged.
    """
    if not isinstance(error, OSError):
        return error
    path = Path(error.filename) if isinstance(error.filename, str | Path) else None
    if error.errno in NO_ROOM:
        return DiskFull(str(error.strerror), *([place_of(path)] if path else []))
    if error.errno in _NO_RIGHT and path:
        return NoAccess(str(error.strerror), _in_home(path) or str(path))
    return error


def place_of(path: Path) -> str:
    """The folder that holds `path`, by the setting that moves it, or else the path itself."""
    # `gettempdir` would raise if it had yet to find a folder with room.
    is_temporary = tempfile.tempdir and path.is_relative_to(tempfile.tempdir)
    temporary = f"The temporary folder, TMPDIR ({tempfile.tempdir})"
    return _in_home(path) or (temporary if is_temporary else str(path))


def _in_home(path: Path) -> str | None:
    home = Settings().home
    return f"ROLLTUNE_HOME ({home})" if path.absolute().is_relative_to(home) else None
