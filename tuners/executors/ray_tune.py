"""The sweep on Ray Tune. One Tune trial is one task, and a Tune searcher drives the sweep."""

import io
import logging
import os
import signal
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout

import ray
from ray import tune
from ray._private import ray_constants

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.tuners.executors.ray_cluster import LOOPBACK_SWITCH, environment
from rolltune.tuners.executors.ray_feed import StandbyScheduler, SweepSearcher
from rolltune.tuners.executors.ray_worker import Worker
from rolltune.tuners.spec import Resources
from rolltune.tuners.sweep import Sweep

_MOST_WARM_WORKERS = 8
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
    sweeps = iter([sweep])
    _fit(lambda: next(sweeps, None), sweep.problem.spec.resources, warm=0)


def run_in_turn(jobs: Iterator[AbstractContextManager[Sweep]]) -> None:
    """Run sweeps with the default resources on one Tuner, whose workers start before the first.

    `jobs` may block. Each is left once its sweep is finished, or with the error that ended it.
    """
    with ExitStack() as current:

        def next_sweep() -> Sweep | None:
            current.close()
            job = next(jobs, None)
            return None if job is None else current.enter_context(job)

        _fit(next_sweep, Resources(), warm=_MOST_WARM_WORKERS)


def _fit(next_sweep: Callable[[], Sweep | None], resources: Resources, warm: int) -> None:
    workers = _workers_that_fit(resources)
    searcher = SweepSearcher(next_sweep, workers, min(warm, workers))
    # Tune registers a trainable by name, for the whole cluster.
    name = f"rolltune_{uuid.uuid4().hex}"
    trainable = type(name, (Worker,), {})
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
                search_alg=searcher,
                scheduler=StandbyScheduler(searcher),
                num_samples=-1,
                reuse_actors=True,
                trial_dirname_creator=lambda trial: trial.trial_id,
            ),
            run_config=tune.RunConfig(
                name=name,
                storage_path=scratch,
                verbose=0,
                checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False),
            ),
        ).fit()
    if not searcher.finished:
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
