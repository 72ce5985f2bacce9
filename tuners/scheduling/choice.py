"""Choosing the best method, without the test rows."""

import numpy as np

from rolltune.roll.scorers import ScorerPack
from rolltune.tuners.methods import BLEND
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.verdict.bootstrap import Sample
from rolltune.tuners.verdict.compare import difference_draws
from rolltune.tuners.worker.folds import Folds
from rolltune.tuners.worker.tasks import Fitted

_DRAWS = 2000
# The share of bootstrap draws in which the blend must lose. This is about one standard error.
_CONFIDENCE = 0.84


def choose_method(scheduler: Scheduler) -> tuple[str, dict[str, float]]:
    """The best method, and each method's validation score.

    The blend's members were tuned on the folds that validate it, so its scores there are too good.
    It is judged on an extra fold that no tuning saw. That fold is small, and averaging seldom
    hurts, so the blend loses only if the best single method is clearly ahead there.
    """
    validations = {t.method: t.value for t in scheduler.best_trials() if t.value is not None}
    best_single = next(iter(validations))
    blend = scheduler.searches[BLEND].ending if BLEND in scheduler.searches else None
    if not isinstance(blend, Fitted) or (members := scheduler.member_scores()) is None:
        return best_single, validations

    problem, objective = scheduler.problem, scheduler.problem.spec.objective
    untuned = Folds(problem).rows_of(problem.spec.split.folds)
    rows, members = problem.rows.take(untuned), members[untuned]
    (scores,) = ScorerPack("linear", blend.parts.weights).scores(members)
    validations[BLEND] = objective.measure(scores[~rows.positive], scores[rows.positive])
    sample = Sample(np.array([scores, members[:, 0]]), rows.positive, rows.groups)
    leads = difference_draws(sample, objective, _DRAWS, problem.spec.seed)
    is_beaten = np.mean(objective.as_loss(1) * leads > 0) > _CONFIDENCE
    return best_single if is_beaten else BLEND, validations
