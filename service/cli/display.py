"""What the terminal shows. Results go to standard output, and all else to standard error."""

import os
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from rolltune.tuners.child_process import ChildProcess
from rolltune.tuners.logs import printable
from rolltune.tuners.report.sentences import feature_count
from rolltune.tuners.results import DataSummary, MlflowLink, Result
from rolltune.tuners.results.output_folder import MODELS, REPORT

if TYPE_CHECKING:
    from rolltune.service.store.jobs import JobStore
    from rolltune.service.store.mirroring import MirrorRecord

# With markup off, a column named [red] stays text.
output = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
notices = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def introduce(name: str, data: DataSummary, warnings: Iterable[str]) -> None:
    features = feature_count(data.features, data.used_features)
    notices.print(
        f"{printable(name)}: {data.rows:,} rows, {features}, "
        f"{data.positives:,} positives (label {data.positive_label!r})."
    )
    warn(warnings)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        notices.print(f"Warning: {printable(warning)}", style="yellow")


def await_mlflow(store: "JobStore", job_id: str, mirror: ChildProcess) -> None:
    """Wait until the mirror has copied an ended job to MLflow, and warn if it cannot."""

    def lacking() -> list[str | None]:
        return [] if (job := store.get(job_id)).mirrored else [job.mirror_error]

    _await_mirror("job", lacking, mirror)


def await_sweep_in_mlflow(record: "MirrorRecord", sweep_id: str, mirror: ChildProcess) -> None:
    _await_mirror("sweep", lambda: record.lacking(sweep_id), mirror)


def _await_mirror(kind: str, read: Callable[[], list[str | None]], mirror: ChildProcess) -> None:
    """`read` gives an error, or None, for each thing that MLflow still lacks."""
    with notices.status("Logging to MLflow"):
        while (lacking := read()) and not any(lacking) and mirror.exit_status is None:
            time.sleep(0.05)
    if lacking:
        cause = (next(filter(None, lacking), None) or mirror.last_words()).splitlines()[0][:200]
        catch_up = "It catches up during the next `tune`, `sweep`, `dashboard` or `serve`."
        warn([f"MLflow does not hold this {kind} yet ({cause}). {catch_up}"])


def next_steps(results: Path, result: Result) -> None:
    model = shlex.quote(str(results / MODELS / result.best_method))
    steps = {
        "Report": str(results / REPORT),
        "Dashboard": dashboard(results, result.mlflow),
        "Predict": f"{_program()} predict {model} NEW.csv --out scores.csv",
    }
    if name := result.spec.register_as:
        steps["In MLflow"] = f"models:/{name}/latest"
    show_steps(steps)


def show_steps(steps: dict[str, str]) -> None:
    output.print()
    for title, step in steps.items():
        output.print(f"{title + ':':<12}{printable(step)}")


def dashboard(results: Path, link: MlflowLink | None) -> str:
    """The dashboard's address, or else the command that opens it."""
    if link and link.url:
        return link.url
    home = os.environ.get("ROLLTUNE_HOME")
    setting = f"ROLLTUNE_HOME={shlex.quote(home)} " if home else ""
    return f"{setting}{_program()} dashboard {shlex.quote(str(results))}"


def _program() -> str:
    """How the user can invoke rolltune. Under `make demo` it is not on the PATH."""
    on_path = shutil.which("rolltune")
    is_this_one = on_path and Path(on_path).samefile(sys.argv[0])
    return "rolltune" if is_this_one else shlex.quote(sys.argv[0])
