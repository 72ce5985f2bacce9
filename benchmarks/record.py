"""A run's measurements, kept so that it can resume, and the figures that are made of them."""

import json
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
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
    """`data` is the folder of the public tables' folders."""

    def __init__(self, file: Path, data: Path) -> None:
        self._file = file
        self._data = data
        self._done: dict[str, Any] = {}
        for line in file.read_text().splitlines() if file.exists() else []:
            with suppress(ValueError):
                self._done |= json.loads(line)

    def table(self, name: str, folder: str = "imbalanced") -> Path:
        path = self._data / folder / f"{name}.csv.gz"
        if not path.exists():
            raise Unavailable(f"There is no {path}. The docs say what it holds.")
        return path.absolute()

    def picture(self, name: str) -> Path:
        return self._file.with_name(f"{name}.svg")

    def once(self, measure: Callable[..., Any], *arguments: Any) -> Any:
        """The measurement, made now unless an interrupted run has made it."""
        if (key := _key(measure, arguments)) not in self._done:
            print(f"{time.strftime('%X')} {key}", file=sys.stderr, flush=True)
            self._keep(key, measure(*arguments))
        return self._done[key]

    def each(self, measure: Callable[..., Any], cases: Iterable[tuple]) -> dict[tuple, Any]:
        """`once` for every case, on all the cores. So it is not for timings."""
        keys = {case: _key(measure, case) for case in cases}
        missing = [case for case, key in keys.items() if key not in self._done]
        print(f"{time.strftime('%X')} {len(missing)} of {measure.__name__}", file=sys.stderr)
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            running = {pool.submit(_on_one_thread, measure, case): case for case in missing}
            try:
                for done in as_completed(running):
                    self._keep(keys[running[done]], done.result())
            finally:
                pool.shutdown(cancel_futures=True)
        return {case: self._done[key] for case, key in keys.items()}

    def _keep(self, key: str, measured: Any) -> None:
        self._done[key] = measured
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with self._file.open("a") as file:
            # The line break comes first, so a line that was cut short spoils no other.
            file.write("\n" + json.dumps({key: measured}))


def _key(measure: Callable[..., Any], arguments: tuple) -> str:
    names = (a.name if isinstance(a, Path) else str(a) for a in arguments)
    return f"{measure.__module__}.{measure.__name__}({', '.join(names)})"


def _on_one_thread(measure: Callable[..., Any], arguments: tuple) -> Any:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return measure(*arguments)


class Unavailable(Exception):
    """A table or a device is missing, so the part that needs it is skipped."""
