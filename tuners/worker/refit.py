"""Training a configuration's final model, and scoring rows by the models that never saw them."""

from collections.abc import Callable
from statistics import fmean

import numpy as np

from rolltune.roll.model.bag import Bag
from rolltune.roll.model.predictor import EncodedPredictor, Predictor
from rolltune.roll.roc.scales import by_rank
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.scorers.trees import TreePack
from rolltune.roll.training.inputs import TrainingRows
from rolltune.tuners.methods.portfolio import method_named
from rolltune.tuners.space import Params
from rolltune.tuners.worker.folds import Folds
from rolltune.tuners.worker.tasks import DIVERGED, Failure, Fitted, Refit

_MOST_BAGGED, _CHECKED_ROWS = 5, 256

# By the fold that each was trained without. None is for the one that had all the rows.
_Scorers = dict[int | None, ScorerPack]


def refit(
    task: Refit, folds: Folds, train: Callable[[TrainingRows, Params], ScorerPack], threads: int
) -> Fitted | Failure:
    problem, params, is_single = folds.problem, task.params, task.member_scores is None
    is_member = is_single and problem.spec.combines
    needs_unseen = is_single and (not problem.has_calibration_rows or bool(problem.spec.value))
    # With time, the folds' models know only early rows. A user's module is saved only once.
    is_bagged = method_named(task.method).bagged and not (
        problem.spec.split.time or problem.own_scorer
    )

    scorers: _Scorers = {}
    if is_single:
        scorers = {n: train(folds.validation(n).training, params) for n in range(folds.count)}
    if rounds := [scorer.rounds for scorer in scorers.values() if isinstance(scorer, TreePack)]:
        # The remaining models have no rows to stop by.
        params = params | {"rounds": max(fmean(rounds), 1)}
    if is_member:
        scorers[folds.count] = train(folds.validation(folds.count).training, params)
    numbers = list(scorers)
    scorers[None] = train(folds.whole.training, params)
    for number, scorer in scorers.items():
        some = folds.validation(number).training.features[:_CHECKED_ROWS]
        if not np.isfinite(scorer.quick_scores(some)).all():
            return DIVERGED

    kept = [None, *numbers[: _MOST_BAGGED * is_bagged]]
    held_out = _held_out(folds, scorers, threads) if is_member or is_bagged else None
    unseen = (
        _unseen(folds, scorers, kept) if needs_unseen or (is_single and not is_bagged) else None
    )
    if any(
        s is not None and not np.isfinite(s[problem.fold >= 0]).all() for s in (held_out, unseen)
    ):
        return DIVERGED
    members: list[Predictor] = [
        EncodedPredictor(folds.validation(n).preprocessor, scorers[n]) for n in kept
    ]
    return Fitted(
        (Bag(members) if is_bagged else members[0]).parts(),
        held_out if is_member else None,
        unseen if needs_unseen else None,
        # A bag is the mean of the folds' models, so their scores are near enough to its scale.
        curve_scores=held_out if is_bagged else unseen,
    )


def _held_out(folds: Folds, scorers: _Scorers, threads: int) -> np.ndarray:
    held_out = np.full(len(folds.problem.rows), np.nan, np.float32)
    for number in scorers.keys() - {None}:
        features = folds.validation(number).features
        held_out[folds.rows_of(number)] = scorers[number].quick_scores(features, threads)[0]
    return held_out


def _unseen(folds: Folds, scorers: _Scorers, kept: list[int | None]) -> np.ndarray:
    """Out-of-fold scores, on the scale of the mean of the `kept` scorers.

    Each model has a scale of its own, and a bag's is narrower than its members'. So a row gets the
    final score of the rank that it has, among all the rows, by the model that never saw it.
    """
    scores = {number: np.full(len(folds.problem.rows), np.nan) for number in scorers}
    for number, scorer in scorers.items():
        fold = folds.validation(number)
        scores[number][folds.training_rows_of(number)] = scorer.scores(fold.training.features)[0]
        if number is not None:
            scores[number][folds.rows_of(number)] = scorer.scores(fold.features)[0]
    final = np.mean([scores[number] for number in kept], axis=0)
    unseen = np.full(len(final), np.nan)
    for number in scorers.keys() - {None}:
        own, known = scores[number], ~np.isnan(scores[number])
        own[known] = by_rank(own[known], final[known])
        unseen[folds.rows_of(number)] = own[folds.rows_of(number)]
    return unseen
