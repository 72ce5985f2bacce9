"""The whole service: the API, the queue, Ray and MLflow, started and stopped together."""

import gc
import logging
import os
import shutil
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.service.api.app import create_app
from rolltune.service.api.context import ServiceContext
from rolltune.service.network import LOOPBACK, free_port, http_url, is_loopback, listen
from rolltune.service.queue.pools import Pools
from rolltune.service.queue.runner import Runner, start_fork_server
from rolltune.service.settings import Settings
from rolltune.service.store.stores import Stores, open_stores
from rolltune.service.tracking.processes import start_mirror, start_ui
from rolltune.service.work.forks import Forks
from rolltune.service.work.searcher_pool import SearcherPool
from rolltune.service.work.warm_models import WarmModels
from rolltune.tuners.child_process import ChildProcess
from rolltune.tuners.executors.ray.cluster import private_folder
from rolltune.tuners.logs import log_level

logger = logging.getLogger(__name__)


class _OwnUi:
    """This server's MLflow UI. It has a port only while the server needs no token."""

    def __init__(self, settings: Settings, place: int | Path, socket: Path) -> None:
        self._settings, self._place, self._socket = settings, place, socket
        self._process = start_ui(settings, place)

    @property
    def address(self) -> str | Path:
        return http_url(LOOPBACK, self._place) if isinstance(self._place, int) else self._place

    def tend(self, *, needs_token: bool) -> None:
        if needs_token and self._place != self._socket:
            self._process.stop()
            self._place, self._process = self._socket, start_ui(self._settings, self._socket)
        self._process.revive()

    def close(self) -> None:
        self._process.stop()


@dataclass(frozen=True)
class RunningService:
    url: str
    context: ServiceContext
    mirror: ChildProcess
    ui: _OwnUi | None
    api: threading.Thread

    def supervise(self) -> None:
        """Restart MLflow's processes if they have died, and raise if the API has stopped.

        Ray's processes are restarted by the `Runner`.
        """
        self.mirror.revive()
        if self.ui:
            with suppress(RolltuneError):
                self.context.stores.needs_token(afresh=True)
            self.ui.tend(needs_token=self.context.stores.needs_token())
            self.context.mlflow_ui = self.ui.address
        if not self.api.is_alive():
            raise RolltuneError("The API has stopped.")


@contextmanager
def running_service(
    settings: Settings, host: str, port: int, mlflow_port: int | None
) -> Iterator[RunningService]:
    """Start the service, and stop it on exit.

    No MLflow UI is started if `mlflow_port` is None, or if runs go to a remote MLflow server.
    """
    with ExitStack() as stack:
        stores = open_stores(settings)
        stack.callback(stores.locks.release_all)
        if not (stores.needs_token(afresh=True) or is_loopback(host)):
            raise InputError(
                f"--host: To listen on {host}, beyond loopback, set ROLLTUNE_API_TOKEN or run "
                "`rolltune tokens add`."
            )
        listener = stack.enter_context(listen(host, port, "--port"))
        sockets = private_folder()
        stack.callback(shutil.rmtree, sockets, ignore_errors=True)
        ui_socket = sockets / "mlflow"
        ui_place = _place_for_ui(stores, mlflow_port, ui_socket)
        if not settings.shares_database:
            _be_the_only_server(stores)

        pools = stack.enter_context(closing(Pools(settings, sockets)))
        _warn_of_an_open_ray(stores, pools)
        start_fork_server()
        mirror = stack.enter_context(start_mirror(settings, "server"))
        ui = None
        if ui_place is not None:
            ui = stack.enter_context(closing(_OwnUi(settings, ui_place, ui_socket)))
        context = ServiceContext(
            stores,
            Forks(settings),
            stack.enter_context(closing(SearcherPool(settings))),
            stack.enter_context(closing(WarmModels(settings))),
            pools,
            stack.enter_context(Runner(stores, pools)),
            ui.address if ui else settings.remote_mlflow_ui,
        )
        api = stack.enter_context(_serving_api(context, listener))
        yield RunningService(http_url(host, listener.getsockname()[1]), context, mirror, ui, api)


def _place_for_ui(stores: Stores, port: int | None, socket: Path) -> int | Path | None:
    if stores.settings.remote_mlflow_ui or port is None:
        return None
    # With a token, use a Unix socket: other local users could reach a port without the token.
    return socket if stores.needs_token() else free_port(port, "--mlflow-port")


def _be_the_only_server(stores: Stores) -> None:
    if not stores.locks.take("server"):
        raise InputError(
            f"Another rolltune server is using {stores.settings.home}. "
            "Stop it, or set ROLLTUNE_HOME. Replicas need PostgreSQL."
        )
    stores.leases.release_all()


def _warn_of_an_open_ray(stores: Stores, pools: Pools) -> None:
    has_token = os.environ.get("RAY_AUTH_TOKEN") or os.environ.get("RAY_AUTH_MODE") == "token"
    if stores.needs_token() and not (pools.is_embedded or has_token):
        logger.warning("RAY_AUTH_TOKEN is not set. Whoever reaches Ray can read the jobs' rows.")


@contextmanager
def _serving_api(context: ServiceContext, listener: socket.socket) -> Iterator[threading.Thread]:
    config = uvicorn.Config(create_app(context), log_level=log_level(), timeout_graceful_shutdown=3)
    server = uvicorn.Server(config)
    # Otherwise each full garbage collection scans every imported object, and stalls requests.
    gc.freeze()
    # Off the main thread uvicorn leaves signals alone, so Ctrl-C unwinds the caller's stack.
    api = threading.Thread(target=server.run, args=([listener],), name="api", daemon=True)
    api.start()
    try:
        yield api
    finally:
        context.stopping.set()
        server.should_exit = True
        api.join(10)
