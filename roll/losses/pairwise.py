"""Surrogates of the AUC: a penalty on the margin between a positive and a negative."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import softplus

from rolltune.roll.losses import PackLoss, by_class

_PARTNERS = 8
_LARGEST_EXPONENT = 10.0


def _exponential(margins: Tensor) -> Tensor:
    """exp(-margin), continued as a straight line past `_LARGEST_EXPONENT` to avoid overflow."""
    capped = (-margins).clamp(max=_LARGEST_EXPONENT)
    return capped.exp() * (1 + (-margins - capped))


SURROGATES: dict[str, Callable[[Tensor], Tensor]] = {
    "hinge": lambda margins: (1 - margins).relu(),
    "logistic": lambda margins: softplus(-margins),
    "exponential": _exponential,
    "squared": lambda margins: (1 - margins).square(),
    "sigmoid": lambda margins: torch.sigmoid(-margins),
}


def pairwise_loss(surrogate: str) -> PackLoss:
    """The mean surrogate loss over pairs of a positive and a negative.

    Each row of the batch's larger class is paired with a few rows of the other class. Batches are
    shuffled, so this is an unbiased estimate of the mean over all pairs, at a cost that is linear
    in the rows.
    """

    def loss(scores: Tensor, negatives: int) -> Tensor:
        low, high = by_class(scores, negatives)
        many, few, sign = (low, high, 1) if low.shape[1] >= high.shape[1] else (high, low, -1)
        rows, partners = many.shape[1], min(_PARTNERS, few.shape[1])
        cycled = few.repeat(1, (rows + partners) // few.shape[1] + 1)
        met = torch.stack([cycled[:, shift : shift + rows] for shift in range(partners)], dim=1)
        return SURROGATES[surrogate](sign * (met - many[:, None])).mean(dim=(1, 2))

    return loss
