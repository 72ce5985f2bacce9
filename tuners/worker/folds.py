"""A problem's folds, preprocessed when first needed and then kept, with their warm starts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rolltune.roll.data.columns.features import Matrix
from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.data.encoding.preprocessing import Preprocessor
from rolltune.roll.training.fold import Fold
from rolltune.tuners.preparation.prepare import Problem


@dataclass(frozen=True)
class Validation:
    """A fold to train on, and the rows that check it, of which the first `negatives` are such."""

    training: Fold
    features: Matrix
    negatives: int


def has_gpu() -> bool:
    import torch

    return torch.cuda.is_available()


class Folds:
    """A job with a blend has one more fold than its spec says, which no other fold trains on."""

    def __init__(self, problem: Problem) -> None:
        self.count = problem.spec.split.folds
        self.device = "cuda" if problem.spec.resources.gpus and has_gpu() else "cpu"
        self._problem = problem
        self._validations: dict[int, Validation] = {}

    def validation(self, number: int) -> Validation:
        if number not in self._validations:
            rows, fold = self._problem.rows, self._problem.fold
            # In a split by time, a fold is checked against what came before it.
            is_earlier = self._problem.spec.split.time is not None
            training = rows.take(
                fold < number if is_earlier else (fold != number) & (fold < self.count)
            )
            preprocessor = Preprocessor.fit(training.features, training.positive)
            classes = [
                np.flatnonzero((fold == number) & c) for c in (~rows.positive, rows.positive)
            ]
            self._validations[number] = Validation(
                self._encoded(training, preprocessor),
                preprocessor.transform(rows.take(np.concatenate(classes)).features),
                negatives=len(classes[0]),
            )
        return self._validations[number]

    @cached_property
    def whole(self) -> Fold:
        return self._encoded(self._problem.rows, self._problem.preprocessor)

    def _encoded(self, rows: Rows, preprocessor: Preprocessor) -> Fold:
        features = preprocessor.transform_training(rows.features, rows.positive, rows.groups)
        return self.fold_of(features, rows.positive, rows.groups)

    def fold_of(
        self, features: Matrix, positive: np.ndarray, groups: np.ndarray | None = None
    ) -> Fold:
        spec = self._problem.spec
        return Fold(
            features,
            positive,
            target=spec.objective.target,
            seed=spec.seed,
            device=self.device,
            threads=spec.resources.cpus,
            metric=spec.objective.metric,
            own_scorer=self._problem.own_scorer,
            groups=groups,
        )
