"""The Ray actor that runs Tune's trials. Each trial is a task, or a wait for one."""

import gc
import pickle
import time
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Self

import ray
from ray import tune

from rolltune.tuners.evaluate import Evaluator
from rolltune.tuners.tasks import Task

_PAUSE_S = 0.03


class _Unchanging:
    """Tune makes deep copies of every config and result, several times over."""

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        return self


@dataclass(frozen=True, repr=False)
class Assignment(_Unchanging):
    """`problem` is a pickled reference into Ray's object store."""

    problem: bytes
    task: Task


@dataclass(frozen=True)
class Standby(_Unchanging):
    """Holds a worker that has no task, and has it import these modules meanwhile."""

    imports: tuple[str, ...] = ()


class Worker(tune.Trainable):
    """One actor runs many trials, so a problem's folds are prepared once."""

    _problem: bytes | None = None

    def setup(self, config: dict[str, Any]) -> None:
        # The collector then no longer walks through all that has been imported.
        gc.freeze()
        gc.set_threshold(100_000)

    def reset_config(self, new_config: dict[str, Any]) -> bool:
        return True

    def step(self) -> dict[str, Any]:
        work: Assignment | Standby = self.config["work"]
        if isinstance(work, Standby):
            for module in work.imports:
                import_module(module)
            time.sleep(_PAUSE_S)
            return {"done": False}
        if work.problem != self._problem:
            self._evaluator = Evaluator(ray.get(pickle.loads(work.problem)))
            self._problem = work.problem
        return {"outcome": pickle.dumps(self._evaluator.run(work.task)), "done": True}
