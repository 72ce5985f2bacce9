"""ROLL as a torch module, for training the user's own models."""

import math
import warnings
from collections.abc import Collection, Sequence
from numbers import Real
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from rolltune.roll import fused
from rolltune.roll.errors import InputError, suggest
from rolltune.roll.fused.autograd import WithGradient, can_read, is_transformed
from rolltune.roll.losses import OnDevice, PackLoss, in_any_order
from rolltune.roll.losses.bandwidth import LearntFactor, silverman_factor
from rolltune.roll.losses.lean import LeanROLL
from rolltune.roll.losses.roll import BANDWIDTH_RULES, PackROLL, cells, roll_loss
from rolltune.roll.losses.smoothing import KERNELS
from rolltune.roll.roc.metrics import METRICS

PerModel = float | Sequence[float] | Tensor

_STATE = "log_bandwidth_factor"


class ROLLLoss(torch.nn.Module):
    """The smoothed miss rate at a target FPR, or the smoothed FPR at a target TPR.

    A kernel smooths each class's scores into a distribution function. The loss finds the threshold
    that meets the target on one class, and returns the other class's error rate there. Call the
    module with a batch's scores and labels: see `forward`.

    Args:
        fpr: The false-positive rate to train for. Give this or `tpr`.
        tpr: The true-positive rate to train for.
        metric: By default "tpr_at_fpr" or "fpr_at_tpr", to match the rate given. "pauc" averages
            the miss rate over FPRs up to `fpr`. "auc" averages it over all FPRs, and needs neither
            rate.
        kernel: "logistic", which is by far the fastest on a CPU, "gaussian" or "epanechnikov".
        bandwidth: The kernel's scale, shared by both classes. A number is a fixed bandwidth, in the
            units of the scores. "silverman" is Silverman's rule on all the batch's scores. The
            gradient passes through their standard deviation, so the loss is scale-invariant. "cv"
            multiplies Silverman's bandwidth by the factor with the best leave-one-out likelihood in
            the batch. "learnt" instead moves that factor by one gradient step in each call, unless
            the module is in `eval` mode.
        bandwidth_scale: A factor on the bandwidth.

    `fpr`, `tpr` and `bandwidth_scale` may hold one value per model.

    A "learnt" bandwidth is the module's only state. It is the buffer `log_bandwidth_factor`,
    (models,), in `state_dict`. A checkpoint that lacks it loads, and leaves the bandwidth as it is.

    Raises:
        InputError: If an argument is out of range or unknown, or both rates are given, or a rate is
            needed and missing.

    Example:
        loss = ROLLLoss(fpr=0.01)
        loss(model(features), labels).backward()
    """

    log_bandwidth_factor: Tensor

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
        metrics = [n for n, m in METRICS.items() if self._kind in m.targets and not m.by_value]
        self._metric = _one_of("metric", metric or metrics[0], metrics)
        self._kernel = _one_of("kernel", kernel, KERNELS)
        if isinstance(bandwidth, Real):
            self._rule: str = "fixed"
            self._scale = self._scale * _within("bandwidth", float(bandwidth), math.inf)
        elif bandwidth in (rules := [rule for rule in BANDWIDTH_RULES if rule != "fixed"]):
            self._rule = str(bandwidth)
        else:
            raise InputError(f"bandwidth must be a number or one of {rules}, not {bandwidth!r}.")
        if self._rule == "learnt":
            self.register_buffer(_STATE, torch.zeros(max(len(self._tail), len(self._scale))))
        self._latest: PackROLL | None = None
        self._set_up_lean()

    def forward(self, scores: Tensor, labels: Tensor) -> Tensor:
        """The loss of one batch, from 0 to 1.

        Its derivatives of every order are exact. The factor of "cv" or "learnt" counts as constant.

        Args:
            scores: Higher for likelier positives. (rows,) or (rows, 1) for one model, or
                (models, rows) for several.
            labels: (rows,), with 1 for positives, and 0 or -1 for negatives.

        Returns:
            A scalar for one model, or (models,). It is float32 unless the scores are float64.

        Raises:
            InputError: If the batch lacks a class, a label has another value, or the shapes do not
                match. With a fixed or Silverman's bandwidth, labels on a GPU or under
                `torch.compile` are never read back. Bad ones then give a loss of NaN and a gradient
                of zero.
        """
        labels = torch.as_tensor(labels)
        pack, is_pack = _as_pack(scores, labels.numel())
        is_host = can_read(pack)
        can_fuse = is_host and fused.available()
        if is_host and not can_fuse:
            warnings.warn(fused.MISSING, stacklevel=1)
        # On the host, another kernel is faster where its solver can stop once it has converged.
        is_lean = not is_host or (self._kernel == "logistic" and not can_fuse)
        if is_lean and self._rule in ("fixed", "silverman") and not is_transformed(pack):
            losses = self._lean_losses(pack, labels.flatten())
        else:
            losses = self._losses(pack, _read(labels), can_fuse)
        return losses if is_pack else losses[0]

    def __getstate__(self) -> dict[str, Any]:
        # The cached loss holds functions that cannot be pickled.
        return super().__getstate__() | {"_latest": None, "_on_device": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 0.1.0 kept the factor in an object of its own.
        old = state.pop("_learnt", None)
        super().__setstate__(state)
        self._set_up_lean()
        if old and self._rule == "learnt":
            self.register_buffer(
                _STATE, torch.zeros(1) if old._log_factor is None else old._log_factor
            )

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *rest: Any) -> None:
        if self._rule == "learnt":
            # Version 0.1.0 saved no factor. `state` is torch's copy of the caller's dictionary.
            saved = state.setdefault(prefix + _STATE, self.log_bandwidth_factor)
            if isinstance(saved, Tensor) and saved.ndim == 1:
                # The number of models, and their precision, are known only from the saved factor.
                device = self.log_bandwidth_factor.device
                self.log_bandwidth_factor = torch.empty_like(saved, device=device)
        super()._load_from_state_dict(state, prefix, *rest)

    def _set_up_lean(self) -> None:
        self._on_device = [OnDevice(a) for a in (*cells(self._tail, self._metric), self._scale)]

    def _lean_losses(self, pack: Tensor, labels: Tensor) -> Tensor:
        """The losses by operations of fixed shapes, none of which waits for the device."""
        models, rows = pack.shape
        if can_read(labels):
            _read(labels)
        elif rows < 2:
            raise InputError(
                f"The batch has {rows} row(s). ROLL needs both classes in every batch."
            )
        tails, weights, scales = (setting.beside(pack) for setting in self._on_device)
        _check_count(self._kind, len(tails), models)
        _check_count("bandwidth_scale", len(scales), models)
        if is_relative := self._rule == "silverman":
            scales = scales * silverman_factor(rows, KERNELS[self._kernel])
        labels = labels.to(pack.device, non_blocking=not pack.is_cpu).to(pack.dtype)
        positive, negative = labels == 1, (labels == 0) | (labels == -1)
        is_valid = (positive | negative).all() & positive.any() & negative.any()
        # Made-up labels keep a bad batch's gradient finite, so that it can be multiplied by zero.
        positive = positive.where(is_valid, torch.arange(rows, device=pack.device) == 0)
        shape = models, len(weights)
        settings = tails.expand(shape).reshape(-1, 1), scales[:, None].expand(shape).reshape(-1, 1)
        lean = LeanROLL(self._kind, positive, *settings, is_relative, KERNELS[self._kernel])

        def quick(scores: Tensor) -> tuple[Tensor, Tensor]:
            losses, gradients = lean(scores[:, None].expand(*shape, rows).reshape(-1, rows))
            gradient = (gradients.view(*shape, rows) * weights[:, None]).sum(dim=1)
            return (losses.view(shape) * weights).sum(dim=1), gradient

        def plain(scores: Tensor) -> Tensor:
            return in_any_order(self._for_pack(scores, None), positive.numpy(force=True), scores)

        return WithGradient.apply(pack, quick, plain).where(is_valid, math.nan)

    def _losses(self, pack: Tensor, labels: np.ndarray, can_fuse: bool) -> Tensor:
        # Reuse the last loss: for a small batch, building it takes as long as evaluating it.
        latest = self._latest if can_fuse else None
        learnt = None
        if self._rule == "learnt":
            learnt = LearntFactor(self.log_bandwidth_factor, is_learning=self.training)
        loss = latest if latest and latest.shape == pack.shape else self._for_pack(pack, learnt)
        if can_fuse and isinstance(loss, PackROLL) and self._kernel == "logistic":
            self._latest, losses = loss, loss.fused(pack, labels)
        else:
            losses = in_any_order(loss, labels == 1, pack)
        if learnt and learnt.log_factor is not None and self.training:
            self._keep(learnt.log_factor)
        return losses

    def _keep(self, log_factor: Tensor) -> None:
        # A tensor that torch.func has wrapped can be neither saved nor used after the transform.
        plain = log_factor
        while torch._C._functorch.is_functorch_wrapped_tensor(plain):
            plain = torch._C._functorch.get_unwrapped(plain)
        # Under `vmap`, each batch took a step of its own, and the module keeps none of them.
        if plain.shape == log_factor.shape:
            self.log_bandwidth_factor = plain

    def _for_pack(self, pack: Tensor, learnt: LearntFactor | None) -> PackLoss:
        models, rows = pack.shape
        return roll_loss(
            self._kind,
            rows,
            tail=_per_model(self._kind, self._tail, models),
            scale=_per_model("bandwidth_scale", self._scale, models),
            metric=self._metric,
            kernel=self._kernel,
            rule=self._rule,
            learnt=learnt,
        )


def _as_pack(scores: Tensor, rows: int) -> tuple[Tensor, bool]:
    """The scores as (models, rows), and whether they came so."""
    if scores.shape == (rows, 1):
        scores = scores[:, 0]
    if scores.ndim not in (1, 2) or scores.shape[-1] != rows:
        raise InputError(
            f"With {rows} labels, scores must have the shape ({rows},) or "
            f"(models, {rows}), not {tuple(scores.shape)}."
        )
    pack = scores if scores.ndim == 2 else scores[None]
    # Half precision cannot resolve a small tail.
    return pack if pack.dtype in (torch.float32, torch.float64) else pack.float(), scores.ndim == 2


def _read(labels: Tensor) -> np.ndarray:
    """The labels on the host, checked."""
    if torch._C._are_functorch_transforms_active():
        # Under torch.func every tensor is wrapped, so `tolist` works but `numpy` does not.
        values = np.ravel(labels.tolist())
    else:
        labels = labels.float() if labels.dtype == torch.bfloat16 else labels
        values = labels.numpy(force=True).ravel()
    _check_labels(values)
    return values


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
    _check_count(name, len(values), models)
    return values if len(values) == models else values.repeat(models)


def _check_count(name: str, values: int, models: int) -> None:
    if values not in (1, models):
        raise InputError(f"{name} has {values} values, for scores of {models} model(s).")


def _check_labels(labels: np.ndarray) -> None:
    positives = np.count_nonzero(labels == 1)
    negatives = np.count_nonzero(labels == 0)
    if positives + negatives < len(labels):
        negatives += np.count_nonzero(labels == -1)
    if positives + negatives < len(labels):
        raise InputError("Labels must be 1 for positives, and 0 or -1 for negatives.")
    if not positives or not negatives:
        missing = "negatives" if positives else "positives"
        raise InputError(f"The batch has no {missing}. ROLL needs both classes in every batch.")
