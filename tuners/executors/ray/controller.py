"""Tune's controller, changed so that we set the number of workers and it can run for months.

Unchanged, Tune stops a worker unless a trial is waiting for it, drops a starting worker as soon as
another takes over its trial, and remembers every trial. `Tuner` also prints, and takes its options
from the environment. So this module uses private parts of Tune, which no other module may do.
"""

import os
import sys
import uuid
from collections import deque
from collections.abc import Collection, Iterator
from typing import Any
from weakref import WeakKeyDictionary

import ray
from ray import tune
from ray._private import state
from ray.tune.execution.tune_controller import TuneController
from ray.tune.experiment import Experiment, Trial
from ray.tune.search import Searcher, SearchGenerator

from rolltune.tuners.executors.ray.board import node_name

# Only Ray's events end a wait early, so it is short while an idle worker could take a new task.
_EAGER_WAIT_S, _WAIT_S = 0.008, 0.1


class _Trial(Trial):
    """A trial that has no folder, and asks nobody for its class or for a first result."""

    worker: type

    def get_trainable_cls(self) -> type:
        return self.worker

    def init_local_path(self) -> None: ...

    def set_ray_actor(self, ray_actor: Any) -> None:
        self.temporary_state.ray_actor = ray_actor


class _Trials(SearchGenerator):
    """Makes a trial of each suggestion, without copying and parsing the experiment's spec."""

    def __init__(self, searcher: Searcher, worker: type, storage: Any) -> None:
        super().__init__(searcher)
        self._worker, self._storage = worker, storage

    def next_trial(self) -> Trial | None:
        if not isinstance(config := self.searcher.suggest(trial_id := Trial.generate_id()), dict):
            return None
        name = self._worker.__name__
        trial = _Trial(name, config=config, trial_id=trial_id, storage=self._storage, stub=True)
        trial.worker = self._worker
        # Tune needs the name of a folder even so.
        storage: Any = trial.storage
        storage.trial_dir_name = trial.relative_logdir = "packs"  # type: ignore[assignment]
        return trial


class _IdleWorkers:
    """Replaces Tune's actor cache. All the actors are of one size, and none is evicted unasked.

    The `untold` workers, idle or not, have yet to hear that a job has ended. A task tells them.
    """

    total_max_objects = 0

    def __init__(self) -> None:
        self.actors: deque[Any] = deque()
        self.untold: set[Any] = set()

    @property
    def num_cached_objects(self) -> int:
        return len(self.actors)

    def has_cached_object(self, _size: Any) -> bool:
        return bool(self.actors)

    def cache_object(self, _size: Any, actor: Any) -> bool:
        self.actors.append(actor)
        return True

    def pop_cached_object(self, _size: Any) -> Any:
        self.untold.discard(self.actors[0])
        return self.actors.popleft()

    def flush_cached_objects(self, force_all: bool) -> Iterator[Any]:
        while force_all and self.actors:
            yield self.actors.popleft()

    def increase_max(self, _size: Any) -> None: ...

    def decrease_max(self, _size: Any) -> None: ...


class Workers(TuneController):
    """The controller. A trial with `work` in its config takes an idle worker; any other starts one.

    `failures` maps a failed trial's id to its error, and whether the trial had reached its worker.
    """

    def __init__(
        self, worker: type, searcher: Searcher, config: dict[str, Any], scratch: str
    ) -> None:
        # Tune registers a trainable by name, for the whole cluster.
        name = f"rolltune_{uuid.uuid4().hex}"
        # Tune would also make the driver's log folders on each worker's node.
        no_logs = {"_setup_logdir": lambda actor: setattr(actor, "_logdir", os.curdir)}
        experiment = Experiment(
            name,
            worker := type(name, (worker,), no_logs),
            config=config,
            num_samples=sys.maxsize,
            storage_path=scratch,
            checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False),
        )
        (trials := _Trials(searcher, worker, experiment.storage)).add_configurations(experiment)
        super().__init__(search_alg=trials, storage=experiment.storage, reuse_actors=True)
        self.failures: dict[str, tuple[Exception, bool]] = {}
        self._nodes = WeakKeyDictionary[Any, str]()
        self._live_jobs: frozenset[str] = frozenset()
        self._calls: dict[Trial, Any] = {}
        self._actor_cache = self._idle = _IdleWorkers()  # type: ignore[assignment]
        self._max_pending_trials = 1 << 20
        self._print_trial_errors = False

    @property
    def idle(self) -> int:
        return len(self._idle.actors)

    @property
    def placed(self) -> int:
        """The number of workers that Ray has found room for, even if they are still starting."""
        return self._actor_manager.num_live_actors

    @property
    def awaits_ray(self) -> bool:
        return bool(self._live_trials or self._stopping_actors)

    def release_idle(self) -> None:
        self._let_go(self._idle.actors.popleft())

    def release_idle_on(self, nodes: Collection[str]) -> bool:
        """Stop one idle worker on any of the named nodes, if there is one."""
        for actor in self._idle.actors if nodes else ():
            if self._nodes.get(actor) in nodes:
                self._idle.actors.remove(actor)
                self._let_go(actor)
                return True
        return False

    def count_on(self, nodes: Collection[str]) -> int:
        return sum(self._nodes.get(actor) in nodes for actor in self._handles()) if nodes else 0

    def withdraw_unplaced(self) -> bool:
        """Give up one request for a worker that Ray has found no room for, if there is one."""
        for trial in self._pending_trials:
            actor = self._trial_to_actor.get(trial)
            if actor and not self._actor_manager.is_actor_started(actor):
                self._staged_trials.discard(trial)
                self.stop_trial(trial)
                return True
        return False

    @property
    def ids(self) -> list[str]:
        """The ids of the workers that Ray has found room for."""
        return [handle._actor_id.hex() for handle in self._handles().values()]

    def worker_of(self, trial_id: str) -> str | None:
        actor: Any = self._trial_to_actor.get(self.get_trial(trial_id))
        handle = self._handles().get(actor)
        return None if handle is None else handle._actor_id.hex()

    def call_off(self, trial_id: str) -> None:
        """Ask a trial's task to stop, if it has begun. The trial then ends with no outcome."""
        if call := self._calls.pop(trial := self.get_trial(trial_id), None):
            # A cancelled call raises an error that Tune cannot handle, so it awaits another.
            self._actor_manager.clear_actor_task_futures(self._trial_to_actor[trial])
            ray.cancel(call)
            self._call(trial, "drop_task")

    def kill(self, worker: str) -> None:
        """Kill a worker at once. A graceful stop would first wait for its task."""
        for actor, handle in self._handles().items():
            if handle._actor_id.hex() == worker:
                ray.kill(handle)
                if actor in self._idle.actors:
                    self._idle.actors.remove(actor)
                    self._let_go(actor)

    def keep_only(self, jobs: frozenset[str]) -> None:
        """Have every worker drop the rows of all other jobs, as soon as it has no task."""
        self._live_jobs, self._idle.untold = jobs, set(self._handles())

    def step(self) -> None:
        while self._update_trial_queue():
            pass
        self._maybe_add_actors()
        self._tell_idle_workers()
        self._actor_manager.next(timeout=_EAGER_WAIT_S if self.idle else _WAIT_S)
        self._cleanup_stopping_actors()
        self._forget_ended_trials()

    def close(self) -> None:
        for actor, handle in self._handles().items():
            if actor not in self._idle.actors:
                ray.kill(handle)
        self._cleanup_trials()

    def _maybe_reuse_cached_actor(self, trial: Trial) -> bool:
        return "work" in trial.config and super()._maybe_reuse_cached_actor(trial)

    def _schedule_trial_reset(self, trial: Trial, new_config: Any, new_experiment_tag: str) -> None:
        """Send the config alone. Tune would add the trial's storage, names and resources."""
        self._resetting_trials.add(trial)
        on_result, on_error = self._on_trial_reset, self._trial_task_failure
        self._schedule_trial_task(trial, "reset", (new_config,), None, on_result, on_error)

    def _schedule_trial_train(self, trial: Trial) -> None:
        self._calls[trial] = self._call(trial, "train")

    def _call(self, trial: Trial, method: str) -> Any:
        on_result, on_error = self._on_training_result, self._trial_task_failure
        return self._schedule_trial_task(
            trial, method, on_result=on_result, on_error=on_error, _return_future=True
        )

    def _maybe_cache_trial_actor(self, trial: Trial) -> bool:
        if "node_id" in (result := trial.last_result) and trial in self._trial_to_actor:
            self._nodes[self._trial_to_actor[trial]] = node_name(result["host"], result["node_id"])
        is_unfit = "refusal" in result or result.get("is_broken")
        return not is_unfit and super()._maybe_cache_trial_actor(trial)

    def _process_trial_failure(self, trial: Trial, exception: Any) -> None:
        if not trial.is_finished():
            self.failures[trial.trial_id] = exception, trial not in self._resetting_trials
            self._resetting_trials.discard(trial)
            self._search_alg.on_trial_complete(trial.trial_id, error=True)
            self._schedule_trial_stop(trial, exception=exception)

    def _handles(self) -> dict[Any, Any]:
        live = self._actor_manager._live_actors_to_ray_actors_resources
        return {actor: handle for actor, (handle, _) in live.items()}

    def _tell_idle_workers(self) -> None:
        if untold := self._idle.untold.intersection(self._idle.actors):
            self._idle.untold -= untold
            for actor, handle in self._handles().items():
                if actor in untold:
                    handle.keep_only.remote(self._live_jobs)

    def _let_go(self, actor: Any) -> None:
        self._nodes.pop(actor, None)
        actor.set_on_stop(self._actor_stopped)
        actor.set_on_error(lambda actor, _error: self._actor_stopped(actor))
        self._remove_actor(actor)

    def _forget_ended_trials(self) -> None:
        if ended := self._stopped_trials | self._failed_trials:
            self._trials[:] = (trial for trial in self._trials if trial not in ended)
            self._live_trials -= ended
            self._calls = {t: call for t, call in self._calls.items() if t not in ended}
            self._stopped_trials.clear()
            self._failed_trials.clear()
        self._trials_to_cache.clear()


def address_of(worker: str) -> tuple[str, int] | None:
    """Where a worker listens, once Ray has given it a process."""
    address = state.actors(worker).get("Address")
    return (address["IPAddress"], address["Port"]) if address and address["Port"] else None
