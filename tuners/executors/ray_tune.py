"""The sweep on Ray Tune. One Tune trial is one task, and a Tune searcher drives the sweep."""

import io
import logging
import os
import signal
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from typing import TYPE_CHECKING, Any

import ray
from ray import tune
from ray._private import ray_constants
from ray.tune.search import Searcher

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.tuners.executors.ray_cluster import LOOPBACK_SWITCH, environment
from rolltune.tuners.executors.ray_standby import STANDBY, StandbyScheduler, stand_by
from rolltune.tuners.prepare import Problem
from rolltune.tuners.spec import Resources
from rolltune.tuners.sweep import Sweep
from rolltune.tuners.tasks import Failure, Task

if TYPE_CHECKING:
    from rolltune.tuners.evaluate import Evaluator

_RETRIES = 2
_TUNE_ENVIRONMENT = {
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",
    "TUNE_DISABLE_SIGINT_HANDLER": "1",
    "TUNE_DISABLE_STRICT_METRIC_CHECKING": "1",
    # The job's record is what recovery uses, so Tune's own snapshots are wasted work.
    "TUNE_GLOBAL_CHECKPOINT_S": "86400",
}


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Make this process a driver of the cluster at `address`."""
    clustered = ray_constants.ENABLE_RAY_CLUSTER
    if os.environ.get(LOOPBACK_SWITCH) == "0":
        # Ray read the switch when it was imported, which a caller may have done before us.
        ray_constants.ENABLE_RAY_CLUSTER = False
    on_terminate = signal.getsignal(signal.SIGTERM)
    try:
        try:
            ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False)
        except Exception as error:
            raise RolltuneError(f"Cannot connect to Ray at {address}: {error}") from error
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_terminate)
        yield
    finally:
        ray.shutdown()
        ray_constants.ENABLE_RAY_CLUSTER = clustered


def run_on_ray(sweep: Sweep) -> None:
    resources = sweep.problem.spec.resources
    workers = _workers_that_fit(resources)
    # Tune registers a trainable and its parameters by name, for the whole cluster.
    name = f"rolltune_{uuid.uuid4().hex}"
    trainable = tune.with_parameters(type(name, (_Worker,), {}), problem=sweep.problem)
    # With a searcher of one's own, Tune starts only one worker at a time unless told.
    waiting = {"TUNE_MAX_PENDING_TRIALS_PG": str(workers)}
    with (
        tempfile.TemporaryDirectory(prefix="rolltune") as scratch,
        environment(_TUNE_ENVIRONMENT | waiting),
        redirect_stdout(io.StringIO()),
    ):
        tune.Tuner(
            tune.with_resources(trainable, {"cpu": resources.cpus, "gpu": resources.gpus}),
            tune_config=tune.TuneConfig(
                search_alg=_SweepSearcher(sweep, workers),
                scheduler=StandbyScheduler(),
                num_samples=-1,
                reuse_actors=True,
                trial_dirname_creator=lambda trial: trial.trial_id,
            ),
            run_config=tune.RunConfig(
                name=name,
                storage_path=scratch,
                verbose=0,
                failure_config=tune.FailureConfig(max_failures=_RETRIES),
                checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False),
            ),
        ).fit()
    if not sweep.finished:
        raise RolltuneError("Ray Tune stopped before the sweep was finished.")


def _workers_that_fit(resources: Resources) -> int:
    """Tune would wait in silence, for ever, for resources that no node has."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    wanted = {"CPU": resources.cpus} | ({"GPU": resources.gpus} if resources.gpus else {})
    workers = sum(min(node.get(kind, 0) // wanted[kind] for kind in wanted) for node in nodes)
    if not workers:
        cpus, gpus = (max(node.get(kind, 0) for node in nodes) for kind in ("CPU", "GPU"))
        raise InputError(
            f"resources: Each pack asks for {resources.cpus} CPU(s) and {resources.gpus:g} GPU(s), "
            f"but no Ray node has more than {cpus:g} CPU(s) and {gpus:g} GPU(s)."
        )
    return int(workers)


class _Worker(tune.Trainable):
    """One actor runs many trials, so the problem's folds are prepared once."""

    def setup(self, config: dict[str, Any], problem: Problem | None = None) -> None:
        self._problem = problem

    @cached_property
    def _evaluator(self) -> "Evaluator":
        # Not in `setup`: Tune drops a worker that is slow to start once another comes free.
        from rolltune.tuners.evaluate import Evaluator

        assert self._problem is not None
        return Evaluator(self._problem)

    def reset_config(self, new_config: dict[str, Any]) -> bool:
        return True

    def step(self) -> dict[str, Any]:
        if self.config == STANDBY:
            return stand_by()
        return {"outcome": self._evaluator.run(self.config["task"]), "done": True}


class _SweepSearcher(Searcher):
    def __init__(self, sweep: Sweep, workers: int) -> None:
        super().__init__()
        self._sweep = sweep
        self._workers = workers
        self._workers_used = 0
        # None stands for a standby trial.
        self._running: dict[str, Task | None] = {}

    def suggest(self, trial_id: str) -> Any:
        task = self._sweep.next_task()
        if self._sweep.finished:
            return Searcher.FINISHED
        if task is None and len(self._running) >= self._workers_used:
            return None
        self._running[trial_id] = task
        tasks = sum(task is not None for task in self._running.values())
        self._workers_used = min(max(self._workers_used, tasks), self._workers)
        return {"task": task}

    def on_trial_complete(
        self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False
    ) -> None:
        if (task := self._running.pop(trial_id)) is None:
            return
        lost = Failure(f"Its Ray worker died or could not start, {_RETRIES + 1} times over.")
        outcome = lost if error or not result else result["outcome"]
        self._sweep.record(task, outcome)

    def __getstate__(self) -> dict[str, Any]:
        # Tune pickles its searcher for a restore that we never make, and a sweep does not pickle.
        return {key: value for key, value in vars(self).items() if key != "_sweep"}
