"""Scoring each test row by models that never saw it, and pooling the outer folds' scores."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.errors import RolltuneError
from rolltune.roll.roc.scales import by_landmarks
from rolltune.tuners.jobs.candidates import Candidates
from rolltune.tuners.preparation import cautions
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.tasks import Failure


@dataclass(frozen=True)
class Part:
    """A test: the models that took it, and their `scores` of the judged rows at `positions`."""

    models: Candidates
    positions: np.ndarray
    scores: dict[str, np.ndarray]


@dataclass(frozen=True)
class Judged:
    """The rows that the verdict rests on, and each method's `scores` of them.

    `parts` are by outer fold. With several, `scores` are on the scale of the delivered models, and
    `chosen` are those of each fold's own best method.
    """

    rows: Rows
    parts: dict[int, Part]
    scores: dict[str, np.ndarray]
    chosen: np.ndarray | None = None

    @property
    def folds(self) -> np.ndarray:
        folds = np.empty(len(self.rows), int)
        for number, part in self.parts.items():
            folds[part.positions] = number
        return folds


def single_test(job: PreparedJob, delivered: Candidates) -> Judged:
    scores = delivered.scores(job.test.features)
    return Judged(job.test, {1: Part(delivered, np.arange(len(job.test)), scores)}, scores)


def outer_tests(
    job: PreparedJob, scheduler: Scheduler, delivered: Candidates, warnings: list[str]
) -> Judged:
    """Pool the folds that have the most models. Only methods that are in all of them are judged."""
    outer, target = job.problem.outer, job.spec.objective.target
    assert outer is not None
    folds = _usable_folds(job, scheduler, delivered, warnings)
    numbers = {number: outer.rows.numbers[outer.splits[number].test] for number in folds}
    is_judged = np.isin(job.test.numbers, np.concatenate([*numbers.values()]))
    rows = job.test if is_judged.all() else job.test.take(np.flatnonzero(is_judged))
    if rows.positive.all() or not rows.positive.any():
        raise RolltuneError(" ".join([*warnings, "The remaining test rows are all of one class."]))
    if len(rows) < len(job.test):
        warnings += filter(None, [cautions.interval_shortfall(target, rows)])
    parts = {}
    for number, models in folds.items():
        positions = np.searchsorted(rows.numbers, numbers[number])
        scores = models.scores(rows.features.take(positions))
        parts[number] = Part(models, positions, scores)
    methods = [m for m in delivered.predictors if all(m in part.scores for part in parts.values())]
    chosen = pooled(parts.values(), delivered, delivered.best_among(methods), as_chosen=True)
    return Judged(rows, parts, {m: pooled(parts.values(), delivered, m) for m in methods}, chosen)


def pooled(
    parts: Collection[Part], delivered: Candidates, method: str, *, as_chosen: bool = False
) -> np.ndarray:
    """The parts' scores by `method`, or by each one's best, on the delivered `method`'s scale."""
    like = delivered.threshold(method, delivered.spec.objective.target)
    wanted, scores = delivered.landmarks(method), np.empty(sum(len(p.positions) for p in parts))
    for part in parts:
        own = part.models.best_method if as_chosen else method
        marks = part.models.landmarks(own, like)
        scores[part.positions] = by_landmarks(part.scores[own], marks, wanted)
    return scores


def period_of(times: np.ndarray, *, has_dates: bool) -> str:
    ends = times.min(), times.max()
    if not has_dates:
        return "{:.12g} to {:.12g}".format(*ends)
    return "{:%Y-%m-%d} to {:%Y-%m-%d}".format(*(datetime.fromtimestamp(t, UTC) for t in ends))


def _usable_folds(
    job: PreparedJob, scheduler: Scheduler, delivered: Candidates, warnings: list[str]
) -> dict[int, Candidates]:
    outer, wanted, found = job.problem.outer, delivered.predictors.keys(), {}
    assert outer is not None
    for number, tuning in scheduler.outer.items():
        warnings += [
            f"{method} has no model in outer fold {number}. {ending.error}"
            for method in wanted
            if isinstance(ending := tuning.searches[method].ending, Failure)
        ]
        if models := Candidates.of(tuning, outer.rows.take(outer.splits[number].calibration)):
            found[number] = models
    judged = max(
        (wanted & models.predictors.keys() for models in found.values()), key=len, default=None
    )
    if not judged:
        raise RolltuneError(" ".join([*warnings, "So no model can be judged."]))
    found = {n: models for n, models in found.items() if judged <= models.predictors.keys()}
    if len(found) < len(outer.splits):
        cause = "time limit" if len(scheduler.outer) < len(outer.splits) else "failures"
        warnings.append(
            f"Owing to the {cause}, the verdict rests on only {len(found)} of the "
            f"{len(outer.splits)} outer folds."
        )
    warnings += [f"{m} could not be judged, and is left out." for m in wanted if m not in judged]
    return found
