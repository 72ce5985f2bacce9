"""Running a job's tasks: training configurations, and scoring them."""

import math
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name

import numpy as np
from scipy.sparse import issparse
from threadpoolctl import ThreadpoolController

from rolltune.roll import fused
from rolltune.roll.errors import InputError, is_out_of_memory
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training.deadline import DeadlinePassed, check_deadline, deadline
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.linear_start import narrowed
from rolltune.roll.training.shared_setup import Setup
from rolltune.roll.training.threads import torch_threads
from rolltune.roll.training.wide_cslr import WIDEST_HESSIAN
from rolltune.tuners.methods.portfolio import method_named
from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.preparation.shapes import HOST_PACK_BYTES, configuration_bytes
from rolltune.tuners.space import Params
from rolltune.tuners.worker import tasks
from rolltune.tuners.worker.best_trials import Measures, mean_measures, worth_keeping
from rolltune.tuners.worker.folds import Fold, Folds, MemberFolds
from rolltune.tuners.worker.gpu import Gpu
from rolltune.tuners.worker.measures import Measurer
from rolltune.tuners.worker.refit import refit
from rolltune.tuners.worker.runs import Runs, freeing_if_need_be

_MORE_OF_THE_GPU = "A larger share of the GPU, in the spec's resources, has more memory."


def train(
    name: str, rows: TrainingRows, context: Context, configurations: list[Params]
) -> ScorerPack:
    """Train a method's configurations. Sparse rows are narrowed first if it needs dense ones."""
    check_deadline()
    method = method_named(name)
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
        self._runs: dict[tuple[str, bool], Runs] = {}
        # The present task's GPU, if it can use one, and whether it has.
        self._gpu: Gpu | None = None
        self._has_used_gpu = False
        # By outer fold, and then by combiner. None is for the methods that train on the columns.
        self._folds: dict[int, dict[str | None, Folds]] = {}
        self._blas = ThreadpoolController().select(user_api="blas")

    def run(
        self, task: tasks.Task, seconds: float = math.inf, gpu: Gpu | None = None
    ) -> tasks.Outcome:
        """The task's outcome, which is `OUT_OF_TIME` if it takes more than `seconds`.

        It trains on the `gpu` if its method can. After a failure, see whether that `is_broken`.
        """
        can_use_it = gpu and "cuda" in method_named(task.method).devices and gpu.is_present
        self._gpu, self._has_used_gpu = gpu if can_use_it else None, False
        outcome, device = self._outcome(task, seconds), "cpu"
        if gpu and self._has_used_gpu:
            device = gpu.name
            if isinstance(outcome, tasks.Failure):
                gpu.check()
                if outcome.may_be_memory:
                    gpu.free()
                    outcome = replace(outcome, error=f"{outcome.error} {_MORE_OF_THE_GPU}")
        return replace(outcome, node=self._node, device=device)

    def _outcome(self, task: tasks.Task, seconds: float) -> tasks.Outcome:
        try:
            # This may import torch, whose threads must then be limited too.
            resolve_name(method_named(task.method).fit)
            with self._limited_threads(), deadline(seconds):
                return self._validate(task) if isinstance(task, tasks.Pack) else self._refit(task)
        except DeadlinePassed:
            return tasks.OUT_OF_TIME
        except Exception as error:  # noqa: BLE001 (any fault fails only its task)
            cause = f"{type(error).__name__}: {error}"
            return tasks.Failure(cause, is_out_of_memory(error), traceback=traceback.format_exc())

    def _gpu_for(self, task: tasks.Task, rows: TrainingRows) -> Gpu | None:
        is_wide = issparse(rows.features) or rows.features.shape[1] > WIDEST_HESSIAN
        if self._gpu is None or (is_wide and method_named(task.method).is_newton):
            return None
        self._has_used_gpu = True
        return self._gpu

    def _context(self, gpu: Gpu | None) -> Context:
        objective, seed = self._objective, self._problem.spec.seed
        device, own = "cuda" if gpu else "cpu", (self._problem.own_scorer, self._problem.own_loss)
        return Context(objective.target, objective.metric, seed, device, self._threads, *own)

    def _folds_of(self, task: tasks.Task) -> Folds:
        for ended in task.ended_folds:
            self._folds.pop(ended, None)
        if task.outer_fold not in self._folds:
            self._folds[task.outer_fold] = {
                None: Folds(self._problem.of_outer_fold(task.outer_fold))
            }
        folds = self._folds[task.outer_fold]
        if task.member_scores is None:
            return folds[None].seen_by(method_named(task.method))
        if task.method not in folds:
            folds[task.method] = MemberFolds(folds[None].problem, task.member_scores)
        return folds[task.method]

    def _validate(self, pack: tasks.Pack) -> tasks.Scores:
        folds, numbers = self._folds_of(pack), list(pack.configurations)
        found: dict[int, list[Measures]] = {number: [] for number in numbers}
        by_fold = []
        for number in pack.folds:
            by_fold.append(self._scores(pack, folds.validation(number)))
            measure = Measurer(self._objective, folds.problem.rows, folds.rows_of(number))
            for measures, scores in zip(found.values(), by_fold[-1], strict=True):
                measures.append(measure(scores))
        # With early stopping a pack sees only some folds, so any of its trials may yet be the best.
        means = {number: mean_measures(measures) for number, measures in found.items()}
        kept = worth_keeping(means, self._objective) if len(pack.folds) == folds.count else numbers
        held_out = {n: [scores[numbers.index(n)].copy() for scores in by_fold] for n in kept}
        runs = self._runs.get((pack.method, self._has_used_gpu))
        return tasks.Scores(found, held_out, was_split=bool(runs and runs.has_shrunk))

    def _scores(self, pack: tasks.Pack, fold: Fold) -> np.ndarray:
        """(configurations, validation rows). Those with different `Setup`s train apart."""
        every = list(pack.configurations.values())
        setups = [Setup.of(params) for params in every]
        scores = np.empty((len(every), fold.features.shape[0]), np.float32)
        # In order of width, so that each warm start is made once.
        for setup in sorted(set(setups)):
            alike = [n for n, own in enumerate(setups) if own == setup]
            scores[alike] = self._scores_in_runs(pack, fold, [every[n] for n in alike])
        return scores

    def _scores_in_runs(self, pack: tasks.Pack, fold: Fold, alike: list[Params]) -> np.ndarray:
        gpu = self._gpu_for(pack, fold.training)

        def scores(some: list[Params]) -> np.ndarray:
            fitted = train(pack.method, fold.training, self._context(gpu), some)
            return fitted.quick_scores(fold.features, self._threads)

        if not (gpu or self._problem.has_gpu):
            return scores(alike)
        # A pack that was sized for a GPU may also be too large for a CPU that stands in.
        room = gpu.room_beside(fold.training) if gpu else HOST_PACK_BYTES
        if (key := (pack.method, gpu is not None)) not in self._runs:
            self._runs[key] = Runs(configuration_bytes(self._problem, pack.method))
        return np.concatenate(self._runs[key].results(scores, alike, room, gpu))

    def _refit(self, task: tasks.Refit) -> tasks.Outcome:
        def train_one(rows: TrainingRows, params: Params) -> ScorerPack:
            if gpu := self._gpu_for(task, rows):
                gpu.room_beside(rows)
            fit = partial(train, task.method, rows, self._context(gpu), [params])
            return freeing_if_need_be(fit, gpu)

        # Each fit can free the earlier folds' rows. The scoring that follows may need that too.
        whole = partial(refit, task, self._folds_of(task), train_one, self._threads)
        return freeing_if_need_be(whole, self._gpu)

    @contextmanager
    def _limited_threads(self) -> Iterator[None]:
        with ExitStack() as stack:
            if "torch" in sys.modules or not fused.available():
                stack.enter_context(torch_threads(self._threads))
            stack.enter_context(self._blas.limit(limits=self._threads))
            yield
