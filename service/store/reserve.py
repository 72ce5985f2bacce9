"""Disk space reserved in the home, so that a job's failure can be recorded even on a full disk."""

import shutil
from contextlib import suppress
from pathlib import Path

_BYTES = 2 << 20


class Reserve:
    def __init__(self, home: Path) -> None:
        self._file = home / "reserve"

    def restore(self) -> None:
        with suppress(OSError):
            if not self._file.exists() and shutil.disk_usage(self._file.parent).free > 4 * _BYTES:
                self._file.write_bytes(bytes(_BYTES))

    def spend(self) -> None:
        with suppress(OSError):
            self._file.unlink()
