"""Sweeps on Ray Tune. One Tune trial is one task."""

import io
import logging
import signal
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING
from unittest.mock import patch

import ray
from ray import tune
from ray._private import ray_constants

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.tuners.executors.ray import worker as ray_worker
from rolltune.tuners.executors.ray.board import Share
from rolltune.tuners.executors.ray.cluster import Doorway, environment
from rolltune.tuners.executors.ray.controller import Workers
from rolltune.tuners.executors.ray.fair_queue import FairQueue
from rolltune.tuners.executors.ray.feed import Feed
from rolltune.tuners.spec import Resources
from rolltune.tuners.worker.tasks import Outcome, Task

if TYPE_CHECKING:
    from rolltune.tuners.scheduling.scheduler import Scheduler

_TUNE_ENVIRONMENT = {
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",
    "TUNE_DISABLE_SIGINT_HANDLER": "1",
    "TUNE_DISABLE_STRICT_METRIC_CHECKING": "1",
}

logger = logging.getLogger(__name__)


@contextmanager
def connected(doorway: Doorway) -> Iterator[None]:
    """Make this process a driver of the cluster."""
    on_terminate = signal.getsignal(signal.SIGTERM)
    # Ray read this switch when it was imported. With it on, it would use the machine's address.
    with patch.object(ray_constants, "ENABLE_RAY_CLUSTER", not doorway.is_on_loopback):
        try:
            try:
                ray.init(
                    doorway.address,
                    _temp_dir=doorway.folder,
                    logging_level=logging.CRITICAL,
                    log_to_driver=False,
                )
            except Exception as error:
                raise RolltuneError(
                    f"Cannot connect to Ray at {doorway.address}: {error}"
                ) from error
            if threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGTERM, on_terminate)
            yield
        finally:
            ray.shutdown()


def run_on_ray(scheduler: "Scheduler") -> None:
    queue = FairQueue(is_endless=False)
    queue.add(_OwnSweep(scheduler))
    run_queue(queue, scheduler.problem.spec.resources)


def run_queue(queue: FairQueue, resources: Resources, warm: int = 0) -> None:
    """Run its tasks on workers of that size until it is finished."""
    share = Share()
    feed = Feed(queue, share, resources, warm)
    # Tune registers a trainable by name, for the whole cluster.
    name = f"rolltune_{uuid.uuid4().hex}"
    ray.cloudpickle.register_pickle_by_value(ray_worker)
    with (
        share.following(),
        tempfile.TemporaryDirectory(prefix="rolltune") as scratch,
        environment(_TUNE_ENVIRONMENT),
        redirect_stdout(io.StringIO()),
        patch.object(import_module("ray.tune.tune"), "TuneController", partial(Workers, feed.tend)),
    ):
        tune.Tuner(
            type(name, (ray_worker.Worker,), {}),
            param_space=resources.model_dump(),
            tune_config=tune.TuneConfig(search_alg=feed, num_samples=-1, reuse_actors=True),
            run_config=tune.RunConfig(
                name=name,
                storage_path=scratch,
                verbose=0,
                checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False),
            ),
        ).fit()
    if not queue.is_finished:
        raise RolltuneError("Ray Tune stopped before the job was finished.")


class _OwnSweep:
    """A job of this process. Fails if no node fits at the start; waits if a node is lost later."""

    weight = 1.0

    def __init__(self, scheduler: "Scheduler") -> None:
        self.problem = ray.put(scheduler.problem)
        self._sweep = scheduler
        self._has_begun = False
        self._told: str | None = None

    @property
    def is_over(self) -> bool:
        return self._sweep.finished

    def take(self, count: int) -> list[Task]:
        return self._sweep.next_tasks(count)

    def record(self, task: Task, outcome: Outcome) -> None:
        self._has_begun = True
        self._sweep.record(task, outcome)

    def explain_wait(self, reason: str | None, *, is_lasting: bool) -> None:
        if is_lasting and not self._has_begun:
            raise InputError(reason)
        if is_lasting and reason != self._told:
            logger.warning("The job waits. %s", reason)
        self._told = reason
