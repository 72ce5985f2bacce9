"""One job as a state machine: an executor takes tasks, and records their outcomes."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from types import MappingProxyType

from rolltune.tuners.preparation.extension_spec import refuse_if_extended
from rolltune.tuners.preparation.problem import DELIVERED, Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.scheduling.placement import Placement
from rolltune.tuners.scheduling.score_store import ScoreStore
from rolltune.tuners.scheduling.task_log import log_outcome
from rolltune.tuners.scheduling.time_limit import TimeLimit
from rolltune.tuners.scheduling.tuning import Tuning
from rolltune.tuners.worker.tasks import Accepts, Failure, Outcome, Pack, Task, any_method


class Scheduler:
    """Hands out the tasks of the delivered models' tuning, and of each outer fold's.

    `on_trials` is called with each pack's outer fold and trials before any searcher sees them, so
    that they and `scores` can be stored. An interrupted job resumes from its `recorded` trials, by
    outer fold, its `scores`, and the `seconds_used` of its time limit. An extension's inherited
    trials are among the `recorded`. The executor lets each task run for as long as `time_limit`
    allows, and where `placement` says.
    """

    def __init__(
        self,
        problem: Problem,
        on_trials: Callable[[int, list[Trial]], None] = lambda _fold, _trials: None,
        recorded: Mapping[int, Sequence[Trial]] = MappingProxyType({}),
        seconds_used: float = 0,
        scores: ScoreStore | None = None,
    ) -> None:
        if not any(trial.inherited for trial in recorded.get(DELIVERED, ())):
            refuse_if_extended(problem.spec)
        self.problem, self.scores = problem, scores or ScoreStore(problem)
        self.has_begun, self.placement = False, Placement(problem)
        self.time_limit = TimeLimit(problem.spec, seconds_used)
        self._started = time.monotonic() - seconds_used
        self._tunings = {
            number: Tuning(
                problem.of_outer_fold(number),
                self.time_limit,
                self.placement,
                partial(on_trials, number),
                recorded.get(number, ()),
                self.scores if number == DELIVERED else None,
            )
            for number in (DELIVERED, *problem.outer_folds)
        }
        self._cut_off: dict[int, Tuning] = {}

    @property
    def trials(self) -> dict[int, list[Trial]]:
        """By outer fold, with those that the time limit has cut off."""
        return {n: tuning.trials for n, tuning in sorted((self._tunings | self._cut_off).items())}

    @property
    def delivered(self) -> Tuning:
        return self._tunings[DELIVERED]

    @property
    def outer(self) -> dict[int, Tuning]:
        """The outer folds' tunings, but for those that the time limit has cut off."""
        return {number: tuning for number, tuning in self._tunings.items() if number != DELIVERED}

    @property
    def seconds_used(self) -> float:
        return time.monotonic() - self._started

    @property
    def finished(self) -> bool:
        return all(tuning.finished for tuning in self._tunings.values())

    def next_task(self, accepts: Accepts = any_method) -> Task | None:
        """A task of an accepted method, or None until one that is running has been recorded."""
        self._drop_needless_work()
        ended = tuple(number for number, tuning in self._tunings.items() if tuning.finished)
        numbers = sorted(self._tunings.keys() - ended, key=self._turn)
        for number, task in self._offers(numbers, accepts):
            if task:
                return replace(task, outer_fold=number, ended_folds=ended)
        return None

    def next_tasks(self, most: int, accepts: Accepts = any_method) -> list[Task]:
        return list(islice(iter(partial(self.next_task, accepts), None), most))

    def record(self, task: Task, outcome: Outcome) -> None:
        self.has_begun = True
        log_outcome(task, outcome)
        if tuning := self._tunings.get(task.outer_fold):
            tuning.record(task, outcome)

    def put_back(self, pack: Pack) -> None:
        """Take back a pack that has no outcome. Its configurations are handed out again."""
        if tuning := self._tunings.get(pack.outer_fold):
            tuning.put_back(pack)

    def _offers(self, numbers: list[int], accepts: Accepts) -> Iterator[tuple[int, Task | None]]:
        """Ask the tunings for a task, one by one.

        With a time limit, checkpoints come last, so that they take no time from any search.
        """
        is_limited = self.problem.spec.time_limit_s is not None
        for number in numbers:
            yield number, self._tunings[number].next_task(accepts)
            if not is_limited:
                yield number, self._tunings[number].checkpoints.next_task(accepts)
        if is_limited and all(tuning.has_ended_every_search for tuning in self._tunings.values()):
            for number in sorted(numbers):
                yield number, self._tunings[number].checkpoints.next_task(accepts)

    def _turn(self, number: int) -> tuple[int, int]:
        """Tunings go in order, so that a worker holds the folds of few at a time.

        With a time limit, each first tries every method, and then they advance together.
        """
        tuning, is_limited = self._tunings[number], self.problem.spec.time_limit_s is not None
        return (tuning.trials_done if is_limited and tuning.has_tried_every_method else -1), number

    def _drop_needless_work(self) -> None:
        for number, tuning in self.outer.items():
            # The first fold always goes on, since the job needs some rows to judge on.
            if self.time_limit.has_passed and number > 1 and not tuning.has_tried_every_method:
                self._cut_off[number] = self._tunings.pop(number)
            for method, search in self.delivered.searches.items():
                if isinstance(search.ending, Failure):
                    tuning.searches[method].ending = search.ending
