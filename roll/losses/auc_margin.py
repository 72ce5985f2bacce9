"""The AUC-margin loss and its optimiser, PESG (Yuan et al., 2021)."""

import numpy as np
import torch
from torch import Tensor

from rolltune.roll.losses import OnDevice, by_class

# Fractions of training at which the learning rate falls tenfold and the reference point moves.
_STAGE_ENDS = (0.5, 0.75)
_PULL_TO_REFERENCE, _WEIGHT_DECAY = 2e-3, 1e-4


def auc_margin(scores: Tensor, negatives: int, auxiliary: Tensor, margin: Tensor) -> Tensor:
    """The AUC-margin objective, minimised over the scores, a and b, and maximised over alpha >= 0.

    scores: (models, rows), negatives first. auxiliary: (3, models): a, b, alpha.
    margin and the result: (models,).
    """
    (low, high), (a, b, alpha) = by_class(scores, negatives), auxiliary
    spread = (high - a[:, None]).square().mean(dim=1) + (low - b[:, None]).square().mean(dim=1)
    shortfall = margin - high.mean(dim=1) + low.mean(dim=1)
    share = negatives / scores.shape[1]
    return share * (1 - share) * (spread + 2 * alpha * shortfall - alpha.square())


class PESG:
    """The AUC-margin loss of the scores' sigmoids, together with its optimiser.

    They are one class because they share the auxiliary variables a, b and alpha.
    """

    _stage_mean: Tensor

    def __init__(self, margin: np.ndarray, learning_rates: np.ndarray) -> None:
        self._settings = OnDevice(np.array([margin, learning_rates]))
        self._auxiliary: Tensor | None = None

    def loss(self, scores: Tensor, negatives: int) -> Tensor:
        probabilities, (margin, _) = torch.sigmoid(scores), self._settings.beside(scores)
        if self._auxiliary is None:
            # Start a, b and alpha at their optimum. From zero, they would undo the warm start.
            b, a = (part.mean(dim=1) for part in by_class(probabilities.detach(), negatives))
            self._auxiliary = torch.stack([a, b, (margin - a + b).relu()])
        auxiliary = self._auxiliary.detach().requires_grad_()
        losses = auc_margin(probabilities, negatives, auxiliary, margin)
        (self._by_auxiliary,) = torch.autograd.grad(losses.sum(), auxiliary, retain_graph=True)
        return losses

    def update(self, weights: Tensor, gradient: Tensor, step: int, steps: int) -> None:
        assert self._auxiliary is not None
        ends = [round(share * steps) for share in _STAGE_ENDS]
        if step == 0 or step in ends:
            self._reference = self._stage_mean if step else weights.clone()
            self._stage_mean, self._stage_start = weights.clone(), step
        rates = self._settings.beside(weights)[1] / 10 ** sum(step >= end for end in ends)
        pull = _PULL_TO_REFERENCE * (weights - self._reference) + _WEIGHT_DECAY * weights
        weights -= rates[:, None] * (gradient.clamp(-1, 1) + pull)
        self._stage_mean.lerp_(weights, 1 / (step - self._stage_start + 1))
        moves = rates * self._by_auxiliary
        self._auxiliary[:2] -= moves[:2]
        self._auxiliary[2] = (self._auxiliary[2] + moves[2]).relu()
