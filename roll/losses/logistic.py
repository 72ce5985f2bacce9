"""CSLR's loss and its derivatives, in torch."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

_CELLS_AT_ONCE = {"cpu": 1 << 19, "cuda": 1 << 26}


def logistic_terms(
    features: Tensor, positive: Tensor, theta: np.ndarray, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`fused.logistic_terms` in torch. `features` and `positive` stay on their device."""
    on_device = (torch.from_numpy(array).to(features.device) for array in (theta, costs))
    value, gradient, hessian = logistic_sums(features, positive, *on_device)
    return value.numpy(force=True), gradient.numpy(force=True), hessian.numpy(force=True)


def logistic_sums(
    features: Tensor, positive: Tensor, theta: Tensor, costs: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    value, gradient = theta.new_zeros(len(theta)), torch.zeros_like(theta)
    hessian = torch.diag_embed(gradient)
    chunk = max(256, _CELLS_AT_ONCE["cpu" if features.is_cpu else "cuda"] // theta.numel())
    for rows, labels in zip(features.split(chunk), positive.split(chunk), strict=True):
        # Each row times its label, +1 or -1, so that its product with theta is a margin.
        signed = torch.nn.functional.pad(rows.double(), (0, 1), value=1) * (2 * labels[:, None] - 1)
        margins, cost = theta @ signed.T, torch.where(labels, costs[:, 1:], costs[:, :1])
        pull = cost * torch.sigmoid(-margins)
        value -= (cost * logsigmoid(margins)).sum(dim=1)
        gradient -= pull @ signed
        hessian += ((pull * torch.sigmoid(margins))[:, None] * signed.T) @ signed
    return value, gradient, hessian
