"""One job's tuning as a state machine: an executor takes tasks, and records their outcomes."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from rolltune.tuners.methods import BLEND, METHODS
from rolltune.tuners.preparation.prepare import Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.scheduling.method_search import MethodSearch, TrialListener
from rolltune.tuners.scheduling.rounds import ranking
from rolltune.tuners.worker.tasks import Failure, Fitted, Outcome, Pack, Scores, Task

_MEMBERS_OF_A_KIND = 2


class Scheduler:
    """Each method advances by itself, so the others fill the cluster while one awaits its round.

    `on_trials` hears of each pack's trials before any searcher does, and so can make them durable.
    `seconds_used` are those that an interrupted run took of the time limit.
    """

    def __init__(
        self,
        problem: Problem,
        on_trials: TrialListener | None = None,
        recorded: Sequence[Trial] = (),
        seconds_used: float = 0,
    ) -> None:
        self.problem = problem
        self.searches = {
            method: MethodSearch(problem, method, on_trials, recorded)
            for method in problem.spec.methods
        }
        self._started = time.monotonic() - seconds_used

    @property
    def seconds_used(self) -> float:
        return time.monotonic() - self._started

    @property
    def finished(self) -> bool:
        return all(search.ending for search in self.searches.values())

    def next_task(self) -> Task | None:
        """A task to run, or None until one that is running has been recorded."""
        limit = self.problem.spec.time_limit_s
        if limit is not None and self.seconds_used > limit:
            for search in self.searches.values():
                search.hurry()
        # With the method that lags going first, all end together and no worker idles at the end.
        ready = (s for s in self.searches.values() if s.method != BLEND or self._has_members(s))
        lagging_first = sorted(ready, key=lambda s: len(s.trials) / s.budget)
        return next(filter(None, (search.next_task() for search in lagging_first)), None)

    def next_tasks(self, most: int) -> list[Task]:
        return list(islice(iter(self.next_task, None), most))

    def best_trials(self) -> list[Trial]:
        """Of each single method that has a model, the best on validation first."""
        fitted = (
            s for m, s in self.searches.items() if m != BLEND and isinstance(s.ending, Fitted)
        )
        objective, bests = self.problem.spec.objective, filter(None, (s.best for s in fitted))
        return sorted(bests, key=lambda trial: ranking(objective, trial.value, trial.auc))

    def record(self, task: Task, outcome: Outcome) -> None:
        search = self.searches[task.method]
        if isinstance(task, Pack):
            assert not isinstance(outcome, Fitted)
            search.record_pack(task, outcome)
        else:
            assert not isinstance(outcome, Scores)
            search.ending = outcome

    def _has_members(self, blend: MethodSearch) -> bool:
        """Once the others have ended, the blend takes the best few with each kind of scorer."""
        if not blend.members and all(s.ending for s in self.searches.values() if s is not blend):
            taken: Counter[str] = Counter()
            for trial in self.best_trials():
                taken[kind := METHODS[trial.method].scorer.removesuffix(" pair")] += 1
                if taken[kind] <= _MEMBERS_OF_A_KIND:
                    blend.members[trial.method] = trial.params
            if not blend.members:
                blend.ending = Failure("No other method has one to combine.")
        return bool(blend.members)
