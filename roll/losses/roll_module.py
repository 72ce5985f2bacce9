"""ROLL as a torch module, for models of the user's own."""

import math
import warnings
from collections.abc import Collection, Sequence
from numbers import Real
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from rolltune.roll import fused
from rolltune.roll.errors import InputError, suggest
from rolltune.roll.fused.autograd import can_read
from rolltune.roll.losses import PackLoss
from rolltune.roll.losses.bandwidth import LearntFactor
from rolltune.roll.losses.roll import BANDWIDTH_RULES, PackROLL, roll_loss
from rolltune.roll.losses.smoothing import KERNELS
from rolltune.roll.roc.metrics import METRICS

PerModel = float | Sequence[float] | Tensor


class ROLLLoss(torch.nn.Module):
    """The smoothed miss rate at a target FPR, or the smoothed FPR at a target TPR.

    Args:
        fpr: The false-positive rate to train for. Give this or `tpr`.
        tpr: The true-positive rate to train for.
        metric: "pauc" averages the miss rate over FPRs up to `fpr`. "auc" does so over all of
            them, and needs neither rate.
        kernel: "logistic", which is by far the fastest on a CPU, "gaussian" or "epanechnikov".
        bandwidth: The kernel's scale, shared by both classes. A number applies to the scores as
            given. "silverman" takes it from the deviation and count of all the batch's scores,
            gradient included, so the loss ignores their scale. "cv" multiplies that by the
            factor with the best leave-one-out likelihood in the batch. With "learnt" that factor
            takes a step towards the best in each call, unless the module is in `eval` mode.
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
        metric: str | None = None,
        kernel: str = "logistic",
        bandwidth: float | Literal["silverman", "cv", "learnt"] = "silverman",
        bandwidth_scale: PerModel = 1.0,
    ) -> None:
        super().__init__()
        if metric == "auc" and fpr is None and tpr is None:
            fpr = 0.5
        if fpr is not None and tpr is None:
            self._kind, self._tail = "fpr", _within("fpr", fpr, 1)
        elif tpr is not None and fpr is None:
            self._kind, self._tail = "tpr", 1 - _within("tpr", tpr, 1)
        else:
            raise InputError("Give exactly one of fpr and tpr.")
        self._scale = _within("bandwidth_scale", bandwidth_scale, math.inf)
        metrics = [name for name, known in METRICS.items() if self._kind in known.targets]
        self._metric = _one_of("metric", metric or metrics[0], metrics)
        self._kernel = _one_of("kernel", kernel, KERNELS)
        if isinstance(bandwidth, Real):
            self._rule: str = "fixed"
            self._scale = self._scale * _within("bandwidth", float(bandwidth), math.inf)
        elif bandwidth in (rules := [rule for rule in BANDWIDTH_RULES if rule != "fixed"]):
            self._rule = str(bandwidth)
        else:
            raise InputError(f"bandwidth must be a number or one of {rules}, not {bandwidth!r}.")
        self._learnt = LearntFactor()
        self._latest: PackROLL | None = None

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
        can_fuse = can_read(pack) and fused.available()
        if can_read(pack) and not can_fuse:
            warnings.warn(fused.MISSING, stacklevel=1)
        # For a small batch, making the settings anew would take as long as the loss.
        latest = self._latest if can_fuse else None
        loss = latest if latest and latest.shape == pack.shape else self._for_shape(*pack.shape)
        if can_fuse and isinstance(loss, PackROLL) and self._kernel == "logistic":
            self._latest, losses = loss, loss.fused(pack, labels)
        else:
            self._learnt.is_learning = self.training
            negatives_first = torch.tensor(np.argsort(labels == 1, kind="stable"))
            losses = loss(pack[:, negatives_first.to(pack.device)], negatives)
        return losses if scores.ndim == 2 else losses[0]

    def _for_shape(self, models: int, rows: int) -> PackLoss:
        return roll_loss(
            self._kind,
            rows,
            tail=_per_model(self._kind, self._tail, models),
            scale=_per_model("bandwidth_scale", self._scale, models),
            metric=self._metric,
            kernel=self._kernel,
            rule=self._rule,
            learnt=self._learnt,
        )


def _one_of(name: str, given: str, known: Collection[str]) -> str:
    if given not in known:
        raise InputError(f"{name} cannot be {given!r} here. {suggest(str(given), known)}")
    return given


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
