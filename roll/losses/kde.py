"""Quantiles of a kernel-smoothed distribution function."""

import math

import torch
from torch import Tensor

from rolltune.roll.fused.autograd import can_read
from rolltune.roll.losses.smoothing import Kernel

_MAX_SOLVER_STEPS = 50
# Testing for convergence would stall a GPU, so there the solver always takes this many steps.
_BLIND_SOLVER_STEPS = 12


def tail_order_statistic(scores: Tensor, tail: Tensor) -> Tensor:
    """The highest score with more than the fraction `tail` of the rows at or above it.

    scores: (models, rows). tail and the result: (models, 1).
    """
    rows = scores.shape[1]
    above = _rows_above(tail, rows).long()
    # Reading `above` on the host would stall a GPU, so there all rows are sorted, which is cheap.
    needed = int(above.max()) + 1 if can_read(scores) else rows
    return scores.topk(needed, dim=1).values.gather(1, above)


def smoothed_quantile(units: Tensor, tail: Tensor, kernel: Kernel) -> Tensor:
    """Solve mean(kernel.cdf(units - tau)) = tail for tau, differentiably to first order.

    units: (models, rows), equal to (scores - their `tail_order_statistic`) / bandwidth. This
    centring lets float32 resolve tau however large the scores are.
    tail and the result: (models, 1).
    """
    with torch.no_grad():
        tau = _solve(units, tail, kernel)
        # Implicit function theorem: d tau / d units is each row's share of the density at tau.
        # A softmax of log densities still sums to one where every density underflows.
        shares = torch.softmax(kernel.log_density((units - tau).abs()), dim=1)
    return tau + (shares * (units - units.detach())).sum(dim=1, keepdim=True)


def _rows_wanted(tail: Tensor, rows: int) -> Tensor:
    """tail * rows, snapped to a whole number if only rounding error keeps it from being one."""
    wanted = tail * rows
    whole, dust = wanted.round(), max(1e-9, 2 * torch.finfo(tail.dtype).eps)
    return torch.where(((wanted - whole).abs() <= dust * wanted) & (whole < rows), whole, wanted)


def _rows_above(tail: Tensor, rows: int) -> Tensor:
    return _rows_wanted(tail, rows).floor().clamp(max=rows - 1)


def _solve(units: Tensor, tail: Tensor, kernel: Kernel) -> Tensor:
    """The root tau of `smoothed_quantile`, by Newton's method with bisection as a fallback."""
    wanted = _rows_wanted(tail, units.shape[1])
    low, high = _bracket(units, wanted, _rows_above(tail, units.shape[1]), kernel)
    # If exactly `wanted` rows are above zero, the root is in the gap below them: start midway.
    is_over = units > 0
    middle = units.where(is_over, math.inf).amin(dim=1, keepdim=True) / 2
    tau = torch.where(is_over.sum(dim=1, keepdim=True) == wanted, middle, 0).clamp(low, high)
    tolerance = 32 * torch.finfo(units.dtype).eps
    can_look = can_read(units)
    for _ in range(_MAX_SOLVER_STEPS if can_look else _BLIND_SOLVER_STEPS):
        excess, slope = _imbalance(units - tau, wanted, kernel)
        # A model with NaN scores compares false, so it does not keep the loop running.
        unsolved = excess.abs() > tolerance * (1 + tau.abs())
        if can_look and not unsolved.any():
            break
        low = torch.where(excess > 0, tau, low)
        high = torch.where(excess > 0, high, tau)
        newton = tau + excess / slope
        step = torch.where((newton >= low) & (newton <= high), newton, (low + high) / 2)
        tau = torch.where(unsolved, step, tau)
    return tau


def _imbalance(distances: Tensor, wanted: Tensor, kernel: Kernel) -> tuple[Tensor, Tensor]:
    """The residual for Newton's method, and minus its derivative in tau. Both: (models, 1).

    The mass above tau is the count of rows above it, plus the kernel tails of the rows below, minus
    those of the rows above. A direct sum would round the tails away. So the terms of mass - wanted
    are split by sign into a surplus and a deficit, and the residual is log(surplus / deficit),
    which is zero at the root and nearly linear in tau.
    """
    is_over = distances > 0
    rest = is_over.sum(dim=1, keepdim=True) - wanted
    logs, log_rest = kernel.log_tail(distances.abs()), rest.abs().log()
    unit = torch.maximum(logs.amax(dim=1, keepdim=True), log_rest)
    lesser, rest = (logs - unit).exp(), rest.sign() * (log_rest - unit).exp()
    density = (kernel.log_density(distances.abs()) - unit).exp()
    surplus = lesser.where(~is_over, 0).sum(dim=1, keepdim=True) + rest.relu()
    deficit = lesser.where(is_over, 0).sum(dim=1, keepdim=True) + (-rest).relu()
    slope = (density / torch.where(is_over, deficit, surplus)).sum(dim=1, keepdim=True)
    return (surplus / deficit).log(), slope


def _bracket(units: Tensor, wanted: Tensor, above: Tensor, kernel: Kernel) -> tuple[Tensor, Tensor]:
    """Bounds on tau, from how many rows lie on each side of zero."""
    rows = units.shape[1]
    low = -kernel.quantile((wanted / (above + 1)).clamp(max=1 - 1e-7))
    high = torch.minimum(
        -kernel.quantile((wanted - above) / (rows - above)),
        units.amax(dim=1, keepdim=True) - kernel.quantile(wanted / rows),
    )
    # With tied scores the root lies exactly on a bound, so leave a margin for rounding.
    return low - 1, high + 1
