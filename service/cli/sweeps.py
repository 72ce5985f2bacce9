"""`rolltune sweeps`: its commands and flags."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from rolltune import service
from rolltune.service.cli import options

app = Typer(
    help="""Follow and manage a server's sweeps. ROLLTUNE_API_TOKEN gives its token.

    \b
    Examples:
      rolltune sweeps list --state running
      rolltune sweeps download 5f2c0a9be1d34c77 --out results
    """,
    no_args_is_help=True,
    rich_markup_mode=None,
)

_SweepId = Annotated[str, Argument(metavar="SWEEP", help="The sweep's id.")]


@app.command("list")
def list_sweeps(
    state: options.State = None,
    owner: options.Owner = None,
    limit: options.Limit = 50,
    server: options.ServerUrl = options.LOCAL_SERVER,
    as_json: options.AsJson = False,
) -> None:
    """List the sweeps, newest first."""
    from rolltune.service.cli.sweeps_run import tabulate

    with service.Client(server) as api:
        sweeps = list(islice(api.sweeps(state, owner=owner), limit))
    if as_json:
        print(json.dumps(sweeps, indent=2))
    else:
        tabulate(sweeps)


@app.command()
def show(
    sweep: _SweepId,
    server: options.ServerUrl = options.LOCAL_SERVER,
    as_json: options.AsJson = False,
) -> None:
    """Show a sweep's state, and its result if it has one."""
    from rolltune.service.cli.sweeps_run import report

    with service.Client(server) as api:
        report(api, server, sweep, as_json=as_json)


@app.command()
def watch(
    sweep: _SweepId,
    server: options.ServerUrl = options.LOCAL_SERVER,
    as_json: options.AsJson = False,
) -> None:
    """Follow a sweep to its end. The exit status is 0 only if all its jobs succeed."""
    from rolltune.service.cli import sweeps_run

    with service.Client(server) as api:
        ended = sweeps_run.watch(api, sweep)
        sweeps_run.report(api, server, sweep, as_json=as_json)
    sweeps_run.require_success(ended, server)


@app.command()
def cancel(sweep: _SweepId, server: options.ServerUrl = options.LOCAL_SERVER) -> None:
    """Stop a sweep. It gets a result from the jobs that have succeeded."""
    with service.Client(server) as api:
        print(f"Sweep {sweep}: {api.cancel_sweep(sweep)['state']}.")


@app.command()
def retry(sweep: _SweepId, server: options.ServerUrl = options.LOCAL_SERVER) -> None:
    """Run a sweep's failed and cancelled jobs again."""
    with service.Client(server) as api:
        print(f"Sweep {sweep}: {api.retry_sweep(sweep)['state']}.")


@app.command()
def download(
    sweep: _SweepId,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Default: rolltune-results/SWEEP.")
    ] = None,
    overwrite: options.Overwrite = False,
    server: options.ServerUrl = options.LOCAL_SERVER,
) -> None:
    """Download a sweep's output, as `rolltune sweep` writes it."""
    from rolltune.service.cli import sweeps_run
    from rolltune.service.cli.sweep_summary import SweepDelivery

    delivery = SweepDelivery(out or Path("rolltune-results", sweep), overwrite, as_json=False)
    with service.Client(server) as api:
        sweeps_run.download(api, sweep, delivery)
    print(delivery.folder)


@app.command()
def delete(sweep: _SweepId, server: options.ServerUrl = options.LOCAL_SERVER) -> None:
    """Delete a sweep that has ended, with all its jobs."""
    with service.Client(server) as api:
        api.delete_sweep(sweep)
    print(f"Sweep {sweep}: deleted.")
