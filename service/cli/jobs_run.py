"""Running, following and printing a server's jobs, for `rolltune jobs` and `tune --server`."""

import json
import shlex
from datetime import datetime
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Table

from rolltune.roll.errors import RolltuneError
from rolltune.service.cli import display, summary
from rolltune.service.cli.delivery import Delivery
from rolltune.service.cli.progress import Progress, shown
from rolltune.service.client import Client
from rolltune.tuners.logs import printable
from rolltune.tuners.results import BestSoFar, Result
from rolltune.tuners.spec import Spec


def tune_on_server(url: str, spec: Spec, file: Path, test: Path | None, delivery: Delivery) -> None:
    with Client(url) as api:
        ids = {"dataset": api.upload(file)["id"], "test_dataset": test and api.upload(test)["id"]}
        # Send only the keys that the user set, so that the server's defaults apply to the rest.
        job = api.submit(spec.model_dump(mode="json", exclude_unset=True), **ids)
        display.notices.print(f"Submitted job {job['id']}.")
        display.warn(job["warnings"])
        try:
            watch(api, job["id"], spec.time_limit_s)
        except KeyboardInterrupt:
            follow = f"rolltune jobs watch|download|cancel {job['id']} --server {shlex.quote(url)}"
            display.notices.print(f"The job goes on. Use: {follow}")
            raise
        download(api, job["id"], delivery)
        result, ended = Result.model_validate(api.result(job["id"])), api.job(job["id"])
    display.warn([*result.warnings[len(job["warnings"]) :], *_mlflow_remarks(ended)])
    delivery.announce(result)


def download(api: Client, job_id: str, delivery: Delivery) -> None:
    with delivery.writing():
        api.download(job_id, delivery.folder, overwrite=delivery.overwrite)


def watch(api: Client, job_id: str, time_limit_s: float | None = None) -> None:
    """Show a job's progress until it ends. Raise `RolltuneError` unless it succeeds."""
    job, reasons = api.job(job_id), set[str]()
    # An older server's jobs lack the counts of outer folds' trials.
    outer = {f"outer_{count}": job.get(f"outer_trials_{count}", 0) for count in ("total", "done")}
    with shown(
        Progress(job["trials_total"], job["trials_done"], time_limit_s, **outer)
    ) as progress:

        def show(job: dict[str, Any]) -> None:
            best = job["best"] and BestSoFar(**job["best"])
            progress.reach(job["trials_done"], job.get("outer_trials_done", 0), best)
            if (reason := job["waiting"]) and reason not in reasons:
                reasons.add(reason)
                display.notices.print(printable(reason), style="dim")

        job = api.wait(job_id, on_progress=show)
    if job["state"] != "succeeded":
        raise RolltuneError(printable(job["error"] or f"Job {job_id} was {job['state']}."))


def report(api: Client, server: str, job_id: str, *, as_json: bool) -> None:
    """Print a job's state, and its result if it has succeeded."""
    job = api.job(job_id)
    result = api.result(job_id) if job["state"] == "succeeded" else None
    if as_json:
        print(json.dumps(job | {"result": result}, indent=2))
        return
    tabulate([job])
    display.warn((result or job)["warnings"])
    if result:
        summary.summarise(Result.model_validate(result))
        display.output.print(f"\nReport:     {server.rstrip('/')}/v1/jobs/{job['id']}/report")
        if url := (result["mlflow"] or {}).get("url"):
            display.output.print(f"Dashboard:  {url}")


def tabulate(jobs: list[dict[str, Any]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for title in ("Job", "State", "Trials", "Submitted"):
        table.add_column(title, no_wrap=True)
    table.add_column("Name")
    if has_owners := any(job.get("owner") for job in jobs):
        table.add_column("Owner")
    for job in jobs:
        submitted = datetime.fromisoformat(job["created_at"]).astimezone()
        trials = f"{job['trials_done']:,}/{job['trials_total']:,}"
        name = printable(job["name"] or "")
        owner = [printable(job.get("owner") or "")] * has_owners
        table.add_row(job["id"], job["state"], trials, f"{submitted:%b %d %H:%M}", name, *owner)
    display.output.print(table if jobs else "There are no jobs.")
    for job in jobs:
        for remark in filter(None, [job["waiting"] or job["error"], *_mlflow_remarks(job)]):
            display.output.print(f"{job['id']}: {printable(remark)}")


def _mlflow_remarks(job: dict[str, Any]) -> list[str]:
    # An older server's jobs lack the key.
    return [f"Not yet whole in MLflow. {error}"] if (error := job.get("mlflow_error")) else []
