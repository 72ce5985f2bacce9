"""Cost-sensitive logistic regression, by Newton's method over a pack."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from rolltune.roll.scorers import ScorerPack

_MAX_STEPS = 100
_MAX_HALVINGS = 40
_TOLERANCE = 1e-13
_HESSIAN_CELLS_AT_ONCE = 1 << 19


def fit_cslr(
    features: Tensor, positive: Tensor, *, c_pos: Tensor, c_neg: Tensor, l2: Tensor
) -> ScorerPack:
    """Minimise mean(C(y) log(1 + exp(-y (w.x + b)))) + l2 |w|^2 / 2 for each model.

    features: (rows, width). positive: (rows,), boolean. c_pos, c_neg and l2: (models,).
    The result is in float64, on the features' device. A model that fails to converge is NaN.
    """
    objective = _Objective(features, positive, c_pos, c_neg, l2)
    theta = objective.best_constant()
    active = torch.arange(len(theta), device=theta.device)
    for _ in range(_MAX_STEPS):
        value = objective.value(theta[active], active)
        step, decrement = objective.newton_step(theta[active], active)
        # The last step is too small for a line search to see, and is safe to take whole.
        unsolved = decrement > _TOLERANCE * value
        lengths = torch.ones_like(value)
        for _ in range(_MAX_HALVINGS):
            reached = objective.value(theta[active] - lengths[:, None] * step, active)
            too_long = unsolved & ~(reached <= value - 1e-4 * lengths * decrement)
            if not too_long.any():
                break
            lengths[too_long] /= 2
        theta[active] -= lengths[:, None] * step
        active = active[unsolved]
        if len(active) == 0:
            break
    theta[active] = torch.nan
    return ScorerPack("linear", {"linear": theta[:, :-1], "bias": theta[:, -1]})


class _Objective:
    """The pack's objectives. `theta` holds (w, b) for each of the `models` asked about."""

    def __init__(
        self, features: Tensor, positive: Tensor, c_pos: Tensor, c_neg: Tensor, l2: Tensor
    ) -> None:
        rows, width = features.shape
        self._positive = positive.to(features.device)
        # Rows times their label, +1 or -1: a product with theta is then a margin.
        self._signed = features.new_ones((rows, width + 1), dtype=torch.float64)
        self._signed[:, :-1] = features
        self._signed[~self._positive] *= -1
        c_pos, c_neg, l2 = (t.to(self._signed)[:, None] for t in (c_pos, c_neg, l2))
        self._costs = torch.where(self._positive, c_pos, c_neg) / rows
        self._penalties = l2.repeat(1, width + 1)
        self._penalties[:, -1] = 0

    def best_constant(self) -> Tensor:
        theta = torch.zeros_like(self._penalties)
        odds = self._costs[:, self._positive].sum(dim=1) / self._costs[:, ~self._positive].sum(
            dim=1
        )
        theta[:, -1] = odds.log()
        return theta

    def value(self, theta: Tensor, models: Tensor) -> Tensor:
        fit = -(self._costs[models] * logsigmoid(theta @ self._signed.T)).sum(dim=1)
        return fit + (self._penalties[models] * theta.square()).sum(dim=1) / 2

    def newton_step(self, theta: Tensor, models: Tensor) -> tuple[Tensor, Tensor]:
        """H^-1 g, and the Newton decrement g' H^-1 g."""
        wrong = torch.sigmoid(-theta @ self._signed.T)
        pull = self._costs[models] * wrong
        gradient = self._penalties[models] * theta - pull @ self._signed
        hessian = torch.diag_embed(self._penalties[models])
        chunk = max(256, _HESSIAN_CELLS_AT_ONCE // theta.numel())
        curvatures = (pull * (1 - wrong)).split(chunk, dim=1)
        for rows, curvature in zip(self._signed.split(chunk), curvatures, strict=True):
            hessian += (curvature[:, None] * rows.T) @ rows
        # One-hot columns are collinear with the bias, which a tiny l2 alone leaves singular.
        diagonal = hessian.diagonal(dim1=1, dim2=2)
        diagonal += 1e-12 * diagonal.amax(dim=1, keepdim=True)
        step = torch.linalg.solve_ex(hessian, gradient).result
        return step, (gradient * step).sum(dim=1)
