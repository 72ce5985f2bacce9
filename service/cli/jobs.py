"""`rolltune jobs`: its commands and flags."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from rolltune import service
from rolltune.service.cli import options

app = Typer(
    help="""Follow and manage a server's jobs. ROLLTUNE_API_TOKEN gives its token.

    \b
    Examples:
      rolltune jobs list --state running
      rolltune jobs download 5f2c0a9be1d34c77 --out results
    """,
    no_args_is_help=True,
    rich_markup_mode=None,
)

_JobId = Annotated[str, Argument(metavar="JOB", help="The job's id.")]


@app.command("list")
def list_jobs(
    state: options.State = None,
    owner: options.Owner = None,
    limit: options.Limit = 50,
    server: options.ServerUrl = options.LOCAL_SERVER,
    as_json: options.AsJson = False,
) -> None:
    """List the jobs, newest first."""
    from rolltune.service.cli.jobs_run import tabulate

    with service.Client(server) as api:
        jobs = list(islice(api.jobs(state, owner=owner), limit))
    if as_json:
        print(json.dumps(jobs, indent=2))
    else:
        tabulate(jobs)


@app.command()
def show(
    job: _JobId, server: options.ServerUrl = options.LOCAL_SERVER, as_json: options.AsJson = False
) -> None:
    """Show a job's state, and its result if it has one."""
    from rolltune.service.cli.jobs_run import report

    with service.Client(server) as api:
        report(api, server, job, as_json=as_json)


@app.command()
def watch(
    job: _JobId, server: options.ServerUrl = options.LOCAL_SERVER, as_json: options.AsJson = False
) -> None:
    """Follow a job to its end. The exit status is 0 only if it succeeds."""
    from rolltune.service.cli import jobs_run

    with service.Client(server) as api:
        jobs_run.watch(api, job)
        jobs_run.report(api, server, job, as_json=as_json)


@app.command()
def logs(job: _JobId, server: options.ServerUrl = options.LOCAL_SERVER) -> None:
    """Print a job's log, with its failed trials' nodes and tracebacks."""
    with service.Client(server) as api:
        print(api.logs(job), end="")


@app.command()
def extend(
    job: _JobId,
    trials: Annotated[int, Option(help="Configurations per method, with the earlier ones.")],
    time_limit: options.TimeLimit = None,
    register_as: options.RegisterAs = None,
    server: options.ServerUrl = options.LOCAL_SERVER,
) -> None:
    """Queue a job that goes on from a finished one, and print its id."""
    keys = {"time_limit_s": time_limit, "register_as": register_as}
    given: dict[str, Any] = {key: value for key, value in keys.items() if value is not None}
    with service.Client(server) as api:
        print(api.extend(job, trials, **given)["id"])


@app.command()
def cancel(job: _JobId, server: options.ServerUrl = options.LOCAL_SERVER) -> None:
    """Stop a job. Its finished trials are kept."""
    with service.Client(server) as api:
        print(f"Job {job}: {api.cancel(job)['state']}.")


@app.command()
def download(
    job: _JobId,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Default: rolltune-results/JOB.")
    ] = None,
    overwrite: options.Overwrite = False,
    server: options.ServerUrl = options.LOCAL_SERVER,
) -> None:
    """Download a job's output, as `rolltune tune` writes it."""
    from rolltune.service.cli import jobs_run
    from rolltune.service.cli.delivery import Delivery

    delivery = Delivery(out or Path("rolltune-results", job), overwrite, as_json=False)
    with service.Client(server) as api:
        jobs_run.download(api, job, delivery)
    print(delivery.folder)


@app.command()
def delete(job: _JobId, server: options.ServerUrl = options.LOCAL_SERVER) -> None:
    """Delete a job that has ended, with its trials, models and MLflow runs."""
    with service.Client(server) as api:
        api.delete_job(job)
    print(f"Job {job}: deleted.")
