"""ROLL: the smoothed error rate of one class, at a fixed smoothed error rate of the other."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Literal

import torch
from torch import Tensor

from rolltune.roll.errors import InputError
from rolltune.roll.kde import silverman_bandwidth, smoothed_quantile, tail_order_statistic

PerModel = float | Sequence[float] | Tensor


def smoothed_miss_rate(
    negatives: Tensor, positives: Tensor, fpr: Tensor, bandwidth: Tensor
) -> Tensor:
    """F1(tau), where F0(tau) = 1 - fpr, and F0 and F1 are the classes' smoothed distributions.

    negatives and positives: (models, rows of that class). The others and the result: (models,).
    """
    tail, width = fpr[:, None], bandwidth[:, None]
    centre = tail_order_statistic(negatives.detach(), tail)
    tau = smoothed_quantile((negatives - centre) / width, tail)
    return torch.sigmoid(tau - (positives - centre) / width).mean(dim=1)


def roll_loss(
    negatives: Tensor, positives: Tensor, kind: str, tail: Tensor, bandwidth: Tensor
) -> Tensor:
    """ROLL for either kind of target: a TPR target is an FPR target with the classes mirrored."""
    if kind == "tpr":
        negatives, positives = -positives, -negatives
    return smoothed_miss_rate(negatives, positives, tail, bandwidth)


class ROLLLoss(torch.nn.Module):
    """The smoothed miss rate at a target FPR, or the smoothed FPR at a target TPR.

    Args:
        fpr: The false-positive rate to train for. Give this or `tpr`.
        tpr: The true-positive rate to train for.
        bandwidth: The logistic kernel's scale, shared by both classes. A number applies to the
            scores as given. "silverman" takes it from the deviation and count of all the
            batch's scores, gradient included, so the loss ignores their scale.
        bandwidth_scale: A factor on the bandwidth.

    `fpr`, `tpr` and `bandwidth_scale` may hold one value per model.

    Call it with scores of shape (rows,) for one loss, or (models, rows) for a loss per model,
    and labels of shape (rows,): 1 for positives, and 0 or -1 for negatives. A batch needs both
    classes. Only first derivatives are exact.
    """

    def __init__(
        self,
        *,
        fpr: PerModel | None = None,
        tpr: PerModel | None = None,
        bandwidth: float | Literal["silverman"] = "silverman",
        bandwidth_scale: PerModel = 1.0,
    ) -> None:
        super().__init__()
        if fpr is not None and tpr is None:
            self._kind, self._tail = "fpr", _within("fpr", fpr, 1)
        elif tpr is not None and fpr is None:
            self._kind, self._tail = "tpr", 1 - _within("tpr", tpr, 1)
        else:
            raise InputError("Give exactly one of fpr and tpr.")
        self._scale = _within("bandwidth_scale", bandwidth_scale, math.inf)
        self._follows_scores = bandwidth == "silverman"
        if not self._follows_scores:
            if not isinstance(bandwidth, Real):
                raise InputError(f"bandwidth must be a number or 'silverman', not {bandwidth!r}.")
            self._scale = self._scale * _within("bandwidth", float(bandwidth), math.inf)

    def forward(self, scores: Tensor, labels: Tensor) -> Tensor:
        positive = _positive_rows(torch.as_tensor(labels, device=scores.device))
        if scores.shape == (len(positive), 1):
            scores = scores[:, 0]
        if scores.ndim not in (1, 2) or scores.shape[-1] != len(positive):
            raise InputError(
                f"With {len(positive)} labels, scores must have the shape ({len(positive)},) or "
                f"(models, {len(positive)}), not {tuple(scores.shape)}."
            )
        # Half precision cannot resolve a small tail.
        pack = torch.atleast_2d(scores).to(torch.promote_types(scores.dtype, torch.float32))
        bandwidth = _per_model("bandwidth_scale", self._scale, pack)
        if self._follows_scores:
            bandwidth = bandwidth * silverman_bandwidth(pack)
        tail = _per_model(self._kind, self._tail, pack)
        losses = roll_loss(pack[:, ~positive], pack[:, positive], self._kind, tail, bandwidth)
        return losses if scores.ndim == 2 else losses[0]


def _within(name: str, given: PerModel, limit: float) -> Tensor:
    values = torch.as_tensor(given, dtype=torch.float64).flatten()
    if not ((values > 0) & (values < limit)).all():
        allowed = "a finite number above 0" if limit == math.inf else f"between 0 and {limit}"
        raise InputError(f"{name} must be {allowed}, not {given}.")
    return values


def _per_model(name: str, values: Tensor, pack: Tensor) -> Tensor:
    if len(values) not in (1, len(pack)):
        raise InputError(f"{name} has {len(values)} values, for scores of {len(pack)} model(s).")
    return values.to(pack).expand(len(pack))


def _positive_rows(labels: Tensor) -> Tensor:
    labels = labels.flatten().float()
    positive = labels == 1
    if not (positive | (labels == 0) | (labels == -1)).all():
        raise InputError("Labels must be 1 for positives, and 0 or -1 for negatives.")
    if positive.all() or not positive.any():
        missing = "negatives" if positive.any() else "positives"
        raise InputError(f"The batch has no {missing}. ROLL needs both classes in every batch.")
    return positive
