"""Tuning all of a job's methods on one set of rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from rolltune.tuners.methods import COMBINERS, ENSEMBLE
from rolltune.tuners.methods.portfolio import PORTFOLIO, portfolio_for
from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.scheduling.checkpoints import Checkpoints
from rolltune.tuners.scheduling.members import Members
from rolltune.tuners.scheduling.method_search import MethodSearch, TrialListener
from rolltune.tuners.scheduling.placement import Placement
from rolltune.tuners.scheduling.score_store import ScoreStore
from rolltune.tuners.scheduling.time_limit import TimeLimit
from rolltune.tuners.worker.best_trials import ranking
from rolltune.tuners.worker.tasks import (
    OUT_OF_TIME,
    Accepts,
    Failure,
    Fitted,
    Outcome,
    Pack,
    Refit,
    Scores,
    Task,
)


class Tuning:
    """Hands out the tasks of all the methods, and records their outcomes.

    Methods advance independently, so the others keep the workers busy while one awaits its round.
    The ensemble's portfolio goes first, so that a time limit leaves strong members. The methods
    that combine others start when those have ended.
    """

    def __init__(
        self,
        problem: Problem,
        time_limit: TimeLimit,
        placement: Placement,
        on_trials: TrialListener,
        recorded: Sequence[Trial],
        scores: ScoreStore | None = None,
    ) -> None:
        self.problem, self._time_limit = problem, time_limit
        self.searches = {
            method: MethodSearch(problem, method, placement, scores, on_trials, recorded)
            for method in problem.spec.methods
        }
        # With outer folds, the delivered models take no test.
        is_tracked = problem.spec.track_test and problem.outer is None
        self.checkpoints = Checkpoints(self.searches.values() if is_tracked else (), time_limit)
        # None stands for a member that is in training.
        self.portfolio: dict[str, Fitted | Failure | None] = {}
        self._unsent = portfolio_for(has_gpu=problem.has_gpu) if ENSEMBLE in self.searches else []
        self._packs_out = Counter[str]()
        self._out_of_time: set[str] = set()

    @property
    def finished(self) -> bool:
        return self.has_ended_every_search and self.checkpoints.finished

    @property
    def has_ended_every_search(self) -> bool:
        return all(search.ending for search in self.searches.values())

    @property
    def trials(self) -> list[Trial]:
        """By method and number."""
        return [trial for s in self.searches.values() for _, trial in sorted(s.trials.items())]

    @property
    def trials_done(self) -> int:
        return sum(len(search.trials) for search in self.searches.values())

    @property
    def has_tried_every_method(self) -> bool:
        return all(s.trials or s.ending for m, s in self.searches.items() if m not in COMBINERS)

    def next_task(self, accepts: Accepts) -> Task | None:
        """A task to run, or None until one that is running has been recorded."""
        if self._time_limit.has_passed:
            for search in self.searches.values():
                search.stop_searching()
            if self.portfolio:
                self._unsent.clear()
        if name := next(filter(accepts, self._unsent), None):
            self._unsent.remove(name)
            self.portfolio[name] = None
            return Refit(name, PORTFOLIO[name][1])
        searching = [search for search in self.searches.values() if not search.ending]
        # The least advanced method goes first, so that all finish together and no worker idles.
        searching.sort(key=lambda search: len(search.trials) / search.budget)
        singles = [search for search in searching if search.method not in COMBINERS]
        task = next(filter(None, (self._task_of(s) for s in singles if accepts(s.method))), None)
        lacks_a_member = self._unsent or None in self.portfolio.values()
        if lacks_a_member or not all(search.ending for search in singles):
            return task
        combiners = (s for s in searching if s.method in COMBINERS and accepts(s.method))
        return next(filter(None, map(self._combiners_task, combiners)), None)

    def best_trials(self) -> list[Trial]:
        """The chosen trial of each method that has a model, but no combiner's. Best first."""
        fitted = (
            s
            for m, s in self.searches.items()
            if m not in COMBINERS and isinstance(s.ending, Fitted)
        )
        objective, bests = self.problem.spec.objective, filter(None, (s.best for s in fitted))
        return sorted(bests, key=lambda trial: ranking(objective, trial.value, trial.auc or 0))

    def record(self, task: Task, outcome: Outcome) -> None:
        match task, outcome:
            case Pack(), Scores() | Failure():
                self._record_pack(task, outcome)
            case Refit(), _ if self.checkpoints.awaits(task):
                self.checkpoints.record(task, outcome)
            case Refit(), Fitted() | Failure() if task.method in PORTFOLIO:
                self.portfolio[task.method] = outcome
            case Refit(), Fitted() | Failure():
                self.searches[task.method].ending = outcome

    def put_back(self, pack: Pack) -> None:
        self.searches[pack.method].put_back(pack)
        self._note_return(pack)

    def fitted(self) -> dict[str, Fitted]:
        """The single methods' final models, best first, and then the portfolio's."""
        endings = {trial.method: self.searches[trial.method].ending for trial in self.best_trials()}
        return {n: e for n, e in (endings | self.portfolio).items() if isinstance(e, Fitted)}

    @cached_property
    def members(self) -> dict[str, Members]:
        """The members of each combiner that has any. Ask only when the other methods have ended."""
        combiners = (name for name in COMBINERS if name in self.searches)
        found = {name: Members.of(name, self.fitted(), self.problem) for name in combiners}
        return {name: members for name, members in found.items() if members}

    def _record_pack(self, pack: Pack, outcome: Scores | Failure) -> None:
        search = self.searches[pack.method]
        search.record_pack(replace(pack, is_late=self._time_limit.has_passed), outcome)
        if outcome == OUT_OF_TIME:
            self._out_of_time.add(pack.method)
        self._note_return(pack)

    def _note_return(self, pack: Pack) -> None:
        search = self.searches[pack.method]
        self._packs_out[pack.method] -= 1
        is_spent = pack.method in self._out_of_time and not self._packs_out[pack.method]
        if is_spent and search.best is None:
            search.ending = OUT_OF_TIME

    def _task_of(self, search: MethodSearch) -> Task | None:
        if search.method in self._out_of_time and search.best is None:
            return None
        task = search.next_task()
        self._packs_out[search.method] += isinstance(task, Pack)
        return task

    def _combiners_task(self, search: MethodSearch) -> Task | None:
        if (members := self.members.get(search.method)) is None:
            search.ending = Failure("No other method has one to combine.")
            return None
        return (task := self._task_of(search)) and replace(task, member_scores=members.scores)
