"""Co-teaching and DivideMix: two networks that filter noisy labels for each other.

A pack holds the first network of every configuration, followed by all the second networks. Both
methods filter each class separately, or the rare class's rows would all be dropped first.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from rolltune.roll.losses import OnDevice, Step, by_class
from rolltune.roll.losses.pointwise import cross_entropy, top_weights

# The fraction of training over which the forget rate, or the loss on guessed labels, ramps up.
_RAMP = 0.2
_MIXTURE_STEPS, _MIXTURE_VARIANCE_FLOOR = 4, 5e-4
_TEMPERATURE, _MIXUP_CONCENTRATION, _GUESS_WEIGHT = 0.5, 4.0, 1.0


class CoTeaching:
    """Han et al. (2018): each network trains on the rows where the other's loss is smallest."""

    def __init__(self, forget_rate: np.ndarray) -> None:
        self._forget_rate = OnDevice(np.tile(forget_rate, 2)[:, None])

    def __call__(self, step: Step) -> Tensor:
        scores = step.scores()
        kept = 1 - self._forget_rate.beside(scores) * _ramp(step)
        means = [
            (losses * _of_peer(top_weights(-losses.detach(), kept))).mean(dim=1)
            for losses in _class_losses(scores, step.negatives)
        ]
        return (means[0] + means[1]) / 2


class DivideMix:
    """Li et al. (2020): rows that the other network finds noisy get guessed labels, then MixUp."""

    def __init__(
        self, cutoff: np.ndarray, steps: int, rows: int, negatives: int, seed: int
    ) -> None:
        labels = np.arange(rows) >= negatives
        weights = np.where(labels, 0.5 / labels.sum(), 0.5 / negatives)
        rng = np.random.default_rng(seed)
        shares = rng.beta(_MIXUP_CONCENTRATION, _MIXUP_CONCENTRATION, steps)
        self._own_shares = np.maximum(shares, 1 - shares).tolist()
        self._partners = OnDevice(rng.choice(rows, (steps, rows), p=weights))
        self._labels_and_weights = OnDevice(np.array([labels, weights]))
        self._cutoff = OnDevice(np.tile(cutoff, 2)[:, None])

    def __call__(self, step: Step) -> Tensor:
        labels, weights = self._labels_and_weights.beside(step.features)
        with torch.no_grad():
            scores = step.scores()
            losses = _class_losses(scores, step.negatives)
            trust = torch.cat([clean_probability(part) for part in losses], dim=1)
            # A mixture splits a class in two even if all of it is well fitted, so trust low losses.
            trust = _of_peer(torch.maximum(trust, (-torch.cat(losses, dim=1)).exp()))
            is_clean, own = trust > self._cutoff.beside(scores), torch.sigmoid(scores)
            guesses = torch.where(
                is_clean, torch.lerp(own, labels, trust), (own + _of_peer(own)) / 2
            )
            targets = torch.sigmoid(torch.logit(guesses, eps=1e-6) / _TEMPERATURE)
            # The fraction of true positives that the mixtures imply replaces the paper's prior.
            prior = (weights * torch.lerp(1 - labels, labels, trust)).sum(dim=1)

        share, partners = self._own_shares[step.number], self._partners.beside(scores)[step.number]
        mixed = torch.lerp(step.features[partners.long()], step.features, share)
        targets = torch.lerp(targets[:, partners.long()], targets, share)
        logits = step.scorer(step.weights, mixed)
        probabilities = torch.sigmoid(logits)
        labelled = binary_cross_entropy_with_logits(logits, targets, reduction="none")
        guessed = _GUESS_WEIGHT * _ramp(step) * (probabilities - targets).square()
        mean = (weights * probabilities).sum(dim=1).clamp(1e-6, 1 - 1e-6)
        drift = -prior * mean.log() - (1 - prior) * torch.log1p(-mean)
        return (weights * torch.where(is_clean, labelled, guessed)).sum(dim=1) + drift


def clean_probability(losses: Tensor) -> Tensor:
    """The probability that each row's label is clean, from its loss. Both: (models, rows).

    EM fits two Gaussians to each model's losses. The result is the posterior of the lower one.
    """
    low, high = losses.aminmax(dim=1, keepdim=True)
    scaled = (losses - low) / (high - low).clamp(min=1e-12)
    clean = (scaled <= scaled.mean(dim=1, keepdim=True)).to(losses)
    for _ in range(_MIXTURE_STEPS):
        members = torch.stack([clean, 1 - clean])
        size = members.sum(dim=2, keepdim=True) + 1e-12
        mean = (members * scaled).sum(dim=2, keepdim=True) / size
        squares = (scaled - mean).square()
        variance = (members * squares).sum(dim=2, keepdim=True) / size + _MIXTURE_VARIANCE_FLOOR
        logs = size.log() - (variance.log() + squares / variance) / 2
        clean = torch.sigmoid(logs[0] - logs[1])
    return clean


def _class_losses(scores: Tensor, negatives: int) -> list[Tensor]:
    low, high = by_class(scores, negatives)
    return [cross_entropy(low, -1), cross_entropy(high, 1)]


def _of_peer(values: Tensor) -> Tensor:
    """Swap the pack's two halves, so that each network gets the values of its peer."""
    return values.roll(len(values) // 2, dims=0)


def _ramp(step: Step) -> float:
    return min((step.number + 1) / (_RAMP * step.steps), 1)
