"""A Ray driver that runs a queue's tasks on Ray Tune. One Tune trial is one task."""

import logging
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any
from weakref import WeakSet

import ray
from ray._private import ray_constants
from ray.experimental.internal_kv import internal_kv_get_gcs_client

from rolltune.roll.errors import RolltuneError
from rolltune.tuners.executors.gpu_offer import GpuOffer, OpenExecutor
from rolltune.tuners.executors.ray import worker
from rolltune.tuners.executors.ray.board import Board
from rolltune.tuners.executors.ray.cluster import Endpoint
from rolltune.tuners.executors.ray.controller import Workers
from rolltune.tuners.executors.ray.fair_queue import FairQueue
from rolltune.tuners.executors.ray.feed import Feed
from rolltune.tuners.executors.ray.heartbeat import Share
from rolltune.tuners.executors.ray.lanes import Lanes
from rolltune.tuners.executors.ray.pool import OwnJobs
from rolltune.tuners.executors.ray.remote_job import RemoteJob, Tables
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Resources


@contextmanager
def connected(endpoint: Endpoint) -> Iterator[None]:
    """Make this process a driver of the cluster. Call it on the main thread."""
    on_terminate = signal.getsignal(signal.SIGTERM)
    # Ray set this flag at import. If it is on, Ray uses the machine's address instead of loopback.
    ray_constants.ENABLE_RAY_CLUSTER = not endpoint.is_on_loopback
    try:
        try:
            quiet: dict[str, Any] = {"logging_level": logging.CRITICAL, "log_to_driver": False}
            ray.init(endpoint.address, _temp_dir=endpoint.folder, **quiet)
        except Exception as error:
            raise RolltuneError(f"Cannot connect to Ray at {endpoint.address}: {error}") from error
        signal.signal(signal.SIGTERM, on_terminate)
        yield
    finally:
        ray.shutdown()


@contextmanager
def pool_in_a_thread(size: Resources) -> Iterator[OpenExecutor]:
    """An executor on the Ray that this process is a driver of. Several threads may call it."""
    lanes, tables, jobs = Lanes(size, run_queue), Tables(), OwnJobs()
    sockets = WeakSet[socket.socket]()
    lock = threading.Lock()

    def hang_up(_driver: Future[None]) -> None:
        with lock:
            for end in sockets:
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def run(scheduler: Scheduler) -> None:
        def connect() -> Connection:
            own, other = socket.socketpair()
            # The caller may have given all sockets a default timeout.
            own.setblocking(True)
            other.setblocking(True)
            RemoteJob(Connection(other.detach()), lanes, tables)
            with lock:
                sockets.add(stack.enter_context(own))
            if driver.done():
                hang_up(driver)
            return _HangingUp(os.dup(own.fileno()))

        with ExitStack() as stack:
            try:
                jobs.run(connect, scheduler)
            except (EOFError, ConnectionError) as error:
                cause = driver.exception() if driver.done() else None
                message = f"Ray's driver has stopped. {cause or ''}".strip()
                raise RolltuneError(message) from cause or error

    def offered_share(offer: GpuOffer) -> float:
        board = Board(internal_kv_get_gcs_client())
        return offer.on_cluster(board.nodes(), size.cpus, can_grow=board.has_autoscaler())

    with ThreadPoolExecutor(1, "rolltune-driver") as thread:
        driver = thread.submit(lanes.run)
        driver.add_done_callback(hang_up)
        try:
            yield OpenExecutor(run, offered_share)
        finally:
            lanes.close()


class _HangingUp(Connection):
    """Closing it ends the connection, though another descriptor of its socket is still open."""

    def close(self) -> None:
        if not self.closed:
            with suppress(OSError), socket.socket(fileno=os.dup(self.fileno())) as own:
                own.shutdown(socket.SHUT_RDWR)
        super().close()


def run_queue(
    queue: FairQueue, resources: Resources, warm: int, after_step: Callable[[], None]
) -> None:
    """Run the queue's tasks on workers of the size `resources`, until the queue is finished."""
    share = Share()
    ray.cloudpickle.register_pickle_by_value(worker)
    with (
        share.heartbeat(),
        closing(Feed(queue, share, resources, warm)) as feed,
        tempfile.TemporaryDirectory(prefix="rolltune") as scratch,
        closing(Workers(worker.Worker, feed, resources.model_dump(), scratch)) as workers,
    ):
        while not queue.is_finished:
            feed.plan_step(workers)
            workers.step()
            after_step()
