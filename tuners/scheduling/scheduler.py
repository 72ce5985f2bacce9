"""One job's tuning as a state machine: an executor takes tasks, and records their outcomes."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from rolltune.tuners.methods import BLEND, METHODS
from rolltune.tuners.preparation.prepare import Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.scheduling.method_search import MethodSearch, TrialListener
from rolltune.tuners.scheduling.score_store import ScoreStore
from rolltune.tuners.scheduling.time_limit import TimeLimit
from rolltune.tuners.worker.best_trials import ranking
from rolltune.tuners.worker.tasks import (
    OUT_OF_TIME,
    Failure,
    Fitted,
    Outcome,
    Pack,
    Refit,
    ScoreMember,
    Scores,
    Task,
)

_MEMBERS_OF_A_KIND = 2


class Scheduler:
    """Hands out the tasks of all of a job's methods, and records their outcomes.

    Methods advance independently, so the others keep the workers busy while one awaits its round.
    The blend starts when the others have ended.

    `on_trials` is called with each pack's trials before any searcher sees them, and whenever
    `scores` changes, so that both can be stored. An interrupted job resumes from its `recorded`
    trials, its `scores`, and the `seconds_used` of its time limit. The executor lets each task run
    for as long as `time_limit` allows.
    """

    def __init__(
        self,
        problem: Problem,
        on_trials: TrialListener = lambda _trials: None,
        recorded: Sequence[Trial] = (),
        seconds_used: float = 0,
        scores: ScoreStore | None = None,
    ) -> None:
        self.problem, self.scores = problem, scores or ScoreStore(problem)
        self.searches = {
            method: MethodSearch(problem, method, self.scores, on_trials, recorded)
            for method in problem.spec.methods
        }
        self.has_begun = False
        self.time_limit = TimeLimit(problem.spec, seconds_used)
        self._on_trials = on_trials
        self._members_sent: set[str] = set()
        self._packs_out = Counter[str]()
        self._out_of_time: set[str] = set()
        self._started = time.monotonic() - seconds_used

    @property
    def seconds_used(self) -> float:
        return time.monotonic() - self._started

    @property
    def finished(self) -> bool:
        return all(search.ending for search in self.searches.values())

    def next_task(self) -> Task | None:
        """A task to run, or None until one that is running has been recorded."""
        if self.time_limit.has_passed:
            for search in self.searches.values():
                search.stop_searching()
        # The least advanced method goes first, so that all finish together and no worker idles.
        singles = [s for s in self.searches.values() if s.method != BLEND and not s.ending]
        singles.sort(key=lambda search: len(search.trials) / search.budget)
        task = next(filter(None, map(self._task_of, singles)), None)
        is_blends_turn = all(search.ending for search in singles) and not self.finished
        return self._blend_task() if is_blends_turn else task

    def next_tasks(self, most: int) -> list[Task]:
        return list(islice(iter(self.next_task, None), most))

    def best_trials(self) -> list[Trial]:
        """The chosen trial of each method that has a model, but not the blend's. Best first."""
        fitted = (
            s for m, s in self.searches.items() if m != BLEND and isinstance(s.ending, Fitted)
        )
        objective, bests = self.problem.spec.objective, filter(None, (s.best for s in fitted))
        return sorted(bests, key=lambda trial: ranking(objective, trial.value, trial.auc))

    def record(self, task: Task, outcome: Outcome) -> None:
        self.has_begun = True
        match task, outcome:
            case Pack(), Scores() | Failure():
                self._record_pack(task, outcome)
            case Refit(), Fitted() | Failure():
                self.searches[task.method].ending = outcome
            case ScoreMember(number=number), Scores(held_out=held_out):
                self.scores.add_member(task.method, number, held_out[number])
                self._on_trials([])
            case _, Failure(error):
                self.searches[BLEND].ending = Failure(f"Its member {task.method} failed. {error}")

    @cached_property
    def members(self) -> list[Trial]:
        """The blend's members, once the other methods have ended: the best few of each scorer."""
        taken, members = Counter[str](), []
        for trial in self.best_trials():
            taken[kind := METHODS[trial.method].scorer.removesuffix(" pair")] += 1
            if taken[kind] <= _MEMBERS_OF_A_KIND:
                members.append(trial)
        return members

    def member_scores(self) -> np.ndarray | None:
        """The blend's features, (tuning rows, members), once every member has been scored."""
        found = [s for t in self.members if (s := self.scores.of(t, as_member=True)) is not None]
        return np.column_stack(found) if len(found) == len(self.members) else None

    def _record_pack(self, pack: Pack, outcome: Scores | Failure) -> None:
        search = self.searches[pack.method]
        search.record_pack(replace(pack, is_late=self.time_limit.has_passed), outcome)
        self._packs_out[pack.method] -= 1
        if outcome == OUT_OF_TIME:
            self._out_of_time.add(pack.method)
        is_spent = pack.method in self._out_of_time and not self._packs_out[pack.method]
        if is_spent and search.best is None:
            search.ending = OUT_OF_TIME

    def _task_of(self, search: MethodSearch) -> Task | None:
        if search.method in self._out_of_time and search.best is None:
            return None
        task = search.next_task()
        self._packs_out[search.method] += isinstance(task, Pack)
        return task

    def _blend_task(self) -> Task | None:
        if not self.members:
            self.searches[BLEND].ending = Failure("No other method has one to combine.")
            return None
        for trial in self.members:
            is_scored = self.scores.of(trial, as_member=True) is not None
            if not is_scored and trial.method not in self._members_sent:
                self._members_sent.add(trial.method)
                return ScoreMember(trial.method, trial.number, trial.params)
        if (scores := self.member_scores()) is None:
            return None
        return (task := self._task_of(self.searches[BLEND])) and replace(task, member_scores=scores)
