"""The processes that keep models loaded, so that a request for a few rows just scores them."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio

from rolltune.roll.model import Model
from rolltune.roll.model.model_io import load_model
from rolltune.service.settings import Settings
from rolltune.service.store.stores import Stores
from rolltune.service.work.forks import MOST_AT_ONCE, Answer, Resident

# More rows would hold up other requests, and leave their memory in a long-lived process.
MOST_ROWS = 256

_PROCESSES = min(MOST_AT_ONCE - 1, 4)
# What each process keeps, with a model counted by the size of its files.
_MOST_MODELS, _MOST_BYTES = 32, 128 << 20
_IDLE_S, _TIDY_EVERY_S, _LONGEST_CALL_S = 900, 10, 300


@dataclass
class _Entry:
    model: Model
    files: dict[str, tuple[int, int]]
    used_at: float = 0

    @property
    def size(self) -> int:
        return sum(size for size, _ in self.files.values())


class LoadedModels:
    """The models that were used last. One is given only while its files are unchanged."""

    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._most_bytes, self._lock = most_bytes, threading.Lock()
        self._entries: OrderedDict[Path, _Entry] = OrderedDict()

    def get(self, folder: Path) -> Model:
        with self._lock:
            entry, files = self._entries.pop(folder, None), _files_in(folder)
            if entry is None or entry.files != files:
                entry = _Entry(load_model(folder), files)
            entry.used_at = time.monotonic()
            if entry.size <= self._most_bytes:
                self._entries[folder] = entry
            while self._is_overfull():
                self._entries.popitem(last=False)
            return entry.model

    def tidy(self) -> None:
        """Drop the models that were deleted, or have not been used for long."""
        with self._lock:
            for folder, entry in list(self._entries.items()):
                if time.monotonic() - entry.used_at > _IDLE_S or not folder.exists():
                    del self._entries[folder]

    def _is_overfull(self) -> bool:
        size = sum(entry.size for entry in self._entries.values())
        return size > self._most_bytes or len(self._entries) > _MOST_MODELS


class WarmModels:
    """Runs calls on loaded models. A further process starts only when the others are all busy."""

    def __init__(self, settings: Settings) -> None:
        self._all = [Resident("rolltune-model", settings, _open) for _ in range(_PROCESSES)]
        self._free, self._slots = list(self._all), anyio.Semaphore(_PROCESSES)

    async def call(self, function: Callable[..., Answer], folder: Path, *arguments: Any) -> Answer:
        """Run `function(model, *arguments)`, with the model that is in `folder`."""
        async with self._slots:
            process = self._free.pop()
            try:
                call = _with_model, function, folder, arguments
                return await process.call(*call, timeout_s=_LONGEST_CALL_S)
            finally:
                self._free.append(process)

    def close(self) -> None:
        for process in self._all:
            process.stop()


def _open(_stores: Stores) -> LoadedModels:
    models = LoadedModels()

    def keep_tidy() -> None:
        while True:
            time.sleep(_TIDY_EVERY_S)
            models.tidy()

    threading.Thread(target=keep_tidy, daemon=True).start()
    return models


def _with_model(models: LoadedModels, function: Callable, folder: Path, arguments: tuple) -> Any:
    return function(models.get(folder), *arguments)


def _files_in(folder: Path) -> dict[str, tuple[int, int]]:
    """Each file's size, and when it was written."""
    with suppress(OSError):
        found = {file.name: file.stat() for file in folder.iterdir()}
        return {name: (stat.st_size, stat.st_mtime_ns) for name, stat in found.items()}
    return {}
