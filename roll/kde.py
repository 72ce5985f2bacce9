"""Distribution functions smoothed by the logistic kernel: bandwidths and quantiles."""

import math

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

_KERNEL_DEVIATION = math.pi / math.sqrt(3)
_VARIANCE_FLOOR = 1e-12
_MAX_SOLVER_STEPS = 50
# Asking whether all are solved would stall a GPU, so there the solver takes this many every time.
_BLIND_SOLVER_STEPS = 20


def silverman_factor(rows: int) -> float:
    """Silverman's rule, 1.06 sigma n^(-1/5), over sigma, for the kernel scaled to unit variance."""
    return 1.06 * rows**-0.2 / _KERNEL_DEVIATION


def deviation(scores: Tensor) -> Tensor:
    """scores: (models, rows), at least two rows. The result, (models,), is never zero."""
    return (scores.var(dim=1) + _VARIANCE_FLOOR).sqrt()


def tail_order_statistic(scores: Tensor, tail: Tensor) -> Tensor:
    """The highest score with more than `tail` of the rows at or above it.

    scores: (models, rows). tail and the result: (models, 1).
    """
    rows = scores.shape[1]
    above = _rows_above(tail, rows).long()
    # Reading `above` on the host would stall a GPU, where a whole sort is cheap.
    needed = int(above.max()) + 1 if scores.is_cpu else rows
    return scores.topk(needed, dim=1).values.gather(1, above)


def smoothed_quantile(units: Tensor, tail: Tensor) -> Tensor:
    """Solve mean(sigmoid(units - tau)) = tail for tau, differentiably to first order.

    units: (models, rows), scores less their `tail_order_statistic`, over the bandwidth.
    Centred so, float32 resolves tau wherever the scores lie. tail and the result: (models, 1).
    """
    with torch.no_grad():
        tau = _solve(units, tail)
        # Implicit function theorem: each row moves tau by its share of the kernel's mass there.
        # Taken in logs, the shares still sum to one where every kernel value underflows.
        distance = (units - tau).abs()
        shares = torch.softmax(2 * logsigmoid(distance) - distance, dim=1)
    return tau + (shares * (units - units.detach())).sum(dim=1, keepdim=True)


def _rows_above(tail: Tensor, rows: int) -> Tensor:
    return (tail * rows).floor().clamp(max=rows - 1)


def _solve(units: Tensor, tail: Tensor) -> Tensor:
    """Newton's method on the log of the tail's mass, which is nearly linear in tau."""
    wanted = tail * units.shape[1]
    low, high = _bracket(units, tail)
    tolerance = 32 * torch.finfo(units.dtype).eps
    tau = torch.zeros_like(tail).clamp(low, high)
    for _ in range(_MAX_SOLVER_STEPS if units.is_cpu else _BLIND_SOLVER_STEPS):
        beyond = torch.sigmoid(units - tau)
        mass = beyond.sum(dim=1, keepdim=True)
        excess = (mass / wanted).log()
        # A model with NaN scores compares false, and so holds up no other.
        unsolved = excess.abs() > tolerance * (1 + tau.abs())
        if units.is_cpu and not unsolved.any():
            break
        low = torch.where(excess > 0, tau, low)
        high = torch.where(excess > 0, high, tau)
        density = (beyond * (1 - beyond)).sum(dim=1, keepdim=True)
        newton = tau + excess * mass / density
        # The mass is flat between distant scores, where a bare Newton step overshoots.
        step = torch.where((newton >= low) & (newton <= high), newton, (low + high) / 2)
        tau = torch.where(unsolved, step, tau)
    return tau


def _bracket(units: Tensor, tail: Tensor) -> tuple[Tensor, Tensor]:
    """Bounds on tau, from how many rows lie on each side of zero."""
    rows = units.shape[1]
    above = _rows_above(tail, rows)
    low = -torch.logit(tail * rows / (above + 1), eps=1e-7)
    high = torch.minimum(
        -torch.logit((tail * rows - above) / (rows - above)),
        units.amax(dim=1, keepdim=True) - torch.logit(tail),
    )
    # With tied scores the root is a bound itself, and rounding must not put it outside.
    return low - 1, high + 1
