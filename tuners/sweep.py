"""The sweep, as a state machine that any executor can drive: "next task", and "record this"."""

import time
from collections.abc import Sequence

from rolltune.tuners.method_search import MethodSearch, TrialListener
from rolltune.tuners.prepare import Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.tasks import Fitted, Outcome, Pack, Scores, Task


class Sweep:
    """Each method advances by itself, so the others fill the cluster while one awaits its round.

    `on_trials` hears of each pack's trials before any searcher does, and so can make them durable.
    """

    def __init__(
        self,
        problem: Problem,
        on_trials: TrialListener | None = None,
        recorded: Sequence[Trial] = (),
    ) -> None:
        self.problem = problem
        self.searches = {
            method: MethodSearch(problem, method, on_trials, recorded)
            for method in problem.spec.methods
        }
        self._started = time.monotonic()

    @property
    def finished(self) -> bool:
        return all(search.ending for search in self.searches.values())

    def next_task(self) -> Task | None:
        """A task to run, or None until one that is running has been recorded."""
        limit = self.problem.spec.time_limit_s
        if limit is not None and time.monotonic() - self._started > limit:
            for search in self.searches.values():
                search.hurry()
        # With the method that lags going first, all end together and no worker idles at the end.
        lagging_first = sorted(self.searches.values(), key=lambda s: len(s.trials) / s.budget)
        return next(filter(None, (search.next_task() for search in lagging_first)), None)

    def record(self, task: Task, outcome: Outcome) -> None:
        search = self.searches[task.method]
        if isinstance(task, Pack):
            assert not isinstance(outcome, Fitted)
            search.record_pack(task, outcome)
        else:
            assert not isinstance(outcome, Scores)
            search.ending = outcome
