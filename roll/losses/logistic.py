"""CSLR's loss and its derivatives, in torch."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

_CELLS_AT_ONCE = {"cpu": 1 << 19, "cuda": 1 << 26}


def logistic_terms(
    features: Tensor,
    positive: Tensor,
    theta: np.ndarray,
    costs: np.ndarray,
    weights: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`fused.logistic_terms` in torch. `features` and `positive` stay on their device.

    `weights`, (rows,), multiply the rows' costs.
    """
    given = (array for array in (theta, costs, weights) if array is not None)
    on_device = (torch.from_numpy(array).to(features.device) for array in given)
    value, gradient, hessian = logistic_sums(features, positive, *on_device)
    return value.numpy(force=True), gradient.numpy(force=True), hessian.numpy(force=True)


def logistic_sums(
    features: Tensor, positive: Tensor, theta: Tensor, costs: Tensor, weights: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    value, gradient = theta.new_zeros(len(theta)), torch.zeros_like(theta)
    hessian = torch.diag_embed(gradient)
    chunk = max(256, _CELLS_AT_ONCE["cpu" if features.is_cpu else "cuda"] // theta.numel())
    for start in range(0, len(features), chunk):
        rows, labels = features[start : start + chunk], positive[start : start + chunk]
        # Each row times its label, +1 or -1, so that its product with theta is a margin.
        signed = torch.nn.functional.pad(rows.double(), (0, 1), value=1) * (2 * labels[:, None] - 1)
        margins, cost = theta @ signed.T, torch.where(labels, costs[:, 1:], costs[:, :1])
        if weights is not None:
            cost = cost * weights[start : start + chunk]
        pull = cost * torch.sigmoid(-margins)
        value -= (cost * logsigmoid(margins)).sum(dim=1)
        gradient -= pull @ signed
        hessian += ((pull * torch.sigmoid(margins))[:, None] * signed.T) @ signed
    return value, gradient, hessian
