"""How many workers one driver keeps busy. They are real Ray actors that only sleep."""

import os
import pickle
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any
from unittest.mock import patch

import psutil

from benchmarks.deployment import Deployment
from benchmarks.record import Figure, Record
from rolltune.tuners.executors.ray.cluster import DRIVER_ENVIRONMENT, RayCluster
from rolltune.tuners.worker.tasks import Outcome, Pack, Scores, Task

_PACK_S, _CONFIGURATIONS, _WINDOW_S = 2, 64, 30
_BYTES_OF_A_WORKER = 150 << 20


def run(record: Record) -> Iterator[Figure]:
    for workers, pack_s in [(8, _PACK_S), (32, _PACK_S), (96, _PACK_S), (8, 0)]:
        if workers * _BYTES_OF_A_WORKER > psutil.virtual_memory().available:
            continue
        pace, cpu = record.once(_in_a_new_process, workers, pack_s)
        detail = f"the driver takes {cpu:.0%} of a core"
        if pack_s:
            yield Figure(f"Busy share of {workers} workers", pace * pack_s / workers, None, detail)
        else:
            yield Figure("Packs a second, if they take no time", pace, None, detail)


def _in_a_new_process(workers: int, pack_s: float) -> tuple[float, float]:
    """Ray reads its token only once."""
    with Deployment() as site, patch.dict(os.environ, DRIVER_ENVIRONMENT | site.ray_environment):
        for unneeded in ("mlflow", "postgresql"):
            site.remove(unneeded)
        site.add_worker("worker", cpus=workers, RAY_worker_register_timeout_seconds="600")
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(_drive, workers, pack_s).result()


def _drive(workers: int, pack_s: float) -> tuple[float, float]:
    import ray

    from rolltune.tuners.executors.ray.driver import connected, run_queue
    from rolltune.tuners.executors.ray.fair_queue import FairQueue
    from rolltune.tuners.executors.ray.worker import Worker
    from rolltune.tuners.spec import Resources

    scores = {n: [(0.5 + n, 0.6 + n, 0.7 + n)] * 3 for n in range(_CONFIGURATIONS)}

    def sleep(_worker: Any, _work: Any) -> dict[str, bytes]:
        time.sleep(pack_s)
        return {"outcome": pickle.dumps(Scores(scores, node=str(os.getpid())))}

    with RayCluster() as cluster, connected(cluster.wait_for_endpoint()):
        queue, job = FairQueue(is_endless=False), _SimulatedJob(ray.put(None), workers)
        queue.add(job)
        with patch.multiple(Worker, _run=sleep, _get_ready=lambda _worker: {"ready": True}):
            run_queue(queue, Resources())
    return job.packs / _WINDOW_S, job.cpu_seconds / _WINDOW_S


class _SimulatedJob:
    """It always has a pack, and counts those that end once every worker has begun."""

    weight, is_over, packs, cpu_seconds = 1.0, False, 0, 0.0

    def __init__(self, problem: Any, workers: int) -> None:
        self.problem, self._workers = problem, workers
        self._seen: set[str | None] = set()
        self._start: tuple[float, float] | None = None

    def take(self, count: int) -> list[Task]:
        params: Any = {n: {"a": n / 3, "b": n / 7, "c": n / 9} for n in range(_CONFIGURATIONS)}
        return [Pack("roll", params, range(3)) for _ in range(count)]

    def record(self, task: Task, outcome: Outcome) -> None:
        self._seen.add(outcome.node)
        if self._start is None:
            if len(self._seen) >= self._workers:
                self._start = time.monotonic(), time.process_time()
        elif time.monotonic() - self._start[0] < _WINDOW_S:
            self.packs, self.cpu_seconds = self.packs + 1, time.process_time() - self._start[1]
        else:
            self.is_over = True

    def explain_wait(self, waiting: object) -> None:
        """Its node is only starting."""
