"""What feeds a Tuner: a Tune searcher that drives sweeps, and keeps their workers alive.

Tune ends a worker unless a trial is already waiting for it. A replacement needs seconds for its
imports, and is itself dropped as soon as another worker takes over its trial, so a sweep with short
packs would shrink to one worker for good. A standby trial holds an idle worker in the meantime.
"""

import pickle
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import ray
from ray.tune.experiment import Trial
from ray.tune.schedulers import FIFOScheduler
from ray.tune.search import Searcher

from rolltune.tuners.executors.ray_worker import Assignment, Standby
from rolltune.tuners.methods import METHODS
from rolltune.tuners.sweep import Sweep
from rolltune.tuners.tasks import Failure, Task

_ATTEMPTS = 3

_WARMING_UP = Standby(tuple(method.fit.partition(":")[0] for method in METHODS.values()))
_LOST = Failure(
    f"Its Ray worker died or could not start, {_ATTEMPTS} times over.", may_be_memory=True
)


@dataclass
class _Attempt:
    task: Task
    failures: int = 0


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
        self._running: dict[str, _Attempt | None] = {}
        # Tune's own retries pass over a trial whose worker had died before it was handed over.
        self._to_retry: deque[_Attempt] = deque()
        self._excused_failures = 0

    def suggest(self, trial_id: str) -> Any:
        warming_up = len(self._warmed) < self._to_warm
        attempt = None if warming_up else self._next_attempt()
        if self.finished:
            return Searcher.FINISHED
        if attempt is None and len(self._running) >= self._workers_held:
            return None
        self._running[trial_id] = attempt
        if attempt is None:
            return {"work": _WARMING_UP if warming_up else Standby()}
        tasks = sum(other is not None for other in self._running.values())
        self._workers_held = min(max(self._workers_held, tasks), self._workers)
        return {"work": Assignment(self._problem, attempt.task)}

    def on_trial_result(self, trial_id: str, result: dict[str, Any]) -> None:
        if len(self._warmed) < self._to_warm:
            self._warmed.add(trial_id)

    def on_trial_complete(
        self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False
    ) -> None:
        if (attempt := self._running.pop(trial_id, None)) is None:
            # Workers that cannot start are for a job to report.
            self._to_warm = 0
            return
        assert self._sweep is not None
        if result and not error:
            self._sweep.record(attempt.task, pickle.loads(result["outcome"]))
            return
        if self._excused_failures:
            self._excused_failures -= 1
        else:
            attempt.failures += 1
        if attempt.failures < _ATTEMPTS:
            self._to_retry.append(attempt)
        else:
            self._sweep.record(attempt.task, _LOST)

    def _next_attempt(self) -> _Attempt | None:
        if self._to_retry:
            return self._to_retry.popleft()
        while not self.finished:
            if self._sweep is not None:
                task = self._sweep.next_task()
                if not self._sweep.finished:
                    return None if task is None else _Attempt(task)
            self._sweep = self._next_sweep()
            self.finished = self._sweep is None
            # Any of the workers may have died unnoticed during that wait.
            self._excused_failures = self._workers_held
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
