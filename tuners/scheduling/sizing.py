"""How large rounds and packs are.

Both follow from the spec and the data's shape alone, never from the cluster or from timings, so
that a job gives the same trials on one worker or on forty. The exception is a method that has lost
its GPU by need. Its packs are cut for the CPUs that stand in, which round otherwise in any case.
"""

import math

from rolltune.tuners.methods import METHODS
from rolltune.tuners.methods.costs import warm_start_seconds
from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.preparation.shapes import (
    HOST_PACK_BYTES,
    configuration_bytes,
    shape_of,
    trains_on_a_gpu,
)
from rolltune.tuners.space import Space
from rolltune.tuners.spec import Spec

_PACK_SECONDS = 2.0
# A GPU's packs are planned for a large card. A worker with a smaller one cuts them into runs.
_PACK_BYTES = {"cpu": HOST_PACK_BYTES, "gpu": 80 << 30}
# A guess at how many cores a GPU is worth, on a pack that is large enough.
_GPU_IN_CORES = 160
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
    """Cuts a method's rounds into even packs that take a few seconds at most, and fit in memory.

    `lone_fit_seconds` estimates one configuration and its warm start, on a fold and a core.
    """

    def __init__(self, problem: Problem, name: str) -> None:
        spec, method = problem.spec, METHODS[name]
        shape, each = shape_of(problem, method), configuration_bytes(problem, name)
        domains, objective = spec.domains(name), spec.objective
        parameters = method.parameters(objective.target, objective.metric)
        effort = math.prod(p.effort(domains[key]) for key, p in parameters.items())
        self._seconds = method.cost.seconds(shape) * effort
        start = warm_start_seconds(shape, is_deep=method.scorer == "deep")
        self.lone_fit_seconds = self._seconds + start * effort
        if problem.own_scorer and method.scorer == "network":
            self._seconds = _OWN_SCORER_SECONDS
        self._fitting = self._fitting_on_cpu = _PACK_BYTES["cpu"] // each
        self._cores = 1
        if trains_on_a_gpu(problem, name):
            self._cores = _GPU_IN_CORES
            # The host still holds every configuration's scores of the held-out rows.
            on_host = _PACK_BYTES["cpu"] // (4 * len(problem.rows))
            self._fitting = min(_PACK_BYTES["gpu"] * spec.resources.gpu_share // each, on_host)
        self._overlapping = rounds_at_once(trial_budget(spec, name)) > 1
        self._largest = _LARGEST_PACK
        self._lone_failures = 0
        self.has_shrunk = False

    def size(self, configurations: int, folds: int, *, has_lost_gpu: bool = False) -> int:
        cores, fitting = (1, self._fitting_on_cpu) if has_lost_gpu else (self._cores, self._fitting)
        seconds = self._seconds / cores * folds * configurations
        packs = max(
            math.ceil(seconds / _PACK_SECONDS),
            math.ceil(configurations / max(1, min(fitting, self._largest))),
            2 if seconds > _WORTH_SHARING_SECONDS and not self._overlapping else 1,
        )
        return math.ceil(configurations / packs)

    def shrink_below(self, failed_size: int) -> bool:
        """Halve the pack size after a possible lack of memory. False if that cannot help."""
        if failed_size == 1:
            # The pack's size was not the cause, so the other configurations get full packs again.
            self._lone_failures += 1
            self._largest = _LARGEST_PACK
        if failed_size == 1 or self._lone_failures >= _MOST_LONE_FAILURES:
            return False
        self._largest = min(self._largest, math.ceil(failed_size / 2))
        self.has_shrunk = True
        return True

    def note_success(self, *, was_split: bool) -> None:
        self._lone_failures = 0
        self.has_shrunk |= was_split
