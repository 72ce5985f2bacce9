"""How large rounds and packs are.

Both follow from the spec and the data's shape alone, never from the cluster or from timings, so
that a job gives the same trials on one worker or on forty.
"""

import math

from rolltune.roll.scorers.narrowing import NARROW_WIDTH
from rolltune.roll.training.batches import batch_limits
from rolltune.roll.training.wide_cslr import WIDEST_HESSIAN
from rolltune.tuners.methods import METHODS
from rolltune.tuners.methods.costs import Shape
from rolltune.tuners.preparation.prepare import Problem
from rolltune.tuners.space import Space
from rolltune.tuners.spec import Spec

_PACK_SECONDS = 2.0
_PACK_BYTES = {"cpu": 512 << 20, "gpu": 4 << 30}
# A longer round is split for two workers. In a shorter one, a second pack's overhead is too large.
_WORTH_SHARING_SECONDS = 0.4
_OWN_SCORER_SECONDS = 0.25
_LARGEST_PACK = 256
_LARGEST_ROUND = 1024
_OVERLAPPING_FROM = 256
# After this many packs of one fail in a row, packs are no longer split: it would only waste time.
_MOST_LONE_FAILURES = 8


def trial_budget(spec: Spec, method: str) -> int:
    """The trials asked for, or as many as a finite space has configurations."""
    return int(min(spec.trials, Space(spec.domains(method)).size))


def total_trials(spec: Spec) -> int:
    return sum(trial_budget(spec, method) for method in spec.methods)


def round_size(trials: int) -> int:
    """The trials in a round: three rounds for small budgets, and 16 or more from 128 trials."""
    return min(max(trials // 16, 8), math.ceil(trials / 3), _LARGEST_ROUND)


def rounds_at_once(trials: int) -> int:
    """How many rounds are open at once. With two, workers need not idle while a round finishes."""
    return 2 if trials >= _OVERLAPPING_FROM else 1


class PackSizer:
    """Cuts a method's rounds into even packs that take a few seconds at most, and fit in memory."""

    def __init__(self, problem: Problem, method: str) -> None:
        spec = problem.spec
        positives, folds = int(problem.rows.positive.sum()), spec.split.folds
        classes = zip(
            (len(problem.rows) - positives, positives),
            batch_limits(spec.objective.target),
            strict=True,
        )
        width, thin = problem.preprocessor.width, problem.rows.features.sparse
        stored = (
            width if thin is None else problem.preprocessor.dense_width + thin.nnz / thin.shape[0]
        )
        if thin is not None and METHODS[method].inputs in ("dense", "members"):
            width = stored = NARROW_WIDTH
        shape = Shape(
            training=len(problem.rows) * (folds - 1) // folds,
            validation=len(problem.rows) // folds,
            batch=sum(min(rows * (folds - 1) // folds, limit) for rows, limit in classes),
            width=width,
            stored=stored,
            has_hessian=thin is None and width <= WIDEST_HESSIAN,
        )
        gpus = spec.resources.gpus
        memory = _PACK_BYTES["gpu"] * gpus if gpus else _PACK_BYTES["cpu"]
        # A GPU takes little longer over a large pack than over a small one.
        is_on_gpu = gpus and "cuda" in METHODS[method].devices
        self._seconds = 0 if is_on_gpu else METHODS[method].cost.seconds(shape)
        if problem.own_scorer and METHODS[method].scorer == "network":
            self._seconds = _OWN_SCORER_SECONDS
        self._planned = max(
            1, min(int(memory // METHODS[method].cost.memory(shape)), _LARGEST_PACK)
        )
        self._overlapping = rounds_at_once(trial_budget(spec, method)) > 1
        self._largest = self._planned
        self._lone_failures = 0
        self.has_shrunk = False

    def size(self, configurations: int, folds: int) -> int:
        seconds = self._seconds * folds * configurations
        packs = max(
            math.ceil(seconds / _PACK_SECONDS),
            math.ceil(configurations / self._largest),
            2 if seconds > _WORTH_SHARING_SECONDS and not self._overlapping else 1,
        )
        return math.ceil(configurations / packs)

    def shrink_below(self, failed_size: int) -> bool:
        """Halve the pack size after a possible lack of memory. False if that cannot help."""
        if failed_size == 1:
            # The pack's size was not the cause, so the other configurations get full packs again.
            self._lone_failures += 1
            self._largest = self._planned
        if failed_size == 1 or self._lone_failures >= _MOST_LONE_FAILURES:
            return False
        self._largest = min(self._largest, math.ceil(failed_size / 2))
        self.has_shrunk = True
        return True

    def note_success(self) -> None:
        self._lone_failures = 0
