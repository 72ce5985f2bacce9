"""What the terminal shows. Results go to standard output, and all else to standard error."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeElapsedColumn

from rolltune.tuners.child_process import ChildProcess
from rolltune.tuners.results import DataSummary

if TYPE_CHECKING:
    from rolltune.service.store.jobs import JobStore

# With markup off, a column named [red] stays text.
output = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
notices = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def introduce(name: str, data: DataSummary, warnings: Iterable[str]) -> None:
    notices.print(
        f"{name}: {data.rows:,} rows, {data.features:,} features, "
        f"{data.positives:,} positives (label {data.positive_label!r})."
    )
    warn(warnings)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        notices.print(f"Warning: {printable(warning)}", style="yellow")


def printable(text: str) -> str:
    """Someone else's text, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


@dataclass(frozen=True)
class Bar:
    _progress: Progress
    _task: TaskID

    def advance(self, trials: int) -> None:
        self._progress.advance(self._task, trials)

    def reach(self, trials: int) -> None:
        self._progress.update(self._task, completed=trials)


@contextmanager
def progress_bar(trials: int) -> Iterator[Bar]:
    columns = "Tuning", BarColumn(), MofNCompleteColumn(), "trials", TimeElapsedColumn()
    with Progress(*columns, console=notices, redirect_stdout=False) as progress:
        yield Bar(progress, progress.add_task("", total=trials))


def await_mlflow(store: "JobStore", job_id: str, mirror: ChildProcess) -> None:
    """Wait for the mirror to finish an ended job, and say so if it cannot."""
    from rolltune.service.tracking.links import wait_until_mirrored

    with notices.status("Logging to MLflow"):
        job = wait_until_mirrored(store, job_id, gave_up=lambda: mirror.exit_status is not None)
    if not job.mirrored:
        cause = (job.mirror_error or mirror.last_words()).splitlines()[0][:200]
        catch_up = "It catches up during the next `tune`, `dashboard` or `serve`."
        warn([f"MLflow does not hold this job yet ({cause}). {catch_up}"])


def next_steps(results: Path, model: Path, dashboard: str | None = None) -> None:
    output.print(f"\nResults:    {results}")
    output.print(
        f"Predict:    {_program()} predict {shlex.quote(str(model))} NEW.csv --out scores.csv"
    )
    home = os.environ.get("ROLLTUNE_HOME")
    setting = f"ROLLTUNE_HOME={shlex.quote(home)} " if home else ""
    output.print(f"Dashboard:  {dashboard or f'{setting}{_program()} dashboard'}")


def _program() -> str:
    """The command as the user can type it: `make demo` runs one that is not on the path."""
    on_path = shutil.which("rolltune")
    return (
        "rolltune" if on_path and Path(on_path).samefile(sys.argv[0]) else shlex.quote(sys.argv[0])
    )
