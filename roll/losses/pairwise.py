"""Surrogates of the AUC: a penalty on the margin between a positive and a negative."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

_PARTNERS = 8
_STEEPEST = 10.0


def _exponential(margins: Tensor) -> Tensor:
    """It goes on as a line where it would soon overflow."""
    capped = (-margins).clamp(max=_STEEPEST)
    return capped.exp() * (1 + (-margins - capped))


SURROGATES: dict[str, Callable[[Tensor], Tensor]] = {
    "hinge": lambda margins: (1 - margins).relu(),
    "logistic": lambda margins: softplus(-margins),
    "exponential": _exponential,
    "squared": lambda margins: (1 - margins).square(),
    "sigmoid": lambda margins: torch.sigmoid(-margins),
}


class PackPairwise:
    """The mean penalty over pairs, with each model's own surrogate.

    Each row of a batch's larger class meets a few of the other. Batches are shuffled, so this is an
    unbiased estimate of the mean over all pairs, at a cost that is linear in the rows.
    """

    def __init__(self, surrogates: Sequence[str], device: torch.device) -> None:
        self._models = {
            name: torch.from_numpy(np.flatnonzero(np.array(surrogates) == name)).to(device)
            for name in dict.fromkeys(surrogates)
        }

    def __call__(self, scores: Tensor, negatives: int) -> Tensor:
        """scores: (models, rows), with the negatives first. The result: (models,)."""
        low, high = scores.tensor_split([negatives], dim=1)
        many, few, sign = (low, high, 1) if low.shape[1] >= high.shape[1] else (high, low, -1)
        rows, partners = many.shape[1], min(_PARTNERS, few.shape[1])
        cycled = few.repeat(1, (rows + partners) // few.shape[1] + 1)
        met = torch.stack([cycled[:, shift : shift + rows] for shift in range(partners)], dim=1)
        margins = sign * (met - many[:, None])
        losses = scores.new_zeros(len(scores))
        for name, models in self._models.items():
            losses = losses.index_add(0, models, SURROGATES[name](margins[models]).mean(dim=(1, 2)))
        return losses
