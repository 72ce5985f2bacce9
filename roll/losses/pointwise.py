"""Losses that are computed row by row.

Each row loss takes the logits of one class, (models, rows), and its settings, (models, 1), and
returns a loss for each row. `sign` is 1 for positives and -1 for negatives.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, softplus

from rolltune.roll.losses import OnDevice, PackLoss, by_class

RowLoss = Callable[..., Tensor]


def cross_entropy(logits: Tensor, sign: int) -> Tensor:
    return softplus(-sign * logits)


def hard_cross_entropy(logits: Tensor, sign: int, share: Tensor) -> Tensor:
    """Cross-entropy with hard negative mining: only the top-scoring `share` of negatives count."""
    losses = cross_entropy(logits, sign)
    return losses if sign > 0 else losses * top_weights(logits.detach(), share)


def focal(logits: Tensor, sign: int, gamma: Tensor) -> Tensor:
    """The focal loss of Lin et al. (2017)."""
    return (gamma * logsigmoid(-sign * logits)).exp() * cross_entropy(logits, sign)


def mean_absolute_error(logits: Tensor, sign: int) -> Tensor:
    return torch.sigmoid(-sign * logits)


def generalised_cross_entropy(logits: Tensor, sign: int, q: Tensor) -> Tensor:
    """The loss (1 - p^q) / q of Zhang and Sabuncu (2018), with p the given label's probability."""
    return -torch.expm1(q * logsigmoid(sign * logits)) / q


def asymmetric(logits: Tensor, sign: int, gamma: Tensor, margin: Tensor) -> Tensor:
    """The asymmetric loss of Ridnik et al. (2021), with no focusing on the positives."""
    if sign > 0:
        return cross_entropy(logits, sign)
    # With gamma below one, the power has an infinite gradient at zero.
    excess = (torch.sigmoid(logits) - margin).clamp(min=1e-12)
    return -(excess**gamma) * (torch.sigmoid(-logits) + margin).clamp(max=1).log()


def asymmetric_generalised(logits: Tensor, sign: int, a: Tensor, q: Tensor) -> Tensor:
    """The asymmetric generalised cross-entropy of Zhou et al. (2021)."""
    return ((a + 1) ** q - (a + torch.sigmoid(sign * logits)) ** q) / q


def forward_corrected(
    logits: Tensor, sign: int, to_positive: Tensor, to_negative: Tensor
) -> Tensor:
    """Forward correction (Patrini et al., 2017): cross-entropy after applying the noise matrix.

    `to_positive` is the rate at which negatives are mislabelled as positive, and `to_negative` is
    the reverse.
    """
    gained, lost = (to_positive, to_negative) if sign > 0 else (to_negative, to_positive)
    return -torch.logaddexp(gained.log(), torch.log1p(-gained - lost) + logsigmoid(sign * logits))


def backward_corrected(
    logits: Tensor, sign: int, to_positive: Tensor, to_negative: Tensor
) -> Tensor:
    """Backward correction (Patrini et al., 2017): unbiased for the clean cross-entropy."""
    gained, lost = (to_positive, to_negative) if sign > 0 else (to_negative, to_positive)
    own, other = cross_entropy(logits, sign), cross_entropy(logits, -sign)
    return ((1 - gained) * own - lost * other) / (1 - gained - lost)


def top_weights(values: Tensor, share: Tensor) -> Tensor:
    """Weights that select the highest `share` of each model's values, and at least one value.

    values and the result: (models, rows). share: (models, 1). Each model's weights average one.
    """
    rows = values.shape[1]
    count = (share * rows).clamp(1, rows)
    by_rank = (count - torch.arange(rows, device=values.device)).clamp(0, 1) * (rows / count)
    return torch.empty_like(values).scatter_(1, values.argsort(dim=1, descending=True), by_rank)


def class_weighted(row_loss: RowLoss, weight: np.ndarray, **settings: np.ndarray) -> PackLoss:
    """A weighted mean of the two classes' mean losses, with the positives' weighted by `weight`.

    `weight` and each setting: (models,). The logits are the scores plus log(weight). This shifts
    only the optimal bias, so a balanced warm start need not spend steps on moving its bias.
    """
    columns = OnDevice(np.array([weight, *settings.values()])[:, :, None])

    def loss(scores: Tensor, negatives: int) -> Tensor:
        odds, *values = columns.beside(scores)
        given = dict(zip(settings, values, strict=True))
        low, high = by_class(scores + odds.log(), negatives)
        negative, positive = row_loss(low, -1, **given), row_loss(high, 1, **given)
        return (negative.mean(dim=1) + odds[:, 0] * positive.mean(dim=1)) / (1 + odds[:, 0])

    return loss


def balanced_cross_entropy(scores: Tensor, negatives: int) -> Tensor:
    """Cross-entropy with half the weight on each class, as a `PackLoss`."""
    low, high = by_class(scores, negatives)
    return (softplus(low).mean(dim=1) + softplus(-high).mean(dim=1)) / 2
