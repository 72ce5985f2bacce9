"""A Ray driver that runs a queue's tasks on Ray Tune. One Tune trial is one task."""

import logging
import signal
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import ray
from ray._private import ray_constants

from rolltune.roll.errors import RolltuneError
from rolltune.tuners.executors.ray import worker
from rolltune.tuners.executors.ray.board import Share
from rolltune.tuners.executors.ray.cluster import Endpoint
from rolltune.tuners.executors.ray.controller import Workers
from rolltune.tuners.executors.ray.fair_queue import FairQueue
from rolltune.tuners.executors.ray.feed import Feed
from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.executors.ray.pool import refuse_or_warn
from rolltune.tuners.logs import Entry, log_entries
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Resources
from rolltune.tuners.worker.tasks import Outcome, Task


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


def run_on_ray(scheduler: Scheduler) -> None:
    """Run one job on the Ray that this process is already a driver of."""
    queue = FairQueue(is_endless=False)
    queue.add(_LocalJob(scheduler), scheduler.time_limit)
    run_queue(queue, scheduler.problem.spec.resources)


def run_queue(queue: FairQueue, resources: Resources, warm: int = 0) -> None:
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


class _LocalJob:
    """A `TaskSource` whose scheduler is in this process."""

    weight = 1.0

    def __init__(self, scheduler: Scheduler) -> None:
        self.problem, self._scheduler = ray.put(scheduler.problem), scheduler

    @property
    def is_over(self) -> bool:
        return self._scheduler.finished

    def take(self, count: int) -> list[Task]:
        return self._scheduler.next_tasks(count)

    def record(self, task: Task, outcome: Outcome) -> None:
        self._scheduler.record(task, outcome)

    def log(self, entries: list[Entry]) -> None:
        log_entries(entries)

    def explain_wait(self, waiting: Waiting) -> None:
        refuse_or_warn(self._scheduler, waiting)
