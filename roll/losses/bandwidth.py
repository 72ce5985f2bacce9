"""The rules for ROLL's bandwidth, which both classes share.

Each but the fixed one is a multiple of Silverman's, so the loss ignores the scores' scale.
"""

import math

import torch
from torch import Tensor

from rolltune.roll.losses import by_class
from rolltune.roll.losses.smoothing import LOGISTIC, Kernel

_VARIANCE_FLOOR = 1e-12
# The likelihood takes every pair of rows, so it looks at this many of each class.
_ROWS_SAMPLED = 100
# Multiples of Silverman's rule, in logarithms. Tied scores would drive a free one to zero.
_LOG_FACTORS = [step * math.log(2) / 2 for step in range(-7, 4)]
_LEARNING_RATE = 0.3


def silverman_factor(rows: int, kernel: Kernel) -> float:
    """Silverman's rule, 1.06 sigma n^(-1/5), over sigma, for the kernel scaled to unit variance."""
    return 1.06 * rows**-0.2 / kernel.deviation


def deviation(scores: Tensor, correction: int = 1) -> Tensor:
    """scores: (models, rows), more rows than `correction`. The result, (models,), is never zero."""
    return (scores.var(dim=1, correction=correction) + _VARIANCE_FLOOR).sqrt()


@torch.no_grad()
def cross_validated_factor(scores: Tensor, negatives: int) -> Tensor:
    """The multiple of Silverman's rule under which each row is likeliest, given its class's others.

    scores: (models, rows), with the negatives first. The result: (models,).
    """
    distances = _distances(scores, negatives)
    likelihoods = [
        _held_out(distances, scores.new_full((len(scores),), f))[0] for f in _LOG_FACTORS
    ]
    best = torch.stack(likelihoods).argmax(dim=0).to(scores)
    return (_LOG_FACTORS[0] + best * (_LOG_FACTORS[1] - _LOG_FACTORS[0])).exp()


class LearntFactor:
    """A multiple of Silverman's rule that climbs the held-out likelihood, a step with each batch.

    Trained on the loss itself, it would collapse or explode.
    """

    def __init__(self) -> None:
        self.is_learning = True
        self._log_factor: Tensor | None = None

    @torch.no_grad()
    def __call__(self, scores: Tensor, negatives: int) -> Tensor:
        if self._log_factor is None or len(self._log_factor) != len(scores):
            self._log_factor = scores.new_zeros(len(scores))
        self._log_factor = self._log_factor.to(scores)
        if self.is_learning:
            _, slope = _held_out(_distances(scores, negatives), self._log_factor)
            moved = self._log_factor + _LEARNING_RATE * slope.nan_to_num().clamp(-1, 1)
            self._log_factor = moved.clamp(_LOG_FACTORS[0], _LOG_FACTORS[-1])
        return self._log_factor.exp()


def _distances(scores: Tensor, negatives: int) -> list[Tensor]:
    """From each sampled row to the others of its class, (models, rows, rows - 1).

    The unit is Silverman's bandwidth for a batch as much smaller as that sample is.
    """
    found = []
    for members in by_class(scores, negatives):
        sample = members[:, :: math.ceil(members.shape[1] / _ROWS_SAMPLED)]
        if (rows := sample.shape[1]) > 1:
            batch = scores.shape[1] * rows // members.shape[1]
            sample = sample / (deviation(scores)[:, None] * silverman_factor(batch, LOGISTIC))
            others = sample.repeat(1, 2)[:, 1:].unfold(1, rows - 1, 1)[:, :rows]
            found.append((sample[:, :, None] - others).abs())
    return found


def _held_out(distances: list[Tensor], log_factor: Tensor) -> tuple[Tensor, Tensor]:
    """The leave-one-out log-likelihood, less a constant, and its slope by `log_factor`.

    The kernel is always the logistic, under which one outlier cannot decide the bandwidth.
    """
    likelihood, slope = torch.zeros_like(log_factor), torch.zeros_like(log_factor)
    for within_class in distances:
        units = within_class / log_factor.exp()[:, None, None]
        logs = LOGISTIC.log_density(units)
        likelihood += logs.logsumexp(dim=2).mean(dim=1) - log_factor
        slope += (logs.softmax(dim=2) * units * (units / 2).tanh()).sum(dim=2).mean(dim=1) - 1
    return likelihood, slope
