"""Running, following and printing a server's sweeps, for `sweeps` and `sweep --server`."""

import json
import shlex
from datetime import datetime
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Table

from rolltune.roll.errors import RolltuneError
from rolltune.service.cli import display
from rolltune.service.cli.progress import SweepBar, shown
from rolltune.service.cli.sweep_summary import SweepDelivery, summarise_sweep
from rolltune.service.client import Client
from rolltune.tuners.logs import printable
from rolltune.tuners.sweeps.grid import SweepSpec
from rolltune.tuners.sweeps.result import SweepResult


def sweep_on_server(
    url: str, request: SweepSpec, files: dict[str, Path], delivery: SweepDelivery
) -> None:
    delivery.check()
    # A fault in the spec shows before any upload.
    request.points(lambda dataset: files[dataset].name if dataset in files else str(dataset))
    with Client(url) as api:
        for file in files.values():
            api.upload(file)
        sweep = api.submit_sweep(request.model_dump(mode="json"))
        display.notices.print(f"Submitted sweep {sweep['id']}, of {len(sweep['jobs']):,} jobs.")
        try:
            watch(api, sweep["id"])
        except KeyboardInterrupt:
            follow = _command("watch|download|cancel", sweep, url)
            display.notices.print(f"The sweep goes on. Use: {follow}")
            raise
        download(api, sweep["id"], delivery)
    delivery.announce(f"To run those again: {_command('retry', sweep, url)}")


def download(api: Client, sweep_id: str, delivery: SweepDelivery) -> None:
    delivery.check()
    with delivery.writing():
        api.download_sweep(sweep_id, delivery.folder, overwrite=delivery.overwrite)


def watch(api: Client, sweep_id: str) -> dict[str, Any]:
    """Show a sweep's progress until it ends, and return it."""
    keys = "counts", "share_done", "seconds_left", "waiting"
    with shown(SweepBar()) as bar:
        return api.wait_for_sweep(
            sweep_id, on_progress=lambda s: bar.reach(*map(s.__getitem__, keys))
        )


def require_success(sweep: dict[str, Any], url: str) -> None:
    if missing := len(sweep["jobs"]) - sweep["counts"]["succeeded"]:
        again = _command("retry", sweep, url)
        raise RolltuneError(f"{missing:,} job(s) did not succeed. To run those again: {again}")
    if sweep["error"]:
        raise RolltuneError(printable(sweep["error"]))


def report(api: Client, server: str, sweep_id: str, *, as_json: bool) -> None:
    """Print a sweep's state, and its result if it has one."""
    sweep = api.sweep(sweep_id)
    result = api.sweep_result(sweep_id) if sweep["headline"] else None
    if as_json:
        print(json.dumps(sweep | {"result": result}, indent=2))
        return
    tabulate([sweep])
    if result:
        display.warn(result["warnings"])
        summarise_sweep(SweepResult.model_validate(result))
        steps = {"Report": f"{server.rstrip('/')}/v1/sweeps/{sweep['id']}/report"}
        url = (result["mlflow"] or {}).get("url")
        display.show_steps(steps | ({"Dashboard": url} if url else {}))


def tabulate(sweeps: list[dict[str, Any]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for title in ("Sweep", "State", "Succeeded", "Failed", "Submitted"):
        table.add_column(title, no_wrap=True)
    table.add_column("Name")
    if has_owners := any(sweep["owner"] for sweep in sweeps):
        table.add_column("Owner")
    for sweep in sweeps:
        counts, submitted = sweep["counts"], datetime.fromisoformat(sweep["created_at"])
        jobs = f"{counts['succeeded']:,}/{sum(counts.values()):,}", f"{counts['failed']:,}"
        at, name = f"{submitted.astimezone():%b %d %H:%M}", printable(sweep["name"] or "")
        owner = [printable(sweep["owner"] or "")] * has_owners
        table.add_row(sweep["id"], sweep["state"], *jobs, at, name, *owner)
    display.output.print(table if sweeps else "There are no sweeps.")
    for sweep in sweeps:
        behind = sweep["mlflow_error"] and f"Not yet whole in MLflow. {sweep['mlflow_error']}"
        for remark in filter(None, [sweep["waiting"] or sweep["error"], behind]):
            display.output.print(f"{sweep['id']}: {printable(remark)}")


def _command(name: str, sweep: dict[str, Any], url: str) -> str:
    return f"rolltune sweeps {name} {sweep['id']} --server {shlex.quote(url)}"
