"""A worker's side of the sweep: train a task's configurations, and score them."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pkgutil import resolve_name

import numpy as np
import safetensors.numpy
from threadpoolctl import ThreadpoolController

from rolltune.roll import fused
from rolltune.roll.roc.metrics import auc, nearby_area
from rolltune.roll.training.threads import torch_threads
from rolltune.tuners.methods import METHODS
from rolltune.tuners.preparation.prepare import Problem
from rolltune.tuners.worker.blending import BlendFolds
from rolltune.tuners.worker.folds import Folds
from rolltune.tuners.worker.tasks import (
    DIVERGED,
    Failure,
    Fitted,
    Measures,
    Outcome,
    Pack,
    Refit,
    Scores,
    Task,
)

logger = logging.getLogger(__name__)


class Evaluator:
    """Runs a problem's tasks. Folds and their warm starts are kept from one task to the next."""

    def __init__(self, problem: Problem, node: str | None = None) -> None:
        self._node = node or socket.gethostname()
        self._folds = Folds(problem)
        self._blend: BlendFolds | None = None
        self._spec = problem.spec
        self._threads = problem.spec.resources.cpus
        self._blas = ThreadpoolController().select(user_api="blas")

    def run(self, task: Task) -> Outcome:
        device = "cpu"
        if self._folds.device == "cuda" and METHODS[task.method].uses_gpu:
            # Ray shows a worker only its own GPU, which torch then calls cuda:0.
            device = "cuda:" + os.environ.get("CUDA_VISIBLE_DEVICES", "0").partition(",")[0]
        return replace(self._outcome(task), node=self._node, device=device)

    def _outcome(self, task: Task) -> Outcome:
        try:
            # Importing the method imports torch if it needs it, so this comes first.
            resolve_name(METHODS[task.method].fit)
            with self._limited_threads():
                return self._validate(task) if isinstance(task, Pack) else self._refit(task)
        except Exception as error:
            logger.debug("A task of %s failed.", task.method, exc_info=True)
            return Failure(f"{type(error).__name__}: {error}", _is_out_of_memory(error))

    def _folds_of(self, task: Task) -> Folds | BlendFolds:
        if not task.members:
            return self._folds
        if self._blend is None or self._blend.members != task.members:
            self._blend = BlendFolds(self._folds, task.members)
        return self._blend

    def _validate(self, pack: Pack) -> Scores:
        found: dict[int, list[Measures]] = {number: [] for number in pack.configurations}
        for fold in map(self._folds_of(pack).validation, pack.folds):
            fitted = METHODS[pack.method].train(fold.training, list(pack.configurations.values()))
            all_scores = fitted.quick_scores(fold.features, self._threads)
            for measures, scores in zip(found.values(), all_scores, strict=True):
                measures.append(self._measure(scores, fold.negatives))
        return Scores(found)

    def _measure(self, scores: np.ndarray, negatives: int) -> Measures:
        if not np.isfinite(scores).all():
            return np.nan, np.nan, np.nan
        classes = scores[:negatives], scores[negatives:]
        objective = self._spec.objective
        return objective.measure(*classes), auc(*classes), nearby_area(objective.target, *classes)

    def _refit(self, refit: Refit) -> Fitted | Failure:
        folds, untuned = self._folds_of(refit), None
        scorer = METHODS[refit.method].train(folds.whole, [refit.params])
        if isinstance(folds, BlendFolds):
            scorer, untuned = folds.assemble(scorer), folds.untuned_scores(scorer)
        if not np.isfinite(scorer.quick_scores(self._folds.whole.features, self._threads)).all():
            return DIVERGED
        return Fitted(scorer.kind, safetensors.numpy.save(scorer.weights), untuned)

    @contextmanager
    def _limited_threads(self) -> Iterator[None]:
        with ExitStack() as stack:
            if "torch" in sys.modules or not fused.available():
                stack.enter_context(torch_threads(self._threads))
            stack.enter_context(self._blas.limit(limits=self._threads))
            yield


def _is_out_of_memory(error: Exception) -> bool:
    # torch has an error of its own for a GPU, and only a message for the CPU.
    signs = "out of memory", "can't allocate memory"
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)
