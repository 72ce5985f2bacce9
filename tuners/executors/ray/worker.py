"""The Ray actor that runs Tune's trials. Its first trial sets it up, and each later one is a task.

The class is pickled by value and imports rolltune late, so that it can report a node where rolltune
is missing or has another version.
"""

import gc
import pickle
import socket
from importlib import import_module, metadata
from typing import Any

import ray
from ray import tune

_MOST_JOBS = 8


class Worker(tune.Trainable):
    """Runs tasks of any job, and caches the folds of the jobs that it has served most recently."""

    _gpu: Any = None

    @classmethod
    def default_resource_request(cls, config: dict[str, Any]) -> tune.PlacementGroupFactory:
        bundles = [{"CPU": config["cpus"], "GPU": config["gpus"]}]
        if not config.get("avoid"):
            return tune.PlacementGroupFactory(bundles)
        elsewhere = {"ray.io/node-id": f"!in({config['avoid']})"}
        return tune.PlacementGroupFactory(bundles, bundle_label_selector=[elsewhere])

    def setup(self, config: dict[str, Any]) -> None:
        self._evaluators: dict[str, Any] = {}

    def keep_only(self, jobs: frozenset[str]) -> None:
        """Drop the folds of all other jobs. Ray frees a job's rows once no worker holds them."""
        if self._evaluators.keys() - jobs:
            from rolltune.tuners.executors.ray.memory import give_back_memory

            self._evaluators = {job: e for job, e in self._evaluators.items() if job in jobs}
            give_back_memory()
            if self._gpu:
                self._gpu.release_unused()

    def reset_config(self, new_config: dict[str, Any]) -> bool:
        return True

    def step(self) -> dict[str, Any]:
        # Removed from the config, which Tune sends back with the result.
        work = self.config.pop("work", None)
        return (self._get_ready() if work is None else self._run(work)) | {"done": True}

    def drop_task(self) -> dict[str, Any]:
        """End a trial whose task was called off. Ray runs this once that task has stopped."""
        self.config.pop("work", None)
        return {"done": True}

    def _get_ready(self) -> dict[str, Any]:
        where = {"host": socket.gethostname(), "node_id": ray.get_runtime_context().get_node_id()}
        try:
            found = f"rolltune {metadata.version('rolltune')}"
            if found == f"rolltune {self.config['version']}":
                gc.set_threshold(100_000)
                for module in self.config["imports"].split():
                    import_module(module)
                # The garbage collector then skips all the objects that the imports created.
                gc.freeze()
                return where
        except metadata.PackageNotFoundError:
            found = "no rolltune"
        except ImportError as error:
            found = f"a broken installation ({error})"
        return where | {"refusal": found}

    def _run(self, work: Any) -> dict[str, Any]:
        from rolltune.roll.training.deadline import stopping_when
        from rolltune.tuners.executors.ray.board import node_name
        from rolltune.tuners.logs import kept_log
        from rolltune.tuners.worker.evaluate import Evaluator
        from rolltune.tuners.worker.gpu import Gpu

        if self.config["gpus"] and self._gpu is None:
            self._gpu = Gpu(self.config["gpus"])
        self.keep_only(work.live_jobs)
        if (evaluator := self._evaluators.pop(job := work.problem.hex(), None)) is None:
            self.keep_only(frozenset(list(self._evaluators)[1 - _MOST_JOBS :]))
            parcel, table = ray.get(work.problem)
            node = node_name(socket.gethostname(), ray.get_runtime_context().get_node_id())
            evaluator = Evaluator(parcel.opened(ray.get(table)), node)
        self._evaluators[job] = evaluator
        # Nobody sees a worker's own output, so the job's process logs this, at its own level.
        with kept_log() as entries, stopping_when(ray.get_runtime_context().is_canceled):
            outcome = evaluator.run(work.task, work.seconds, self._gpu)
        # CUDA recovers from a sticky error only in a new process.
        is_broken = bool(self._gpu and self._gpu.is_broken)
        return {"outcome": pickle.dumps(outcome), "log": entries, "is_broken": is_broken}
