"""Tuning one method: rounds of packs, and then a refit of the best configuration."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from rolltune.tuners.preparation.earlier_job import digest, tried_digests
from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.scheduling.placement import Placement
from rolltune.tuners.scheduling.rounds import Round, searcher_losses
from rolltune.tuners.scheduling.score_store import ScoreStore
from rolltune.tuners.scheduling.sizing import PackSizer, round_size, rounds_at_once, trial_budget
from rolltune.tuners.scheduling.steady_choice import steady_best
from rolltune.tuners.scheduling.untried import UntriedFirst
from rolltune.tuners.searchers import make_searcher
from rolltune.tuners.searchers.base import Budget, Candidate, Observation, Searcher
from rolltune.tuners.space import Space
from rolltune.tuners.spec import Spec
from rolltune.tuners.worker.tasks import Failure, Fitted, Pack, Refit, Scores, Task

TrialListener = Callable[[list[Trial]], None]


class MethodSearch:
    """The search of one method: it hands out tasks and records their outcomes.

    The searcher is told whole rounds, oldest first, so the order of arrival changes nothing.
    `recorded` are the trials of an interrupted run of the same job. The freshly seeded searcher
    proposes them again, and gets their recorded results. `ending` is None until the search is over.

    Recorded trials that are `inherited` are not proposed again, since the earlier job's searcher
    had another budget. The searcher is told of them all first, and has the rest of the budget.
    """

    def __init__(
        self,
        problem: Problem,
        method: str,
        placement: Placement,
        scores: ScoreStore | None,
        on_trials: TrialListener,
        recorded: Iterable[Trial],
    ) -> None:
        self.method = method
        self.budget = trial_budget(problem.spec, method)
        self.trials: dict[int, Trial] = {}
        self.ending: Fitted | Failure | None = None
        self.sizer = PackSizer(problem, method)
        self._spec, self._placement = problem.spec, placement
        self._rarer = min(map(problem.rows.effective_units, (True, False)))
        self._scores, self._on_trials = scores, on_trials
        self._recorded = {trial.number: trial for trial in recorded if trial.method == method}
        self._rounds: deque[tuple[Round, list[Candidate]]] = deque()
        self._running = 0
        self._is_stopping = False
        self.trials.update(
            (n, trial) for n, trial in sorted(self._recorded.items()) if trial.inherited
        )
        self._asked = len(self.trials)
        self._own_budget = self.budget - self._asked
        if self._own_budget:
            inherited = list(self.trials.values())
            self._searcher = _searcher_for(problem.spec, method, self._own_budget, inherited)
            self._advance()

    @property
    def lost_trials(self) -> int:
        """How many recorded trials the searcher did not ask for again."""
        found = self.trials
        return sum(n not in found or found[n].params != t.params for n, t in self._recorded.items())

    @property
    def best(self) -> Trial | None:
        return self.best_of_first(len(self.trials))

    def first(self, count: int) -> list[Trial]:
        return [self.trials[number] for number in sorted(self.trials)[:count]]

    def best_of_first(self, count: int) -> Trial | None:
        return steady_best(self.first(count), self._spec.objective, self._rarer)

    def next_task(self) -> Task | None:
        task: Task | None = None if self._is_stopping else self._next_pack()
        if task is None and not (self._running or self.ending):
            task = self._refit()
        self._running += task is not None
        return task

    def record_pack(self, pack: Pack, outcome: Scores | Failure) -> None:
        self._running -= 1
        round_ = self._round_of(pack)
        if isinstance(outcome, Scores):
            self.sizer.note_success(was_split=outcome.was_split)
        too_large = isinstance(outcome, Failure) and outcome.may_be_memory
        if too_large and self.sizer.shrink_below(len(pack.configurations)):
            round_.put_back(pack)
        elif trials := round_.record(pack, outcome):
            self.trials.update((trial.number, trial) for trial in trials)
            scores = {trial.number: round_.held_out.pop(trial.number, []) for trial in trials}
            if self._scores:
                self._scores.add_trials(self.method, scores, self.trials)
            self._on_trials(trials)
            self._advance()

    def put_back(self, pack: Pack) -> None:
        self._running -= 1
        self._round_of(pack).put_back(pack)

    def stop_searching(self) -> None:
        """Start no more packs, provided that there is a configuration to refit."""
        self._is_stopping = self._is_stopping or self.best is not None

    def _round_of(self, pack: Pack) -> Round:
        first = next(iter(pack.configurations))
        return next(round_ for round_, _ in self._rounds if first in round_.configurations)

    def _next_pack(self) -> Pack | None:
        size = partial(self.sizer.size, has_lost_gpu=self._placement.has_lost_gpu(self.method))
        packs = (r.next_pack(size(r.rung_size, len(r.folds))) for r, _ in self._rounds)
        return next(filter(None, packs), None)

    def _refit(self) -> Refit | None:
        if best := self.best:
            may_move = self.method in self._placement.gaining
            return Refit(self.method, best.params, self.sizer.lone_fit_seconds * may_move)
        error = next(trial.error for _, trial in sorted(self.trials.items()) if trial.error)
        self.ending = Failure(f"All {len(self.trials)} of its trials failed. {error}")
        return None

    def _advance(self) -> None:
        """Tell the searcher of finished rounds and open new ones, until the budget is used."""
        while self._asked < self.budget and not self._is_stopping:
            if len(self._rounds) == rounds_at_once(self._own_budget):
                if not self._rounds[0][0].finished:
                    return
                self._tell(*self._rounds.popleft())
            self._open_round()

    def _tell(self, round_: Round, candidates: list[Candidate]) -> None:
        losses = searcher_losses(self._spec.objective, round_.trials.values())
        told = zip(candidates, round_.configurations, strict=True)
        self._searcher.tell([Observation(c, losses.get(number)) for c, number in told])

    def _open_round(self) -> None:
        size = min(round_size(self._own_budget), self.budget - self._asked)
        candidates = self._searcher.ask(size)
        configurations = {n: c.params for n, c in enumerate(candidates, start=self._asked)}
        round_ = Round(self._spec, self.method, configurations)
        self._asked += len(candidates)
        self._rounds.append((round_, candidates))
        self.trials.update((trial.number, trial) for trial in round_.replay(self._recorded))


def _searcher_for(spec: Spec, method: str, trials: int, inherited: list[Trial]) -> Searcher:
    space, start = Space(spec.domains(method)), spec.start.get(method, ())
    # With the seed of the job that it starts from or extends, a searcher would retrace its path.
    name = method + spec.tried.get(method, "") + (f"+{len(inherited)}" if inherited else "")
    seed = int(np.random.SeedSequence([spec.seed, zlib.crc32(name.encode())]).generate_state(1)[0])
    budget = Budget(trials, round_size(trials) * rounds_at_once(trials), spent=len(inherited))
    searcher = make_searcher(spec.searcher, space, budget, seed=seed, start=start)
    losses = searcher_losses(spec.objective, inherited)
    searcher.tell([Observation(Candidate(t.params), losses.get(t.number)) for t in inherited])
    tried = set(tried_digests(spec, method)) - {digest(space.nearest(point)) for point in start}
    return UntriedFirst(searcher, tried) if tried else searcher
