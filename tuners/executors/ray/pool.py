"""A job's side of a pool: starting the pool's process, and running tasks on its workers."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from multiprocessing.connection import Client, Connection
from pathlib import Path

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.tuners.child_process import ChildProcess
from rolltune.tuners.executors.gpu_offer import GpuOffer, OpenExecutor
from rolltune.tuners.executors.ray.cluster import DRIVER_ENVIRONMENT, ENDPOINT, RayCluster
from rolltune.tuners.executors.ray.conversation import Conversation
from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.executors.ray.shares import Owner
from rolltune.tuners.executors.ray.stopped_processes import continuing_stopped
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Resources

logger = logging.getLogger(__name__)


def start_pool(
    cluster: RayCluster, size: Resources, socket: Path, log: Path, warm: int = 0
) -> ChildProcess:
    """Start a pool's process. It listens on `socket` after it is sent the cluster's `Endpoint`."""
    # Tune's scratch folder is then deleted with the socket's folder, even if the pool is killed.
    environment = DRIVER_ENVIRONMENT | cluster.credentials | {"TMPDIR": str(socket.parent)}
    arguments = f"{__name__}_process", str(socket), size.model_dump_json(), str(warm)
    return ChildProcess(*arguments, log=log, environment=environment, grace_s=0)


def run_on_pool(
    socket: Path,
    on_wait: Callable[[Waiting], None],
    scheduler: Scheduler,
    claimant: str | None = None,
    owner: Owner | None = None,
) -> None:
    """Run the job to its end. Raises `EOFError` or `ConnectionError` if the pool dies.

    Jobs that name the same `claimant` share the workers of one job. So do an `owner`'s.
    """
    connect, has_company = partial(_connected, socket, on_wait), claimant is not None
    Conversation(connect, on_wait, scheduler, claimant, has_company=has_company, owner=owner).run()


class OwnJobs:
    """The jobs of one executor. They may come from several threads, and are one claimant."""

    def __init__(self) -> None:
        self._claimant = uuid.uuid4().hex
        self._begun = 0

    def run(self, connect: Callable[[], Connection], scheduler: Scheduler) -> None:
        self._begun += 1
        on_wait, has_company = partial(_refuse_or_warn, scheduler), self._begun > 1
        Conversation(connect, on_wait, scheduler, self._claimant, has_company=has_company).run()


@contextmanager
def private_pool(size: Resources) -> Iterator[OpenExecutor]:
    """An executor with a pool of its own. Several threads may call it at once.

    Ray's driver needs environment variables, so it runs in a child process.
    """
    with RayCluster() as cluster:
        socket, jobs, warned = cluster.folder / "pool", OwnJobs(), set[str]()
        starting = threading.Lock()

        @cache
        def send_endpoint() -> None:
            pool.send(ENDPOINT.dump_json(cluster.wait_for_endpoint()).decode())

        def require_pool(_waiting: Waiting) -> None:
            if pool.exit_status is not None:
                raise EOFError

        def connect() -> Connection:
            with starting:
                send_endpoint()
            return _connected(socket, require_pool)

        def run(scheduler: Scheduler) -> None:
            try:
                jobs.run(connect, scheduler)
            except (EOFError, ConnectionError) as error:
                raise RolltuneError(f"Ray's driver has stopped. {pool.last_words()}") from error
            with suppress(RolltuneError):
                for reason in view.refusals.values() if (view := cluster.view()) else ():
                    if reason not in warned:
                        warned.add(reason)
                        logger.warning(reason)

        def offered_share(offer: GpuOffer) -> float:
            if cluster.is_embedded:
                return offer.on_this_machine()
            with starting:
                send_endpoint()
            view = cluster.wait_for_view()
            return offer.on_cluster(view.nodes, size.cpus, can_grow=view.can_grow)

        with (
            start_pool(cluster, size, socket, socket.with_suffix(".log")) as pool,
            continuing_stopped(lambda: [cluster.pid, pool.pid]),
        ):
            yield OpenExecutor(run, offered_share)


def _refuse_or_warn(scheduler: Scheduler, waiting: Waiting) -> None:
    """Outside a server, a wait that needs action is an error at the start, and later a warning."""
    if waiting.needs_action and not scheduler.has_begun:
        raise InputError(waiting.reason)
    if waiting.needs_action or waiting.is_fault:
        logger.warning("The job waits. %s", waiting.reason)


def _connected(socket: Path, on_wait: Callable[[Waiting], None]) -> Connection:
    while True:
        try:
            return Client(str(socket))
        except (FileNotFoundError, ConnectionRefusedError):
            on_wait(Waiting("Its Ray driver is starting."))
            time.sleep(0.05)
