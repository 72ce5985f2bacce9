"""The models that one tuning ends with, and their thresholds. No test row is seen here."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.model.blend import Blend, scores_of_all
from rolltune.roll.model.predictor import Predictor
from rolltune.roll.model.restore import restore
from rolltune.roll.model.valued import Valued, unvalued
from rolltune.roll.roc.scales import landmarks
from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import Threshold, calibrate, on_average
from rolltune.roll.roc.weights import at, uneven
from rolltune.roll.training.valuation import fit_valuation
from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.scheduling.choice import rank_methods
from rolltune.tuners.scheduling.tuning import Tuning
from rolltune.tuners.spec import Spec
from rolltune.tuners.worker.tasks import Fitted


@dataclass(frozen=True)
class Candidates:
    """Each method's predictor, and its `unseen` scores of the limited class.

    Those are of the `calibration` rows. If there are none, they are out-of-fold scores. `weights`
    are those rows', if they differ.
    """

    spec: Spec
    predictors: dict[str, Predictor]
    unseen: dict[str, np.ndarray]
    weights: np.ndarray | None
    calibration: Rows
    ranked: list[str]
    validations: dict[str, float]

    @classmethod
    def of(cls, tuning: Tuning, calibration: Rows) -> Self | None:
        """None if no method has a model."""
        if not (predictors := _predictors(tuning)):
            return None
        problem = tuning.problem
        found = _finished(problem, calibration, predictors, _out_of_fold(tuning, predictors))
        weights = calibration.weights
        if not len(calibration):
            weights = at(problem.rows.weights, _limited_rows(problem))
        return cls(problem.spec, *found, uneven(weights), calibration, *rank_methods(tuning))

    def with_only(self, method: str, fitted: Fitted, problem: Problem) -> Self:
        """Another model of a single method in place of these, with its own unseen scores."""
        predictors = {method: restore(fitted.parts, problem.own_scorer)}
        out_of_fold = {} if fitted.unseen is None else {method: fitted.unseen}
        predictors, unseen = _finished(problem, self.calibration, predictors, out_of_fold)
        return replace(self, predictors=predictors, unseen=unseen)

    def scores(self, features: Features) -> dict[str, np.ndarray]:
        return _scores(self.predictors, features)

    @property
    def best_method(self) -> str:
        return self.ranked[0]

    def best_among(self, methods: Collection[str]) -> str:
        return next(method for method in self.ranked if method in methods)

    def threshold(self, method: str, target: Target, like: Threshold | None = None) -> Threshold:
        """The method's threshold. In an outer fold, it stands for the delivered one, `like`."""
        if not len(self.calibration):
            return Threshold(self.on_average(method, target), guaranteed=False)
        confidence, groups = self.spec.threshold.confidence, self.calibration.groups
        found = calibrate(self.unseen[method], target, confidence, groups, self.weights)
        if like and like.has_margin and not found.has_margin:
            # The fold has too few rows for the guarantee. Its strictest threshold comes nearest.
            strictest = replace(target, rate=float(target.limits_positives))
            return Threshold(self.on_average(method, strictest), guaranteed=False)
        return found

    def on_average(self, method: str, target: Target) -> float:
        return on_average(self.unseen[method], target, self.weights)

    def landmarks(self, method: str, like: Threshold | None = None) -> np.ndarray:
        target = self.spec.objective.target
        threshold = self.threshold(method, target, like).value
        return landmarks(self.unseen[method], threshold, target, self.weights)


def _predictors(tuning: Tuning) -> dict[str, Predictor]:
    """The predictor of each method that has one. A blend shares its members with the others."""
    own = tuning.problem.own_scorer
    found = {name: restore(fitted.parts, own) for name, fitted in tuning.fitted().items()}
    for method, members in tuning.members.items():
        if isinstance(combination := tuning.searches[method].ending, Fitted):
            found[method] = members.blend(combination, found)
    return {method: found[method] for method in tuning.searches if method in found}


def _finished(
    problem: Problem,
    calibration: Rows,
    predictors: dict[str, Predictor],
    out_of_fold: dict[str, np.ndarray],
) -> tuple[dict[str, Predictor], dict[str, np.ndarray]]:
    """The predictors, joined with any value, and their unseen scores of the limited class."""
    rows, column = problem.rows, problem.spec.value
    # A column that never varies is not read, and would not change the order.
    if column is not None and column in rows.features.frame:
        assert rows.values is not None
        known = np.flatnonzero(problem.fold >= 0)
        facts = rows.positive[known], at(rows.weights, known), rows.values[known]
        fit = partial(fit_valuation, column, problem.spec.objective.target)
        valued = {
            method: Valued(predictor, fit(out_of_fold[method][known], *facts))
            for method, predictor in predictors.items()
        }
        out_of_fold = {m: one.combined(out_of_fold[m], rows.features) for m, one in valued.items()}
        predictors = {**valued}
    if len(calibration):
        return predictors, _scores(predictors, calibration.features)
    return predictors, {m: out_of_fold[m][_limited_rows(problem)] for m in predictors}


def _scores(predictors: dict[str, Predictor], features: Features) -> dict[str, np.ndarray]:
    found = scores_of_all({m: unvalued(one) for m, one in predictors.items()}, features)
    valued = {m: one for m, one in predictors.items() if isinstance(one, Valued)}
    return found | {m: one.combined(found[m], features) for m, one in valued.items()}


def _limited_rows(problem: Problem) -> np.ndarray:
    """Which tuning rows are of the limited class, and have out-of-fold scores."""
    is_limited = problem.rows.positive == problem.spec.objective.target.limits_positives
    return is_limited & (problem.fold >= 0)


def _out_of_fold(tuning: Tuning, predictors: dict[str, Predictor]) -> dict[str, np.ndarray]:
    """Each method's scores of the tuning rows, if the job needs them. A row in no fold has NaN."""
    found = {n: one.unseen for n, one in tuning.fitted().items() if one.unseen is not None}
    for method, members in tuning.members.items():
        blend, combination = predictors.get(method), tuning.searches[method].ending
        if found and isinstance(blend, Blend) and isinstance(combination, Fitted):
            found[method] = blend.combined([found[name] for name in members.used_by(combination)])
    return found
