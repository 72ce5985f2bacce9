"""What feeds a Tuner: a Tune searcher that drives sweeps, and keeps their workers alive.

Tune ends a worker unless a trial is already waiting for it. A replacement needs seconds for its
imports, and is itself dropped as soon as another worker takes over its trial, so a sweep with short
packs would shrink to one worker for good. A standby trial holds an idle worker in the meantime.
"""

import pickle
from collections.abc import Callable
from typing import Any

import ray
from ray.tune.experiment import Trial
from ray.tune.schedulers import FIFOScheduler
from ray.tune.search import Searcher

from rolltune.tuners.executors.ray_worker import Assignment, Standby
from rolltune.tuners.methods import METHODS
from rolltune.tuners.sweep import Sweep
from rolltune.tuners.tasks import Failure, Task

RETRIES = 2

_WARMING_UP = Standby(tuple(method.fit.partition(":")[0] for method in METHODS.values()))
_LOST = Failure(
    f"Its Ray worker died or could not start, {RETRIES + 1} times over.", may_be_memory=True
)


class SweepSearcher(Searcher):
    """`next_sweep` may block, and gives None when there are no more.

    It is first called once `warm` of the `workers` that fit the cluster have done their imports.
    """

    def __init__(self, next_sweep: Callable[[], Sweep | None], workers: int, warm: int) -> None:
        super().__init__()
        self.finished = False
        self._next_sweep = next_sweep
        self._sweep: Sweep | None = None
        self._workers = workers
        self._workers_held = warm
        self._to_warm = warm
        self._warmed: set[str] = set()
        # None stands for a standby trial.
        self._running: dict[str, Task | None] = {}

    def suggest(self, trial_id: str) -> Any:
        warming_up = len(self._warmed) < self._to_warm
        task = None if warming_up else self._next_task()
        if self.finished:
            return Searcher.FINISHED
        if task is None and len(self._running) >= self._workers_held:
            return None
        self._running[trial_id] = task
        if task is None:
            return {"work": _WARMING_UP if warming_up else Standby()}
        tasks = sum(task is not None for task in self._running.values())
        self._workers_held = min(max(self._workers_held, tasks), self._workers)
        return {"work": Assignment(self._problem, task)}

    def on_trial_result(self, trial_id: str, result: dict[str, Any]) -> None:
        if len(self._warmed) < self._to_warm:
            self._warmed.add(trial_id)

    def on_trial_complete(
        self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False
    ) -> None:
        if (task := self._running.pop(trial_id)) is None:
            # Workers that cannot start are for a job to report.
            self._to_warm = 0
            return
        assert self._sweep is not None
        self._sweep.record(task, _LOST if error or not result else pickle.loads(result["outcome"]))

    def _next_task(self) -> Task | None:
        while not self.finished:
            if self._sweep is not None:
                task = self._sweep.next_task()
                if not self._sweep.finished:
                    return task
            self._sweep = self._next_sweep()
            self.finished = self._sweep is None
            if self._sweep is not None:
                self._problem = ray.cloudpickle.dumps(ray.put(self._sweep.problem))
        return None

    def __getstate__(self) -> dict[str, Any]:
        # Tune pickles its searcher for a restore that we never make, and a sweep does not pickle.
        return {key: value for key, value in vars(self).items() if not key.endswith("_sweep")}


class StandbyScheduler(FIFOScheduler):
    """Ends a standby trial once a task waits for a worker, or no task is left to come."""

    def __init__(self, searcher: SweepSearcher) -> None:
        super().__init__()
        self._searcher = searcher

    def on_trial_result(self, tune_controller: Any, trial: Trial, result: dict[str, Any]) -> str:
        task_waits = any(
            other.status == Trial.PENDING and isinstance(other.config["work"], Assignment)
            for other in tune_controller.get_live_trials()
        )
        return self.STOP if task_waits or self._searcher.finished else self.CONTINUE
