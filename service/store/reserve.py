"""Disk space reserved in the home, so that a job's failure can be recorded even on a full disk."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rolltune.service.store.errors import DiskFull

_BYTES, _PIECE_BYTES = 2 << 20, 64 << 10


class Reserve:
    def __init__(self, home: Path) -> None:
        self._file = home / "reserve"

    def restore(self) -> None:
        with suppress(OSError):
            if self._size() < _BYTES and shutil.disk_usage(self._file.parent).free > 4 * _BYTES:
                self._file.write_bytes(bytes(_BYTES))

    def draw_on(self, write: Callable[[], None]) -> None:
        """Call `write` until it fits, freeing a piece of the reserve each time that it does not.

        Other writers soon take any space that is left over, and the next record needs some too.
        """
        while True:
            try:
                return write()
            except DiskFull:
                if not (size := self._size()):
                    raise
                os.truncate(self._file, max(size - _PIECE_BYTES, 0))

    def _size(self) -> int:
        try:
            return self._file.stat().st_size
        except FileNotFoundError:
            return 0
