"""Running a job's tasks: training configurations, and scoring them."""

import logging
import math
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pkgutil import resolve_name

import numpy as np
from scipy.sparse import issparse
from threadpoolctl import ThreadpoolController

from rolltune.roll import fused
from rolltune.roll.errors import InputError
from rolltune.roll.model.blend import quantile_knots, quantile_log_odds
from rolltune.roll.model.predictor import EncodedPredictor
from rolltune.roll.roc.metrics import auc, nearby_area
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.deadline import DeadlinePassed, check_deadline, deadline
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.linear_start import narrowed
from rolltune.roll.training.threads import torch_threads
from rolltune.tuners.methods import METHODS
from rolltune.tuners.preparation.prepare import Problem
from rolltune.tuners.space import Params
from rolltune.tuners.worker import tasks
from rolltune.tuners.worker.best_trials import Measures, mean_measures, worth_keeping
from rolltune.tuners.worker.folds import Folds, MemberFolds

logger = logging.getLogger(__name__)


def has_gpu() -> bool:
    import torch

    return torch.cuda.is_available()


def train(
    name: str, rows: TrainingRows, context: Context, configurations: list[Params]
) -> ScorerPack:
    """Train a method's configurations. Sparse rows are narrowed first if it needs dense ones."""
    check_deadline()
    method = METHODS[name]
    if rows.weights is not None and not method.takes_weights:
        raise InputError(f"{name} cannot take row weights.")
    if method.inputs != "dense" or not issparse(rows.features):
        return resolve_name(method.fit)(rows, context, configurations)
    narrowing, dense_rows = narrowed(rows, context)
    return narrowing.before(resolve_name(method.fit)(dense_rows, context, configurations))


class Evaluator:
    """Runs a problem's tasks. Folds and their warm starts are kept from one task to the next."""

    def __init__(self, problem: Problem, node: str | None = None) -> None:
        self._problem, self._objective = problem, problem.spec.objective
        self._node = node or socket.gethostname()
        self._threads = problem.spec.resources.cpus
        self._has_gpu = bool(problem.spec.resources.gpus) and has_gpu()
        self._folds, self._code_folds = Folds(problem), Folds(problem, as_codes=True)
        self._member_folds: MemberFolds | None = None
        self._blas = ThreadpoolController().select(user_api="blas")

    def run(self, task: tasks.Task, seconds: float = math.inf) -> tasks.Outcome:
        """The task's outcome, which is `OUT_OF_TIME` if it takes more than `seconds`."""
        if (device := self._context(task).device) == "cuda":
            # Ray shows a worker only its own GPU, which torch then calls cuda:0.
            device += ":" + os.environ.get("CUDA_VISIBLE_DEVICES", "0").partition(",")[0]
        return replace(self._outcome(task, seconds), node=self._node, device=device)

    def _outcome(self, task: tasks.Task, seconds: float) -> tasks.Outcome:
        try:
            # This may import torch, whose threads must then be limited too.
            resolve_name(METHODS[task.method].fit)
            with self._limited_threads(), deadline(seconds):
                if isinstance(task, tasks.ScoreMember):
                    return self._score_member(task)
                return self._validate(task) if isinstance(task, tasks.Pack) else self._refit(task)
        except DeadlinePassed:
            return tasks.OUT_OF_TIME
        except Exception as error:
            logger.debug("A task of %s failed.", task.method, exc_info=True)
            return tasks.Failure(f"{type(error).__name__}: {error}", _is_out_of_memory(error))

    def _context(self, task: tasks.Task) -> Context:
        device = "cuda" if self._has_gpu and "cuda" in METHODS[task.method].devices else "cpu"
        objective, seed, own = self._objective, self._problem.spec.seed, self._problem.own_scorer
        return Context(objective.target, objective.metric, seed, device, self._threads, own)

    def _folds_of(self, task: tasks.Task) -> Folds:
        if task.member_scores is None:
            return self._code_folds if METHODS[task.method].inputs == "categories" else self._folds
        self._member_folds = self._member_folds or MemberFolds(self._problem, task.member_scores)
        return self._member_folds

    def _validate(self, pack: tasks.Pack) -> tasks.Scores:
        folds, numbers = self._folds_of(pack), list(pack.configurations)
        configurations = list(pack.configurations.values())
        found: dict[int, list[Measures]] = {number: [] for number in numbers}
        by_fold = []
        for fold in map(folds.validation, pack.folds):
            fitted = train(pack.method, fold.training, self._context(pack), configurations)
            by_fold.append(fitted.quick_scores(fold.features, self._threads))
            for measures, scores in zip(found.values(), by_fold[-1], strict=True):
                measures.append(self._measure(scores, fold.negatives))
        # With early stopping a pack sees only some folds, so any of its trials may yet be the best.
        means = {number: mean_measures(measures) for number, measures in found.items()}
        kept = worth_keeping(means, self._objective) if len(pack.folds) == folds.count else numbers
        held_out = {n: [scores[numbers.index(n)].copy() for scores in by_fold] for n in kept}
        return tasks.Scores(found, held_out)

    def _measure(self, scores: np.ndarray, negatives: int) -> Measures:
        if not np.isfinite(scores).all():
            return np.nan, np.nan, np.nan
        classes, objective = (scores[:negatives], scores[negatives:]), self._objective
        return objective.measure(*classes), auc(*classes), nearby_area(objective.target, *classes)

    def _refit(self, refit: tasks.Refit) -> tasks.Fitted | tasks.Failure:
        whole = self._folds_of(refit).whole
        scorer = train(refit.method, whole.training, self._context(refit), [refit.params])
        (scores,) = scorer.quick_scores(whole.training.features, self._threads)
        if not np.isfinite(scores).all():
            return tasks.DIVERGED
        parts = EncodedPredictor(whole.preprocessor, scorer).parts()
        return tasks.Fitted(parts, quantile_knots(scores[~whole.training.positive]))

    def _score_member(self, member: tasks.ScoreMember) -> tasks.Scores:
        folds, by_fold = self._folds_of(member), []
        for fold in map(folds.validation, range(folds.count + 1)):
            scorer = train(member.method, fold.training, self._context(member), [member.params])
            negatives, scores = (
                scorer.quick_scores(features, self._threads)[0]
                for features in (fold.training.features[~fold.training.positive], fold.features)
            )
            by_fold.append(quantile_log_odds(scores, quantile_knots(negatives)))
        return tasks.Scores({}, {member.number: by_fold})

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
