"""How large rounds and packs are.

Both follow from the spec and the data's shape alone, never from the cluster or from timings, so
that a job gives the same trials on one worker or on forty.
"""

import math

from rolltune.tuners.methods import METHODS
from rolltune.tuners.prepare import Problem
from rolltune.tuners.space import Space
from rolltune.tuners.spec import Spec

_PACK_SECONDS = 2.0
# In a shorter round, the fixed cost of a second pack outweighs what a second worker saves.
_WORTH_SHARING_SECONDS = 0.4
_LARGEST_PACK = 64
_LARGEST_ROUND = 256


def trial_budget(spec: Spec, method: str) -> int:
    """The trials asked for, or as many as a finite space has configurations."""
    return int(min(spec.trials, Space(spec.domains(method)).size))


def total_trials(spec: Spec) -> int:
    return sum(trial_budget(spec, method) for method in spec.methods)


def round_size(trials: int) -> int:
    """Three rounds for the smallest budgets, and eight or more from 64 trials on."""
    return min(max(trials // 8, 8), math.ceil(trials / 3), _LARGEST_ROUND)


def pack_size(problem: Problem, method: str, configurations: int) -> int:
    """The size that cuts a round into even packs of a few seconds at most."""
    on_a_fold = METHODS[method].seconds(len(problem.rows), problem.preprocessor.width)
    seconds = on_a_fold * problem.spec.split.folds * configurations
    packs = max(
        math.ceil(seconds / _PACK_SECONDS),
        math.ceil(configurations / _LARGEST_PACK),
        2 if seconds > _WORTH_SHARING_SECONDS else 1,
    )
    return math.ceil(configurations / packs)
