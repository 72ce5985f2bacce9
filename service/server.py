"""The whole service: the API, the queue, Ray and MLflow, started and stopped together."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import uvicorn
from filelock import Timeout

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.service.app import create_app
from rolltune.service.context import ServiceContext
from rolltune.service.network import LOOPBACK, free_port, http_url, is_loopback, listen
from rolltune.service.runner import Runner
from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.datasets import DatasetStore
from rolltune.service.store.jobs import JobStore
from rolltune.service.store.studies import StudyStore
from rolltune.service.studies import StudySearches
from rolltune.service.tracking.processes import start_mirror, start_ui
from rolltune.tuners.child_process import ChildProcess
from rolltune.tuners.executors.ray_cluster import RayCluster


@dataclass(frozen=True)
class RunningService:
    url: str
    context: ServiceContext
    mirror: ChildProcess
    ui: ChildProcess | None
    api: threading.Thread

    def supervise(self) -> None:
        """Restart MLflow's processes if they have died. Raise if jobs can no longer run."""
        for child in filter(None, (self.mirror, self.ui)):
            child.revive()
        self.context.ray_address()
        if not self.api.is_alive():
            raise RolltuneError("The API has stopped.")


@contextmanager
def running_service(
    settings: Settings, host: str, port: int, mlflow_port: int | None
) -> Iterator[RunningService]:
    """With no `mlflow_port`, or with an MLflow server elsewhere, no MLflow UI is started."""
    if not is_loopback(host) and settings.api_token is None:
        raise InputError(f"--host: To listen on {host}, beyond loopback, set ROLLTUNE_API_TOKEN.")
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port, "--port"))
        mlflow_ui = settings.remote_mlflow_ui
        ui_port = (
            None if mlflow_ui or mlflow_port is None else free_port(mlflow_port, "--mlflow-port")
        )
        database = open_database(settings)
        try:
            stack.enter_context(settings.lock("server").acquire(blocking=False))
        except Timeout:
            raise InputError(
                f"Another rolltune server is using {settings.home}. Stop it, or set ROLLTUNE_HOME."
            ) from None

        cluster = stack.enter_context(RayCluster())
        mirror = stack.enter_context(start_mirror(settings))
        ui = None
        if ui_port is not None:
            ui = stack.enter_context(start_ui(settings, ui_port))
            mlflow_ui = http_url(LOOPBACK, ui_port)
        jobs, datasets = JobStore(database), DatasetStore(database, settings.home)
        stack.enter_context(Runner(settings, jobs, cluster))

        studies = StudyStore(database)
        context = ServiceContext(
            settings, datasets, jobs, studies, StudySearches(studies), cluster.address, mlflow_ui
        )
        config = uvicorn.Config(
            create_app(context), log_level="warning", timeout_graceful_shutdown=3
        )
        server = uvicorn.Server(config)
        # Off the main thread uvicorn leaves signals alone, so Ctrl-C unwinds this stack.
        api = threading.Thread(target=server.run, args=([listener],), name="api", daemon=True)
        api.start()
        try:
            yield RunningService(
                http_url(host, listener.getsockname()[1]), context, mirror, ui, api
            )
        finally:
            server.should_exit = True
            api.join(10)
