"""The progress of a job or a sweep: a live bar on a terminal, and now and then a line in a log."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rolltune.service.cli.display import notices
from rolltune.tuners.logs import printable
from rolltune.tuners.results import BestSoFar
from rolltune.tuners.sweeps.progress import duration, in_words

_BETWEEN_LINES_S = 30


@dataclass
class Progress:
    """A job's finished trials, its best value, and an estimate of the time left.

    `time_limit_s` is the part of the job's time limit that has not been used yet.
    """

    total: int
    done: int = 0
    time_limit_s: float | None = None
    clock: Callable[[], float] = time.monotonic
    outer_total: int = 0
    outer_done: int = 0
    best: BestSoFar | None = None
    _pace_samples: list[tuple[float, int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._started = self._last_line = self.clock()

    def reach(self, done: int, outer_done: int, best: BestSoFar | None) -> None:
        if done + outer_done > self.done + self.outer_done:
            # Keep the first sample and the latest, so that start-up time is not in the pace.
            self._pace_samples[1:] = [(self.clock(), done + outer_done)]
        self.done, self.best = min(done, self.total), best
        self.outer_done = min(outer_done, self.outer_total)
        if not notices.is_terminal and self.clock() - self._last_line > _BETWEEN_LINES_S:
            self._last_line = self.clock()
            notices.print(self.line())

    def seconds_left(self) -> float | None:
        total = self.total + self.outer_total
        if len(self._pace_samples) < 2 or self.done + self.outer_done == total:
            return None
        (first_at, first), (last_at, last) = self._pace_samples
        ends_at = last_at + (last_at - first_at) * (total - last) / (last - first)
        limit = math.inf if self.time_limit_s is None else self._started + self.time_limit_s
        return max(min(ends_at, limit) - self.clock(), 0)

    def line(self, *, has_ended: bool = False) -> str:
        parts = [f"{self.done:,} of {self.total:,} trials"]
        if self.outer_total:
            parts.append(f"outer folds {self.outer_done / self.outer_total:.0%}")
        if self.best:
            parts.append(f"best {self.best.value:.3f} ({self.best.method})")
        if has_ended:
            parts.append(f"in {duration(self.clock() - self._started)}")
        elif (left := self.seconds_left()) is not None:
            parts.append(f"about {duration(left)} left")
        return ", ".join(parts)

    def __rich__(self) -> Table:
        return _bar(self.total + self.outer_total, self.done + self.outer_done, self.line())


class SweepBar:
    """A sweep's jobs by state, and the time left."""

    def __init__(self) -> None:
        self._counts: Mapping[Any, int] = {}
        self._share_done, self._seconds_left, self._waiting = 0.0, None, ""
        self._started = self._last_line = time.monotonic()

    def reach(
        self,
        counts: Mapping[Any, int],
        share_done: float,
        seconds_left: Any,
        waiting: str | None = None,
    ) -> None:
        self._counts, self._share_done, self._seconds_left = counts, share_done, seconds_left
        self._waiting = f". {printable(waiting)}" if waiting else ""
        if not notices.is_terminal and time.monotonic() - self._last_line > _BETWEEN_LINES_S:
            self._last_line = time.monotonic()
            notices.print(self.line())

    def line(self, *, has_ended: bool = False) -> str:
        if has_ended:
            return f"{in_words(self._counts)}, in {duration(time.monotonic() - self._started)}"
        return in_words(self._counts, self._seconds_left) + self._waiting

    def __rich__(self) -> Table:
        return _bar(1, self._share_done, self.line())


_Shown = TypeVar("_Shown", Progress, SweepBar)


@contextmanager
def shown(progress: _Shown) -> Iterator[_Shown]:
    live = Live(progress, console=notices, transient=True, redirect_stdout=False)
    if notices.is_terminal:
        live.start(refresh=True)
    try:
        yield progress
    finally:
        live.stop()
        notices.print(progress.line(has_ended=True) + ".")


def _bar(total: float, done: float, line: str) -> Table:
    row = Table.grid(padding=(0, 1))
    row.add_row(ProgressBar(total, done, width=12), Text(line))
    return row
