"""The test figures of what a search would have chosen with fewer trials. They decide nothing."""

import numpy as np

from rolltune.tuners.jobs.candidates import Candidates
from rolltune.tuners.jobs.judging import Judged, Part, pooled
from rolltune.tuners.methods import COMBINERS
from rolltune.tuners.results import Checkpoint
from rolltune.tuners.scheduling.checkpoints import earlier_counts
from rolltune.tuners.scheduling.scheduler import Scheduler


def by_trial(
    method: str, scheduler: Scheduler, delivered: Candidates, judged: Judged
) -> list[Checkpoint] | None:
    """The method's checkpoints, less those that lack a model in any of the judged folds."""
    spec, search = delivered.spec, scheduler.delivered.searches[method]
    if not spec.track_test or method in COMBINERS:
        return None
    done, positive, found = len(search.trials), judged.rows.positive, []
    for count in [*(count for count in earlier_counts(search.budget) if count < done), done]:
        values = [trial.value for trial in search.first(count) if trial.value is not None]
        scores: np.ndarray | None = judged.scores[method]
        if count < done:
            scores = _scores_after(count, method, scheduler, delivered, judged)
        if values and scores is not None:
            validation = min(values, key=spec.objective.as_loss)
            test = spec.objective.of_rows(scores, positive, judged.rows.stakes)
            found.append(Checkpoint(trials=count, validation=validation, test=test))
    return found


def _scores_after(
    count: int, method: str, scheduler: Scheduler, delivered: Candidates, judged: Judged
) -> np.ndarray | None:
    is_pooled, parts = scheduler.problem.outer is not None, []
    for number, part in judged.parts.items():
        tuning = scheduler.outer[number] if is_pooled else scheduler.delivered
        if (fitted := tuning.checkpoints.model_after(tuning.searches[method], count)) is None:
            return None
        if fitted is not tuning.searches[method].ending:
            models = part.models.with_only(method, fitted, tuning.problem)
            features = judged.rows.features.take(part.positions)
            part = Part(
                models, part.positions, {method: models.predictors[method].scores(features)}
            )
        parts.append(part)
    return pooled(parts, delivered, method) if is_pooled else parts[0].scores[method]
