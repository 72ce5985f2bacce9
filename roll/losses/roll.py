"""ROLL: the smoothed error rate of one class, at a fixed smoothed error rate of the other."""

import math
import warnings
from collections.abc import Sequence
from numbers import Real
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from rolltune.roll import fused
from rolltune.roll.errors import InputError
from rolltune.roll.fused.autograd import FusedROLL, can_read
from rolltune.roll.kde import deviation, silverman_factor, smoothed_quantile, tail_order_statistic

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


class PackROLL:
    """ROLL for a pack, on batches of `rows` rows. A TPR target mirrors the classes.

    The settings are (models,). The bandwidth is `scale`, times Silverman's rule where that is true.
    """

    def __init__(
        self, kind: str, rows: int, *, tail: np.ndarray, scale: np.ndarray, silverman: np.ndarray
    ) -> None:
        self.shape = len(tail), rows
        self._mirrored = kind == "tpr"
        factor = np.where(silverman, silverman_factor(rows), 1)
        self._settings = np.column_stack([tail, scale * factor, silverman])
        self._on_device: Tensor | None = None

    def __call__(self, scores: Tensor, negatives: int) -> Tensor:
        """scores: (models, rows), with the negatives first. The result: (models,)."""
        if can_read(scores) and fused.available():
            return self.fused(scores, np.arange(scores.shape[1]) >= negatives)
        return self.plain(scores, negatives)

    def fused(self, scores: Tensor, labels: np.ndarray) -> Tensor:
        return FusedROLL.apply(scores, labels, self._settings, self._mirrored)

    def plain(self, scores: Tensor, negatives: int) -> Tensor:
        if self._on_device is None:
            self._on_device = torch.tensor(self._settings.T).to(scores)
        tail, scale, silverman = self._on_device
        rule = torch.where(silverman > 0, deviation(scores), 1)
        low, high = scores.tensor_split([negatives], dim=1)
        if self._mirrored:
            low, high = -high, -low
        return smoothed_miss_rate(low, high, tail, scale * rule)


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
        self._latest: PackROLL | None = None
        self._follows_scores = bandwidth == "silverman"
        if not self._follows_scores:
            if not isinstance(bandwidth, Real):
                raise InputError(f"bandwidth must be a number or 'silverman', not {bandwidth!r}.")
            self._scale = self._scale * _within("bandwidth", float(bandwidth), math.inf)

    def forward(self, scores: Tensor, labels: Tensor) -> Tensor:
        if torch._C._are_functorch_transforms_active():
            # Under torch.func every tensor is wrapped, and only a list can be read from it.
            return self._losses(scores, np.ravel(torch.as_tensor(labels).tolist()))
        given = torch.as_tensor(labels)
        given = given.float() if given.dtype == torch.bfloat16 else given
        return self._losses(scores, given.numpy(force=True).ravel())

    def _losses(self, scores: Tensor, labels: np.ndarray) -> Tensor:
        negatives = _count_negatives(labels)
        if scores.shape == (len(labels), 1):
            scores = scores[:, 0]
        if scores.ndim not in (1, 2) or scores.shape[-1] != len(labels):
            raise InputError(
                f"With {len(labels)} labels, scores must have the shape ({len(labels)},) or "
                f"(models, {len(labels)}), not {tuple(scores.shape)}."
            )
        pack = scores if scores.ndim == 2 else scores[None]
        if pack.dtype not in (torch.float32, torch.float64):
            # Half precision cannot resolve a small tail.
            pack = pack.float()
        if can_read(pack) and fused.available():
            # For a small batch, making the settings anew would take as long as the loss.
            loss = self._latest
            if loss is None or loss.shape != pack.shape:
                loss = self._latest = self._for_shape(*pack.shape)
            losses = loss.fused(pack, labels)
        else:
            if can_read(pack):
                warnings.warn(fused.MISSING, stacklevel=1)
            negatives_first = torch.tensor(np.argsort(labels == 1, kind="stable"))
            ordered = pack[:, negatives_first.to(pack.device)]
            losses = self._for_shape(*pack.shape).plain(ordered, negatives)
        return losses if scores.ndim == 2 else losses[0]

    def _for_shape(self, models: int, rows: int) -> PackROLL:
        return PackROLL(
            self._kind,
            rows,
            tail=_per_model(self._kind, self._tail, models),
            scale=_per_model("bandwidth_scale", self._scale, models),
            silverman=np.full(models, self._follows_scores),
        )


def _within(name: str, given: PerModel, limit: float) -> np.ndarray:
    values = np.array(given.tolist() if isinstance(given, Tensor) else given, np.float64).ravel()
    if not ((values > 0) & (values < limit)).all():
        allowed = "a finite number above 0" if limit == math.inf else f"between 0 and {limit}"
        raise InputError(f"{name} must be {allowed}, not {given}.")
    return values


def _per_model(name: str, values: np.ndarray, models: int) -> np.ndarray:
    if len(values) not in (1, models):
        raise InputError(f"{name} has {len(values)} values, for scores of {models} model(s).")
    return values if len(values) == models else values.repeat(models)


def _count_negatives(labels: np.ndarray) -> int:
    positives = np.count_nonzero(labels == 1)
    negatives = np.count_nonzero(labels == 0)
    if positives + negatives < len(labels):
        negatives += np.count_nonzero(labels == -1)
    if positives + negatives < len(labels):
        raise InputError("Labels must be 1 for positives, and 0 or -1 for negatives.")
    if not positives or not negatives:
        missing = "negatives" if positives else "positives"
        raise InputError(f"The batch has no {missing}. ROLL needs both classes in every batch.")
    return int(negatives)
