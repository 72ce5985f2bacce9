"""One method's way through a sweep: rounds of packs, then a refit of the best configuration."""

import zlib
from collections import deque
from collections.abc import Iterable

import numpy as np

from rolltune.tuners.prepare import Problem
from rolltune.tuners.results import Trial
from rolltune.tuners.searchers import make_searcher
from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.sizing import pack_size, round_size, trial_budget
from rolltune.tuners.space import Space
from rolltune.tuners.spec import Objective
from rolltune.tuners.tasks import Failure, Fitted, Pack, Refit, Task


def ranking(objective: Objective, trial: Trial) -> tuple[float, float]:
    """A sort key that puts the best successful trial first. A rate ties often; AUC settles it."""
    assert trial.value is not None and trial.auc is not None
    return objective.as_loss(trial.value), -trial.auc


class MethodSearch:
    """The searcher hears of a round only when it is whole, so arrival order changes nothing.

    `recorded` are trials of an interrupted run of the same job. The freshly seeded searcher asks
    for them again, and is answered from the record.
    """

    def __init__(self, problem: Problem, method: str, recorded: Iterable[Trial] = ()) -> None:
        self.method = method
        self.budget = trial_budget(problem.spec, method)
        self.trials: dict[int, Trial] = {}
        self.ending: Fitted | Failure | None = None
        self._problem = problem
        self._objective = problem.spec.objective
        self._recorded = {trial.number: trial for trial in recorded if trial.method == method}
        self._round_size = round_size(self.budget)
        self._round: dict[int, Candidate] = {}
        self._waiting: deque[Task] = deque()
        self._running = 0
        self._hurried = False
        seed = np.random.SeedSequence([problem.spec.seed, zlib.crc32(method.encode())])
        self._searcher = make_searcher(
            problem.spec.searcher,
            Space(problem.spec.domains(method)),
            Budget(self.budget, self._round_size),
            seed=int(seed.generate_state(1)[0]),
        )
        self._advance()

    @property
    def best(self) -> Trial | None:
        succeeded = (trial for _, trial in sorted(self.trials.items()) if trial.value is not None)
        return min(succeeded, key=lambda trial: ranking(self._objective, trial), default=None)

    def next_task(self) -> Task | None:
        if not self._waiting:
            return None
        self._running += 1
        return self._waiting.popleft()

    def record_pack(self, trials: list[Trial]) -> None:
        self._running -= 1
        self.trials.update((trial.number, trial) for trial in trials)
        self._advance()

    def hurry(self) -> None:
        """Start no more packs, provided that there is a configuration to refit."""
        if not self._hurried and self.best is not None:
            self._hurried = True
            self._waiting = deque(task for task in self._waiting if isinstance(task, Refit))
            self._advance()

    def _advance(self) -> None:
        while not (self._waiting or self._running or self.ending):
            if len(self.trials) < self.budget and not self._hurried:
                self._close_round()
                self._open_round()
            elif best := self.best:
                self._waiting.append(Refit(self.method, best.params))
            else:
                error = self.trials[0].error
                self.ending = Failure(f"All {len(self.trials)} of its trials failed. {error}")

    def _close_round(self) -> None:
        values = [(candidate, self.trials[n].value) for n, candidate in self._round.items()]
        self._searcher.tell(
            [Observation(c, None if v is None else self._objective.as_loss(v)) for c, v in values]
        )

    def _open_round(self) -> None:
        first = len(self.trials)
        candidates = self._searcher.ask(min(self._round_size, self.budget - first))
        self._round = dict(enumerate(candidates, start=first))
        size = pack_size(self._problem, self.method, len(candidates))
        for start in range(0, len(candidates), size):
            pack = {n: c.params for n, c in enumerate(candidates[start:][:size], first + start)}
            if all(n in self._recorded and self._recorded[n].params == pack[n] for n in pack):
                self.trials.update((number, self._recorded[number]) for number in pack)
            else:
                self._waiting.append(Pack(self.method, pack))
