"""Choosing the best method, without the test rows."""

import math

import numpy as np

from rolltune.roll.roc.metrics import auc
from rolltune.roll.roc.weights import within_class
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.valuation import with_values
from rolltune.tuners.scheduling.tuning import Tuning
from rolltune.tuners.verdict.bootstrap import Sample
from rolltune.tuners.verdict.compare import difference_draws
from rolltune.tuners.worker.folds import Folds
from rolltune.tuners.worker.tasks import Fitted

_DRAWS = 2000
# The share of bootstrap draws in which a combination must lose.
_CONFIDENCE = 0.95
# How many standard errors its AUC must be above 0.5. Noise gets there once in a hundred times.
_SIGNAL = 2.33


def rank_methods(tuning: Tuning) -> tuple[list[str], dict[str, float]]:
    """The methods, best first, and each method's validation score.

    A combination's members were tuned on the folds that validate it, so its scores there are too
    good. It is judged on an extra fold on which nothing was tuned. That fold is small, and
    averaging seldom hurts, so it wins if it beats chance there, unless the best single method is
    clearly ahead.
    """
    validations = {t.method: t.value for t in tuning.best_trials() if t.value is not None}
    singles = list(validations)
    problem, objective = tuning.problem, tuning.problem.spec.objective
    untuned = Folds(problem).rows_of(problem.spec.split.folds)
    rows, worthy = problem.rows.take(untuned), []
    for method, members in tuning.members.items():
        if not isinstance(combination := tuning.searches[method].ending, Fitted):
            continue
        (scores,) = ScorerPack("linear", combination.parts.weights).scores(members.scores[untuned])
        classes = scores[~rows.positive], scores[rows.positive]
        scores = with_values(scores, rows.positive, rows.weights, rows.values)
        validations[method] = objective.of_rows(scores, rows.positive, rows.stakes)
        error = math.sqrt((1 / rows.units(False) + 1 / rows.units(True)) / 12)
        if not singles or auc(*classes) - 0.5 < _SIGNAL * error:
            continue
        rival = members.scores[untuned, members.names.index(singles[0])]
        rival = with_values(rival, rows.positive, rows.weights, rows.values)
        weights = within_class(rows.stakes, rows.positive)
        sample = Sample(np.array([scores, rival]), rows.positive, rows.groups, weights)
        leads = difference_draws(sample, objective, _DRAWS, problem.spec.seed)
        if np.mean(objective.as_loss(1) * leads > 0) <= _CONFIDENCE:
            worthy.append(method)
    return list(dict.fromkeys([*worthy, *validations])), validations
