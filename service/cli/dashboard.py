"""`rolltune dashboard`."""

import os
import socket
import sys
import time
import webbrowser
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Annotated

from typer import Option

from rolltune.roll.errors import RolltuneError

if TYPE_CHECKING:
    from rolltune.tuners.child_process import ChildProcess


def dashboard(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 5000,
) -> None:
    """Open the MLflow UI on the jobs that have been logged."""
    from rolltune.service.network import LOOPBACK, free_port, http_url
    from rolltune.service.settings import Settings
    from rolltune.service.store.stores import open_stores
    from rolltune.service.tracking.links import mlflow_link
    from rolltune.service.tracking.processes import start_mirror, start_ui

    settings = Settings()
    stores = open_stores(settings)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        children = [stack.enter_context(start_mirror(settings, "server"))]
        address = settings.remote_mlflow_ui
        if address is None:
            port = free_port(port, "--port")
            print("Starting MLflow...", file=sys.stderr)
            children.append(stack.enter_context(start_ui(settings, port)))
            address = http_url(LOOPBACK, port)
            while not _accepts_connections(LOOPBACK, port):
                _pause(children)
        job = stores.mirroring.newest_linked()
        link = job and mlflow_link(job, address)
        _show((link and link.url) or address)
        while True:
            _pause(children)


def _accepts_connections(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def _pause(children: list["ChildProcess"]) -> None:
    time.sleep(0.2)
    for child in children:
        if child.exit_status is not None:
            raise RolltuneError(f"MLflow has stopped. {child.last_words()} See {child.log}.")


def _show(url: str) -> None:
    print(url, flush=True)
    print("Press Ctrl-C to stop.", file=sys.stderr)
    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_screen and sys.stdout.isatty():
        webbrowser.open(url)
