"""Estimates of the time and memory that one more configuration adds to a pack, on one fold.

They set the packs' sizes, which must be reproducible. So they come from the data's shape, and never
from measurements.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Shape:
    """The numbers of a fold's training rows, validation rows and batch rows, and its encoded width.

    `stored` is the mean number of stored values in a row: the width, unless the rows are sparse.
    """

    training: int
    validation: int
    batch: int
    width: int
    stored: float
    has_hessian: bool


@dataclass(frozen=True)
class Cost:
    """`seconds` on a CPU, and `memory` in bytes, with or without the fused kernels."""

    seconds: Callable[[Shape], float]
    memory: Callable[[Shape], float]

    def times(self, factor: float) -> "Cost":
        return Cost(lambda s: factor * self.seconds(s), lambda s: factor * self.memory(s))

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            lambda s: self.seconds(s) + other.seconds(s), lambda s: self.memory(s) + other.memory(s)
        )


NETWORK = Cost(
    lambda s: (s.batch * 2e-7 + s.validation * 8e-10) * (s.width + 14),
    lambda s: s.batch * 512 + s.validation * 8 + s.width * 1024,
)
LINEAR = Cost(
    lambda s: (s.batch * 1e-8 + s.validation * 1.2e-10) * (s.width + 60),
    lambda s: s.batch * 64 + s.validation * 4 + s.width * 32,
)
_DEEP_STEPS = 60
DEEP = Cost(
    lambda s: (s.batch * 1e-6 + s.validation * 1.2e-7) * (s.width + 450),
    lambda s: (s.batch * 16 + 12_000) * (s.width + 700) + s.validation * 8,
)
_HESSIAN = Cost(
    lambda s: s.training * (3e-8 + s.width**2 * 1.6e-10) + s.width**3 * 3e-10,
    lambda s: s.validation * 4 + s.width * (s.width * 32 + 2048),
)
_HESSIAN_FREE = Cost(
    lambda s: s.training * (s.stored + 50) * 4e-8 + s.width * 1e-6,
    lambda s: s.validation * 12 + s.training * 64 + s.width * 160,
)
NEWTON = Cost(lambda s: _newton(s).seconds(s), lambda s: _newton(s).memory(s))
TREES = Cost(
    lambda s: 0.03 + s.training * (s.stored + 10) * 5e-7,
    lambda s: s.validation * 4 + 4e6 + s.width * 64,
)
AUC_DFO = Cost(
    lambda s: 0.4 + s.training * (s.width + 100) * 1e-7,
    lambda s: s.validation * 4 + s.width * 8,
)
# What a loss in plain torch adds to its scorer's cost.
PLAIN_LOSS = Cost(lambda s: s.batch * 2e-6, lambda s: s.batch * 64)
# A user's loss is called once for each model and step.
OWN_LOSS = Cost(lambda s: 0.025 + s.batch * 4e-6, lambda s: s.batch * 128)
NETWORK_PAIR = (NETWORK + PLAIN_LOSS.times(6)).times(2)


def warm_start_seconds(shape: Shape, *, is_deep: bool) -> float:
    """A high estimate for one fold's teacher and warm start, which no `Cost` includes."""
    teacher = (TREES + NEWTON).times(4).seconds(shape)
    if not is_deep:
        return teacher
    # At most 80 checks on an eighth of the rows, each after five epochs or 25 steps of 512 rows.
    trained = 80 * max(5 * shape.training, 25 * 512)
    as_one_fit = replace(shape, batch=trained // _DEEP_STEPS, validation=10 * shape.training)
    return teacher + DEEP.seconds(as_one_fit)


def _newton(shape: Shape) -> Cost:
    return _HESSIAN if shape.has_hessian else _HESSIAN_FREE
