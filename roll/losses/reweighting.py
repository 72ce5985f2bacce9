"""Learning to reweight examples (Ren et al., 2018)."""

import torch
from torch import Tensor

from rolltune.roll.losses import Step, by_class
from rolltune.roll.losses.pointwise import balanced_cross_entropy, cross_entropy

_FINITE_DIFFERENCE_STEP = 1e-2


class Reweighting:
    """Cross-entropy, with each row weighted by how well its gradient agrees with the trusted rows'.

    trusted: (rows, width), with its `negatives` negative rows first. Each class keeps half of the
    weight.
    """

    def __init__(self, trusted: Tensor, negatives: int) -> None:
        self._trusted, self._negatives = trusted, negatives

    def __call__(self, step: Step) -> Tensor:
        nudged, scores = self._nudged_scores(step), step.scores()
        classes = by_class(scores, step.negatives)
        shifts = by_class(nudged - scores.detach(), step.negatives)
        losses = scores.new_zeros(len(scores))
        for sign, logits, shift in zip((-1, 1), classes, shifts, strict=True):
            slope = -sign * torch.sigmoid(-sign * logits.detach())
            agreement = (slope * shift).relu()
            weights = agreement / agreement.sum(dim=1, keepdim=True).clamp(min=1e-30)
            losses = losses + (weights * cross_entropy(logits, sign)).sum(dim=1) / 2
        return losses

    def _nudged_scores(self, step: Step) -> Tensor:
        """The batch's scores after a small step of the weights along the trusted rows' gradient.

        As a finite difference, this gives every row's inner product with that gradient in one pass.
        """
        trusted = balanced_cross_entropy(step.scorer(step.weights, self._trusted), self._negatives)
        parts = torch.autograd.grad(
            trusted.sum(), list(step.weights.values()), materialize_grads=True
        )
        # Fork the generator, so that the unperturbed pass that follows draws the same dropout.
        devices = [step.features.device] * step.features.is_cuda
        with torch.no_grad(), torch.random.fork_rng(devices):
            length = torch.cat([part.reshape(len(part), -1) for part in parts], dim=1).norm(dim=1)
            stride = _FINITE_DIFFERENCE_STEP / length.clamp(min=1e-30)
            nudged = {
                name: weight + part * stride.view(-1, *[1] * (part.ndim - 1))
                for (name, weight), part in zip(step.weights.items(), parts, strict=True)
            }
            return step.scorer(nudged, step.features)
