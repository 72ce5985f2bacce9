"""Refitting what each search would have chosen with fewer trials, for `track_test`."""

import math
from collections.abc import Iterable

from rolltune.tuners.methods import COMBINERS
from rolltune.tuners.scheduling.method_search import MethodSearch
from rolltune.tuners.scheduling.time_limit import TimeLimit
from rolltune.tuners.space import Params, Value
from rolltune.tuners.worker.tasks import Accepts, Fitted, Outcome, Refit, Task

_HALVINGS = 4

_Key = tuple[str, tuple[tuple[str, Value], ...]]


def earlier_counts(budget: int) -> list[int]:
    """A sixteenth of the trials, an eighth, a quarter and a half, in order and without repeats."""
    return sorted({math.ceil(budget / 2**k) for k in range(1, _HALVINGS + 1)} - {budget})


class Checkpoints:
    """Hands out a refit for each distinct earlier choice, once its search has its final model.

    None starts past the time limit.
    """

    def __init__(self, searches: Iterable[MethodSearch], time_limit: TimeLimit) -> None:
        self._unplanned = [search for search in searches if search.method not in COMBINERS]
        self._time_limit = time_limit
        self._unsent: dict[_Key, Refit] = {}
        self._running: set[_Key] = set()
        self._models: dict[_Key, Fitted] = {}

    @property
    def finished(self) -> bool:
        self._plan()
        return not (self._unplanned or self._unsent or self._running)

    def next_task(self, accepts: Accepts) -> Refit | None:
        self._plan()
        if (key := next((k for k in reversed(self._unsent) if accepts(k[0])), None)) is None:
            return None
        self._running.add(key)
        return self._unsent.pop(key)

    def awaits(self, task: Task) -> bool:
        return isinstance(task, Refit) and _key(task.method, task.params) in self._running

    def record(self, task: Refit, outcome: Outcome) -> None:
        self._running.remove(key := _key(task.method, task.params))
        if isinstance(outcome, Fitted):
            self._models[key] = outcome

    def model_after(self, search: MethodSearch, count: int) -> Fitted | None:
        """The model of the choice among the first `count` trials, if there is one."""
        if (chosen := search.best_of_first(count)) is None:
            return None
        if chosen == search.best and isinstance(search.ending, Fitted):
            return search.ending
        return self._models.get(_key(search.method, chosen.params))

    def _plan(self) -> None:
        for search in [search for search in self._unplanned if search.ending]:
            self._unplanned.remove(search)
            if isinstance(search.ending, Fitted):
                choices, final = (
                    map(search.best_of_first, earlier_counts(search.budget)),
                    search.best,
                )
                for trial in (trial for trial in choices if trial and trial != final):
                    task = Refit(search.method, trial.params)
                    self._unsent[_key(task.method, task.params)] = task
        if self._time_limit.has_passed:
            self._unsent.clear()


def _key(method: str, params: Params) -> _Key:
    return method, tuple(params.items())
