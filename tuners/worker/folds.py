"""A job's cross-validation folds, each encoded when it is first needed and then kept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rolltune.roll.data.columns.features import Matrix
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.training.inputs import TrainingRows
from rolltune.tuners.preparation.prepare import Problem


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
    """A job's `count` folds. A blend adds an extra one, numbered `count`, that no trial sees.

    With `as_codes`, a categorical column is encoded as integer codes, not one-hot.
    """

    def __init__(self, problem: Problem, *, as_codes: bool = False) -> None:
        self.count = problem.spec.split.folds
        self._problem, self._as_codes = problem, as_codes
        self._folds: dict[int, Fold] = {}

    def validation(self, number: int) -> Fold:
        if number not in self._folds:
            self._folds[number] = self._encoded(self._training(number), self.rows_of(number))
        return self._folds[number]

    @cached_property
    def whole(self) -> Fold:
        """The rows for the final model, with none held out."""
        return self._encoded(self._training(None), np.arange(0))

    def rows_of(self, number: int) -> np.ndarray:
        """The positions of a fold's validation rows, negatives first."""
        rows = np.flatnonzero(self._problem.fold == number)
        return rows[np.argsort(self._problem.rows.positive[rows], kind="stable")]

    def _training(self, number: int | None) -> np.ndarray:
        fold = self._problem.fold
        if number is None:
            return np.arange(len(fold))
        # In a split by time, a fold's model trains only on earlier rows.
        is_by_time = self._problem.spec.split.time is not None
        return np.flatnonzero(
            fold < number if is_by_time else (fold != number) & (fold < self.count)
        )

    def _encoded(self, training: np.ndarray, held_out: np.ndarray) -> Fold:
        rows, checked = self._problem.rows.take(training), self._problem.rows.take(held_out)
        encoding = Preprocessor.fit(rows.features, rows.positive, as_codes=self._as_codes)
        features = encoding.transform_training(rows.features, rows.positive, rows.groups)
        encoded = TrainingRows(features, rows.positive, None, rows.groups, encoding.code_columns)
        negatives = int(np.sum(~checked.positive))
        return Fold(encoded, encoding, encoding.transform(checked.features), negatives)


class MemberFolds(Folds):
    """The blend's folds. Its features are its members' out-of-fold scores, (rows, members)."""

    def __init__(self, problem: Problem, scores: np.ndarray) -> None:
        super().__init__(problem)
        self._scores = scores

    def _training(self, number: int | None) -> np.ndarray:
        return np.concatenate([self.rows_of(n) for n in range(self.count) if n != number])

    def _encoded(self, training: np.ndarray, held_out: np.ndarray) -> Fold:
        scores, positive = self._scores, self._problem.rows.positive
        rows = TrainingRows(scores[training], positive[training])
        negatives = int(np.sum(~positive[held_out]))
        return Fold(rows, Preprocessor(columns=[]), scores[held_out], negatives)
