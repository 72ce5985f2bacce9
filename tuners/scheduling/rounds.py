"""Rounds: configurations that a searcher proposed together, with optional successive halving."""

import math
from collections import deque
from collections.abc import Iterable
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np

from rolltune.tuners.results import Trial
from rolltune.tuners.space import Params
from rolltune.tuners.spec import Objective, Spec
from rolltune.tuners.worker.best_trials import Measures, mean_measures, ranking
from rolltune.tuners.worker.tasks import DIVERGED, Failure, Pack, Scores

_SHARE_KEPT, _FEWEST_KEPT = 1 / 3, 2


def rungs(spec: Spec) -> list[range]:
    """The folds of each rung. Successive halving prunes after 1, 2, 4, ... folds."""
    folds = spec.split.folds
    cuts = [2**k for k in range(math.ceil(math.log2(folds)))] if spec.early_stopping else []
    return [range(*bounds) for bounds in pairwise([0, *cuts, folds])]


class Round:
    """Tracks a round's configurations through the rungs, and makes their trials.

    A rung is ranked only when it is complete, so the order of arrival changes nothing. Past the
    time limit, it is ranked without the configurations that have not begun it.
    """

    def __init__(self, spec: Spec, method: str, configurations: dict[int, Params]) -> None:
        self.configurations = configurations
        self.trials: dict[int, Trial] = {}
        self.held_out: dict[int, list[np.ndarray]] = {}
        self._method = method
        self._objective = spec.objective
        self._rungs = deque(rungs(spec))
        self._has_rungs = len(self._rungs) > 1
        self._waiting = deque(configurations)
        self._scores: dict[int, list[Measures]] = {n: [] for n in configurations}
        self._places: dict[int, dict[str, str | None]] = {}
        self._dropped: set[int] = set()
        self.rung_size = len(configurations)

    @property
    def finished(self) -> bool:
        return len(self.trials) + len(self._dropped) == len(self.configurations)

    @property
    def folds(self) -> range:
        """The folds of the present rung."""
        return self._rungs[0]

    def replay(self, recorded: dict[int, Trial]) -> list[Trial]:
        """Reuse the trials that an interrupted run of the same job finished, and return them."""
        for number, params in self.configurations.items():
            if number in recorded and recorded[number].params == params:
                self.trials[number] = recorded[number]
        if self._has_rungs and not self.finished:
            self.trials.clear()
        self._waiting = deque(n for n in self._waiting if n not in self.trials)
        return list(self.trials.values())

    def next_pack(self, size: int) -> Pack | None:
        numbers = [self._waiting.popleft() for _ in range(min(size, len(self._waiting)))]
        configurations = {number: self.configurations[number] for number in numbers}
        return Pack(self._method, configurations, self.folds) if numbers else None

    def put_back(self, pack: Pack) -> None:
        self._waiting.extendleft(reversed(pack.configurations))

    def record(self, pack: Pack, outcome: Scores | Failure) -> list[Trial]:
        """Record a pack's outcome, and return the trials that can now be stored.

        With several rungs, a replay needs all of a round's trials, so they are returned together.
        """
        for number in pack.configurations:
            self._places[number] = {"node": outcome.node, "device": outcome.device}
            if isinstance(outcome, Failure):
                self._end(number, state="failed", error=outcome.error)
            else:
                self.held_out.setdefault(number, []).extend(outcome.held_out.get(number, []))
                self._add_scores(number, outcome.by_number[number])
        if not self._has_rungs:
            return [self.trials[number] for number in pack.configurations]
        if pack.is_late and any(map(self._has_passed_rung, pack.configurations)):
            self._drop_waiting()
        if self.finished:
            return [trial for _, trial in sorted(self.trials.items())]
        alive = [n for n in self.configurations if n not in self.trials and n not in self._dropped]
        if all(map(self._has_passed_rung, alive)):
            self._promote(alive, 0 if pack.is_late else _SHARE_KEPT)
        return []

    def _has_passed_rung(self, number: int) -> bool:
        has_failed = number in self.trials and self.trials[number].state == "failed"
        return len(self._scores[number]) == self.folds.stop and not has_failed

    def _drop_waiting(self) -> None:
        while self._waiting:
            if self._scores[number := self._waiting.pop()]:
                self._stop(number)
            else:
                self._dropped.add(number)

    def _add_scores(self, number: int, scores: list[Measures]) -> None:
        self._scores[number] += scores
        value, auc, nearby = mean_measures(self._scores[number])
        if math.isnan(value):
            self._end(number, state="failed", error=DIVERGED.error)
        elif len(self._scores[number]) == self._rungs[-1].stop:
            self._end(number, state="succeeded", value=value, auc=auc, nearby=nearby)

    def _promote(self, alive: list[int], share: float) -> None:
        alive.sort(key=lambda n: ranking(self._objective, *mean_measures(self._scores[n])[:2]))
        kept = max(_FEWEST_KEPT, round(len(alive) * share))
        for number in alive[kept:]:
            self._stop(number)
        self._rungs.popleft()
        self._waiting = deque(sorted(alive[:kept]))
        self.rung_size = len(self._waiting)

    def _stop(self, number: int) -> None:
        self._end(number, state="stopped", fold_values=[v for v, *_ in self._scores[number]])

    def _end(self, number: int, **fields: Any) -> None:
        if fields["state"] != "succeeded":
            self.held_out.pop(number, None)
        params, fields = self.configurations[number], fields | self._places[number]
        self.trials[number] = Trial(method=self._method, number=number, params=params, **fields)


def searcher_losses(objective: Objective, trials: Iterable[Trial]) -> dict[int, float]:
    """The losses to tell the searcher, by trial number. A failed trial has none.

    Folds differ in difficulty, so a mean over some folds is not comparable with a mean over all.
    The trials that stopped at one rung keep their differences from each other, but are shifted to
    be no better than any trial that went further.
    """
    losses: dict[int, float] = {}
    stopped: dict[int, dict[int, float]] = {}
    for trial in trials:
        if trial.value is not None:
            losses[trial.number] = objective.as_loss(trial.value)
        elif values := trial.fold_values:
            stopped.setdefault(len(values), {})[trial.number] = objective.as_loss(fmean(values))
    for _, rung in sorted(stopped.items(), reverse=True):
        best = min(rung.values())
        floor = max(losses.values(), default=best)
        losses |= {number: floor + (loss - best) for number, loss in rung.items()}
    return losses
