"""A run's measurements, kept so that it can resume, and the figures that are made of them."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class AtLeast:
    bound: float

    def is_met_by(self, value: float) -> bool:
        return value >= self.bound

    def __str__(self) -> str:
        return f"at least {self.bound:.3g}"


@dataclass(frozen=True)
class AtMost:
    bound: float

    def is_met_by(self, value: float) -> bool:
        return value <= self.bound

    def __str__(self) -> str:
        return f"at most {self.bound:.3g}"


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    target: AtLeast | AtMost | None
    detail: str = ""

    def __str__(self) -> str:
        """A row of a Markdown table."""
        missed = self.target and not self.target.is_met_by(self.value)
        target = f"{self.target or 'none'}{', MISSED' if missed else ''}"
        return f"| {self.measure} | {self.value:.3g} | {target} | {self.detail} |"


class Record:
    """`data` is the folder of the public tables."""

    def __init__(self, file: Path, data: Path) -> None:
        self._file = file
        self._data = data
        self._done: dict[str, Any] = json.loads(file.read_text()) if file.exists() else {}

    def table(self, name: str) -> Path:
        path = self._data / f"{name}.csv.gz"
        if not path.exists():
            raise Unavailable(f"There is no {path}. docs/speed.md says what it holds.")
        return path.absolute()

    def once(self, measure: Callable[..., Any], *arguments: Any) -> Any:
        """The measurement, made now unless an interrupted run has made it."""
        names = (a.name if isinstance(a, Path) else str(a) for a in arguments)
        key = f"{measure.__module__}.{measure.__name__}({', '.join(names)})"
        if key not in self._done:
            print(f"{time.strftime('%X')} {key}", file=sys.stderr, flush=True)
            self._done[key] = measure(*arguments)
            self._file.parent.mkdir(parents=True, exist_ok=True)
            partial = self._file.with_suffix(".partial")
            partial.write_text(json.dumps(self._done, indent=1))
            partial.replace(self._file)
        return self._done[key]


class Unavailable(Exception):
    """A table or a device is missing, so the part that needs it is skipped."""
