"""A job's cross-validation folds, each encoded when it is first needed and then kept."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rolltune.roll.data.columns.features import Matrix
from rolltune.roll.data.encoding.encoder import Encoder, View
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.roc.weights import at, uneven
from rolltune.roll.training.inputs import TrainingRows
from rolltune.tuners.methods import Method
from rolltune.tuners.methods.portfolio import method_named, with_portfolio
from rolltune.tuners.preparation.problem import Problem, to_learn_from


@dataclass(frozen=True)
class Fold:
    """Training rows, their encoding, and the validation rows' `features` in that encoding.

    The validation rows are in the order of `Folds.rows_of`, so the first `negatives` are negative.
    """

    training: TrainingRows
    preprocessor: Preprocessor
    features: Matrix
    negatives: int


class Folds:
    """A job's `count` folds, in the view of the linear methods.

    A job that combines methods has an extra one, numbered `count`, on which nothing is tuned.
    """

    def __init__(self, problem: Problem) -> None:
        self.count, self.problem = problem.spec.split.folds, problem
        # None is the view of the user's own scorer.
        self._view: View | None = "additive"
        self._encoders: dict[int | None, Encoder] = {}
        self._folds: dict[tuple[int | None, View | None], Fold] = {}

    def seen_by(self, method: Method) -> Self:
        """The same folds in the method's view. What one view has learnt, the others reuse."""
        folds = copy(self)
        folds._view = self._view_of(method)
        return folds

    def validation(self, number: int | None) -> Fold:
        if (key := (number, self._view)) not in self._folds:
            self._folds[key] = self._encoded(number)
            if all((number, view) in self._folds for view in self._views_in_use()):
                # An encoder holds a copy of its rows, which is larger than their features.
                self._encoders.pop(number, None)
        return self._folds[key]

    @property
    def whole(self) -> Fold:
        """The rows for the final model, with none held out."""
        return self.validation(None)

    def rows_of(self, number: int | None) -> np.ndarray:
        """The positions of a fold's validation rows, negatives first."""
        rows = np.flatnonzero(self.problem.fold == number)
        return rows[np.argsort(self.problem.rows.positive[rows], kind="stable")]

    def training_rows_of(self, number: int | None) -> np.ndarray:
        # In a split by time, a fold's model trains only on earlier rows.
        is_by_time = self.problem.spec.split.time is not None and number is not None
        fold = self.problem.fold
        return np.flatnonzero(fold < number if is_by_time else fold != number)

    def _view_of(self, method: Method) -> View | None:
        if self.problem.own_scorer and method.scorer == "network":
            return None
        if method.generated:
            return "codes" if method.inputs == "categories" else "generated"
        return "additive"

    def _views_in_use(self) -> set[View | None]:
        names = with_portfolio(self.problem.spec.methods)
        return {self._view_of(method_named(name)) for name in names}

    def _additive(self, number: int | None) -> Fold:
        folds = copy(self)
        folds._view = "additive"
        return folds.validation(number)

    def _encoded(self, number: int | None) -> Fold:
        problem = self.problem
        rows = problem.rows.take(self.training_rows_of(number))
        if number not in self._encoders:
            self._encoders[number] = Encoder(to_learn_from(problem.spec, rows))
        if self._view is None:
            names = [column.name for column in problem.preprocessor.columns]
            encoding, features = self._encoders[number].for_own_scorer(names)
        else:
            encoding, features = self._encoders[number].encoded(self._view)
        if self._view == "generated" and (plain := self._additive(number)).preprocessor == encoding:
            # With nothing generated, networks and linear scorers share one teacher.
            return plain
        checked = problem.rows.take(self.rows_of(number))
        held_out = TrainingRows(
            encoding.transform(checked.features), checked.positive, uneven(checked.weights)
        )
        training = TrainingRows(
            features, rows.positive, uneven(rows.weights), rows.groups, encoding.code_columns
        )
        if self._view == "codes" and number not in (None, self.count):
            training = replace(training, watched=held_out)
        return Fold(training, encoding, held_out.features, held_out.negatives)


class MemberFolds(Folds):
    """The folds of a method whose features are its members' out-of-fold scores, (rows, members)."""

    def __init__(self, problem: Problem, scores: np.ndarray) -> None:
        super().__init__(problem)
        self._scores = scores

    def _encoded(self, number: int | None) -> Fold:
        training = np.concatenate([self.rows_of(n) for n in range(self.count) if n != number])
        scores, positive, held_out = self._scores, self.problem.rows.positive, self.rows_of(number)
        rows = TrainingRows(
            scores[training], positive[training], uneven(at(self.problem.rows.weights, training))
        )
        negatives = int(np.sum(~positive[held_out]))
        return Fold(rows, Preprocessor(columns=[]), scores[held_out], negatives)
