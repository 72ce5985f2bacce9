"""The kernels that smooth a class's scores into a distribution function."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

_Curve = Callable[[Tensor], Tensor]

# Outside its support, a kernel gets an exponential tail from e^-60, too small to change a sum.
# When the threshold falls in a gap between scores, that tail still identifies the nearest rows.
_LOG_TAIL_FLOOR = -60.0


@dataclass(frozen=True)
class Kernel:
    """A symmetric distribution, with `deviation` as its standard deviation.

    `log_tail` (the log of 1 - cdf) and `log_density` take distances of 0 or more.
    """

    deviation: float
    cdf: _Curve
    quantile: _Curve
    log_tail: _Curve
    log_density: _Curve


def _parabolic_cdf(units: Tensor) -> Tensor:
    within = units.clamp(-1, 1)
    return (1 + within).square() * (2 - within) / 4


def _parabolic_quantile(share: Tensor) -> Tensor:
    return torch.where(share > 0, 2 * (torch.asin(2 * share - 1) / 3).sin(), -math.inf)


def _with_faint_tail(curve: _Curve) -> _Curve:
    def logs(distance: Tensor) -> Tensor:
        values, floor = curve(distance), _LOG_TAIL_FLOOR - distance
        # The logarithm of zero would make the derivatives NaN, even where it is not chosen.
        return floor.where(values == 0, values.where(values != 0, 1).log().maximum(floor))

    return logs


def _normal_cdf(units: Tensor) -> Tensor:
    """The normal CDF through erfc, since torch's `ndtr` rounds the lower tail to zero."""
    return torch.erfc(-units / math.sqrt(2)) / 2


LOGISTIC = Kernel(
    deviation=math.pi / math.sqrt(3),
    cdf=torch.sigmoid,
    quantile=torch.logit,
    log_tail=lambda distance: logsigmoid(-distance),
    log_density=lambda distance: 2 * logsigmoid(distance) - distance,
)
GAUSSIAN = Kernel(
    deviation=1,
    cdf=_normal_cdf,
    quantile=torch.special.ndtri,
    log_tail=lambda distance: torch.special.log_ndtr(-distance),
    log_density=lambda distance: -(distance.square() + math.log(2 * math.pi)) / 2,
)
EPANECHNIKOV = Kernel(
    deviation=1 / math.sqrt(5),
    cdf=_parabolic_cdf,
    quantile=_parabolic_quantile,
    log_tail=_with_faint_tail(lambda distance: _parabolic_cdf(-distance)),
    log_density=_with_faint_tail(lambda distance: 0.75 * (1 - distance.square()).relu()),
)

KERNELS = {"logistic": LOGISTIC, "gaussian": GAUSSIAN, "epanechnikov": EPANECHNIKOV}
