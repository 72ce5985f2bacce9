"""Which of a job's tasks go to a GPU by need, and which are sent back to the CPUs."""

from collections import Counter

from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.preparation.shapes import gaining_from_a_gpu
from rolltune.tuners.scheduling.task_log import log_outcome
from rolltune.tuners.worker.tasks import DIVERGED, OUT_OF_TIME, Failure, Outcome, Task

# After so many failures on GPUs, a method's other tasks no longer try one.
_MOST_FAILURES = 3


class Placement:
    """Nobody asked for these GPUs, so a job never fails for their sake.

    `setbacks` has, by method, why a task that was meant for a GPU was first given to a CPU. A job
    with `resources.gpus` has workers of one size, and places nothing by need. The executor sets
    `lack` to the reason while the job does without GPUs.
    """

    def __init__(self, problem: Problem) -> None:
        resources = problem.spec.resources
        is_by_need = resources.gpus_by_need and not resources.gpus
        self.gaining = gaining_from_a_gpu(problem) if is_by_need else frozenset()
        self.setbacks: dict[str, str] = {}
        self.lack: str | None = None
        self._failures = Counter[str]()

    def wants_gpu(self, method: str) -> bool:
        return method in self.gaining and not self.lack and self._failures[method] < _MOST_FAILURES

    def has_lost_gpu(self, method: str) -> bool:
        return method in self.gaining and not self.wants_gpu(method)

    def note_on_cpu(self, task: Task) -> None:
        if self.lack and task.method in self.gaining:
            self.setbacks.setdefault(task.method, self.lack)

    def sends_back(self, task: Task, outcome: Outcome) -> bool:
        """Whether a task that was given a GPU by need has to run again.

        A refit then goes to a CPU. A pack goes back to its round, to be cut for whatever runs it.
        """
        if not isinstance(outcome, Failure) or outcome in (DIVERGED, OUT_OF_TIME):
            return False
        if outcome.device == "cpu":
            return False
        log_outcome(task, outcome)
        self._failures[task.method] += 1
        self.setbacks.setdefault(task.method, f"It failed on a GPU. {outcome.error}")
        return True
