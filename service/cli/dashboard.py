"""`rolltune dashboard`."""

import os
import socket
import sys
import time
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rolltune.roll.errors import InputError, RolltuneError

if TYPE_CHECKING:
    from rolltune.service.store.schema import JobRow, SweepRow
    from rolltune.service.store.stores import Stores
    from rolltune.tuners.child_process import ChildProcess

_USUAL_PORT = 5000


def dashboard(
    job: Annotated[
        str | None,
        Argument(help="The output folder or the id of a job or a sweep. Default: the latest."),
    ] = None,
    port: Annotated[
        int | None,
        Option(min=0, max=65535, help="Default: that of a running UI, else 5000 if it is free."),
    ] = None,
) -> None:
    """Open MLflow on a job's methods side by side, or on a sweep's charts.

    \b
    Example:
      rolltune dashboard results
    """
    from rolltune.service.network import LOOPBACK, http_url
    from rolltune.service.settings import Settings
    from rolltune.service.store.stores import open_stores
    from rolltune.service.tracking.links import mlflow_link
    from rolltune.service.tracking.own_ui import announced_address
    from rolltune.service.tracking.processes import start_mirror, start_ui
    from rolltune.service.tracking.views import EXPERIMENTS_PAGE

    settings = Settings()
    stores = open_stores(settings)
    wanted = job and _named(stores, job)

    def show(address: str) -> None:
        shown = wanted or stores.mirroring.newest_linked()
        link = mlflow_link(shown, address) if shown else None
        _open((link and link.url) or address + EXPERIMENTS_PAGE)

    if port is None and (running := announced_address(settings)):
        return show(running)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        children = [stack.enter_context(start_mirror(settings, "server"))]
        if (address := settings.remote_mlflow_ui) is None:
            port = _free_port(port)
            print("Starting MLflow...", file=sys.stderr)
            children.append(stack.enter_context(start_ui(settings, port)))
            address = http_url(LOOPBACK, port)
            while not _accepts_connections(LOOPBACK, port):
                _pause(children)
        show(address)
        print("Press Ctrl-C to stop.", file=sys.stderr)
        while True:
            _pause(children)


def _named(stores: "Stores", name: str) -> "JobRow | SweepRow":
    reference = (os.path.lexists(name) and _reference_in(stores, Path(name))) or name
    if (found := stores.mirroring.newest_linked(reference)) is None:
        raise InputError(
            f"JOB: {name!r} is neither the output folder nor the id of a job or a sweep in this "
            "MLflow store. Leave it out for the latest, or set the ROLLTUNE_HOME that it ran with."
        )
    return found


def _reference_in(stores: "Stores", output: Path) -> str | None:
    """The id of the MLflow run that an output names, or of a sweep whose output names none."""
    from rolltune.tuners.preparation.earlier_job import read_result
    from rolltune.tuners.results.output_folder import RESULT
    from rolltune.tuners.sweeps.folder import SWEEP
    from rolltune.tuners.sweeps.result import SweepResult

    file = output if output.name == SWEEP else output / SWEEP
    begun = stores.sweeps.latest_command(file.parent.resolve())
    if os.path.lexists(file):
        try:
            link = SweepResult.model_validate_json(file.read_bytes()).mlflow
        except (OSError, ValueError) as error:
            raise InputError(f"JOB: Cannot read {file} as the result of a sweep.") from error
    elif begun and not os.path.lexists(output / RESULT):
        return begun.id
    else:
        link, begun = read_result(output, "JOB").mlflow, None
    return link.run_id if link else (begun.id if begun else None)


def _free_port(asked: int | None) -> int:
    from rolltune.service.network import free_port

    if asked is None:
        with suppress(InputError):
            return free_port(_USUAL_PORT, "--port")
    return free_port(asked or 0, "--port")


def _accepts_connections(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def _pause(children: list["ChildProcess"]) -> None:
    time.sleep(0.2)
    for child in children:
        if child.exit_status is not None:
            raise RolltuneError(f"MLflow has stopped. {child.last_words()} See {child.log}.")


def _open(url: str) -> None:
    print(url, flush=True)
    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_screen and sys.stdout.isatty():
        webbrowser.open(url)
