"""A worker's side of the sweep: train a task's configurations, and score them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

import numpy as np
import safetensors.torch
import torch

from rolltune.roll.data.preprocessing import Preprocessor
from rolltune.roll.fold import Fold
from rolltune.roll.metrics import auc
from rolltune.roll.scorers import ScorerPack
from rolltune.tuners.methods import METHODS
from rolltune.tuners.prepare import Problem, Rows
from rolltune.tuners.results import Trial
from rolltune.tuners.space import Params
from rolltune.tuners.tasks import Failure, Fitted, Outcome, Pack, Refit, Task

_DIVERGED = "Training diverged: the scores are not finite."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Validation:
    training: Fold
    features: torch.Tensor
    positive: np.ndarray


class Evaluator:
    """Runs a problem's tasks. Folds and their warm starts are kept from one task to the next."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._spec = problem.spec
        self._device = "cuda" if self._spec.resources.gpus else "cpu"

    def run(self, task: Task) -> Outcome:
        try:
            with _threads(self._spec.resources.cpus):
                return self._validate(task) if isinstance(task, Pack) else self._refit(task)
        except Exception as error:
            logger.debug("A task of %s failed.", task.method, exc_info=True)
            return Failure(f"{type(error).__name__}: {error}")

    def _validate(self, pack: Pack) -> list[Trial]:
        configurations = list(pack.configurations.values())
        per_fold = []
        for fold in self._validations:
            scores = _fit(pack.method, fold.training, configurations).scores(fold.features)
            per_fold.append([self._measure(row, fold.positive) for row in scores.cpu().numpy()])
        means = np.mean(per_fold, axis=0).tolist()
        return [
            pack.failed(number, _DIVERGED) if np.isnan(value) else pack.scored(number, value, area)
            for number, (value, area) in zip(pack.configurations, means, strict=True)
        ]

    def _measure(self, scores: np.ndarray, positive: np.ndarray) -> tuple[float, float]:
        if not np.isfinite(scores).all():
            return np.nan, np.nan
        negatives, positives = scores[~positive], scores[positive]
        return self._spec.objective.measure(negatives, positives), auc(negatives, positives)

    def _refit(self, refit: Refit) -> Fitted | Failure:
        scorer = _fit(refit.method, self._whole, [refit.params])
        if not scorer.scores(self._whole.features).isfinite().all():
            return Failure(_DIVERGED)
        weights = {name: w.cpu().contiguous().clone() for name, w in scorer.weights.items()}
        return Fitted(scorer.kind, safetensors.torch.save(weights))

    @cached_property
    def _validations(self) -> list[_Validation]:
        validations = []
        for number in range(self._spec.split.folds):
            held_out = self._problem.fold == number
            training, checked = (
                self._problem.rows.take(~held_out),
                self._problem.rows.take(held_out),
            )
            preprocessor = Preprocessor.fit(training.features)
            features = torch.tensor(preprocessor.transform(checked.features), device=self._device)
            fold = self._fold(training, preprocessor)
            validations.append(_Validation(fold, features, checked.positive))
        return validations

    @cached_property
    def _whole(self) -> Fold:
        return self._fold(self._problem.rows, self._problem.preprocessor)

    def _fold(self, rows: Rows, preprocessor: Preprocessor) -> Fold:
        return Fold(
            preprocessor.transform(rows.features),
            rows.positive,
            target=self._spec.objective.target,
            seed=self._spec.seed,
            device=self._device,
        )


def _fit(method: str, fold: Fold, configurations: list[Params]) -> ScorerPack:
    return resolve_name(METHODS[method].fit)(fold, configurations)


@contextmanager
def _threads(count: int) -> Iterator[None]:
    """The order of a sum, and so a model's last bits, depends on the number of threads."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
