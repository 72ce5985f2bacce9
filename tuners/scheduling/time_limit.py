"""How long each of a job's tasks may run, given the job's time limit."""

import math
import time
from collections import defaultdict
from functools import partial

from rolltune.tuners.spec import Spec
from rolltune.tuners.worker.tasks import OUT_OF_TIME, Outcome, Pack, Scores, Task

_LEAST_OVERTIME_S, _OVERTIME_SHARE = 15, 0.1
_MOST_DIVIDED = 4
# A refit has up to twice a fold's training rows, and its time may grow with their square.
_REFIT_IN_FOLDS = 4


class TimeLimit:
    """Gives each task the time that is left, and some overtime.

    A method's packs in one outer fold share an allowance of overtime. Only running uses it up, not
    waiting for a worker. Whoever starts the tasks uses this, in any process on the job's machine.
    """

    def __init__(self, spec: Spec, seconds_used: float) -> None:
        limit = math.inf if spec.time_limit_s is None else spec.time_limit_s
        self._ends_at = time.monotonic() + limit - seconds_used
        self._overtime = max(_LEAST_OVERTIME_S, limit * _OVERTIME_SHARE)
        self._folds = spec.split.folds
        self._overtime_used = defaultdict[tuple[int, str], float](float)
        self._stopped: set[str] = set()
        # No pack from before an interruption can have taken longer than the job has.
        self._longest_fold = defaultdict[str, float](partial(float, seconds_used))

    @property
    def has_passed(self) -> bool:
        return time.monotonic() > self._ends_at

    def seconds_for(self, task: Task) -> float:
        """How long the task may run, if it starts now."""
        left = max(self._ends_at - time.monotonic(), 0)
        if isinstance(task, Pack):
            # Otherwise a job of many slow methods would run on for as many allowances.
            parts = min(1 + len(self._stopped - {task.method}), _MOST_DIVIDED)
            return left + self._overtime / parts - self._overtime_used[task.outer_fold, task.method]
        # It may also train on every fold again, for a bag or for a combiner.
        folds = _REFIT_IN_FOLDS + 2 * (self._folds + 1)
        each = max(self._longest_fold[task.method], task.estimated_fold_s)
        return left + self._overtime + folds * each

    def charge(self, task: Task, seconds: float, outcome: Outcome | None) -> None:
        """Note that the task has just ended, after `seconds`. With no outcome, it was lost."""
        if not isinstance(task, Pack):
            return
        overtime = min(seconds, max(time.monotonic() - self._ends_at, 0))
        self._overtime_used[task.outer_fold, task.method] += overtime
        if isinstance(outcome, Scores):
            longest = self._longest_fold[task.method]
            self._longest_fold[task.method] = max(longest, seconds / len(task.folds))
        elif outcome == OUT_OF_TIME:
            self._stopped.add(task.method)
