"""Which method is the best, judged without the test rows."""

import numpy as np

from rolltune.roll.scorers import ScorerPack
from rolltune.tuners.methods import BLEND
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.verdict.bootstrap import Sample
from rolltune.tuners.verdict.compare import difference_draws
from rolltune.tuners.worker.folds import Folds
from rolltune.tuners.worker.tasks import Fitted

_DRAWS = 2000
# About one standard error.
_SURE_ENOUGH = 0.84


def choose_method(scheduler: Scheduler) -> tuple[str, dict[str, float]]:
    """The best method, and each one's validation score.

    A blend's members were tuned on its own folds, which flatters its scores there. So it is judged
    on rows that no tuning saw. Those are few, and averaging seldom hurts, so it loses only to a
    single method that is clearly ahead on them.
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
    is_beaten = np.mean(objective.as_loss(1) * leads > 0) > _SURE_ENOUGH
    return best_single if is_beaten else BLEND, validations
