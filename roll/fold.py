"""A fold's training rows, with what all configurations trained on them have in common."""

import math
from functools import cached_property

import numpy as np
import torch

from rolltune.roll.batches import Batches, draw_batches
from rolltune.roll.cslr import fit_cslr
from rolltune.roll.losses.cross_entropy import balanced_cross_entropy
from rolltune.roll.scorers import ScorerPack, grow_network
from rolltune.roll.target import Target
from rolltune.roll.trainer import train_pack

_HIDDEN_UNITS = 32
_TRAINING_STEPS = 150
_WARM_UP_STEPS = 400
_WARM_UP_RATE = 0.02
# Each warm start's penalty is this over the size of the rarer class, so it fades as a prior does.
_LINEAR_PRIOR, _NETWORK_PRIOR = 0.05, 0.25


class Fold:
    """Preprocessed rows on a device. Batches and warm starts are made once, when first needed."""

    def __init__(
        self,
        features: np.ndarray,
        positive: np.ndarray,
        *,
        target: Target,
        seed: int,
        device: torch.device | str = "cpu",
    ) -> None:
        self.features = torch.tensor(features, device=device)
        self.positive = torch.tensor(positive, device=device)
        self.target = target
        self._host_positive = positive
        self._seed = seed
        self._positives = int(positive.sum())
        self._negatives = len(positive) - self._positives
        self._rarer = min(self._positives, self._negatives)

    @cached_property
    def batches(self) -> Batches:
        return self._draw(_TRAINING_STEPS, self._seed)

    @cached_property
    def linear_start(self) -> ScorerPack:
        """CSLR with half the weight on each class."""
        rows = len(self.positive)
        return fit_cslr(
            self.features,
            self.positive,
            c_pos=torch.tensor([rows / (2 * self._positives)]),
            c_neg=torch.tensor([rows / (2 * self._negatives)]),
            l2=torch.tensor([_LINEAR_PRIOR / self._rarer]),
        )

    @cached_property
    def network_start(self) -> ScorerPack:
        """A network grown from the linear start, and trained by cross-entropy."""
        return train_pack(
            grow_network(self.linear_start, _HIDDEN_UNITS, self._seed),
            balanced_cross_entropy,
            self.features,
            self._draw(_WARM_UP_STEPS, self._seed + 1),
            learning_rates=torch.tensor([_WARM_UP_RATE]),
            l2=_NETWORK_PRIOR / self._rarer,
            device=self.features.device,
        )

    def _draw(self, steps: int, seed: int) -> Batches:
        # A batch should hold several rows of the limited class beyond the threshold.
        limited, other = min(max(math.ceil(8 / self.target.tail), 512), 4096), 256
        negatives, positives = (limited, other) if self.target.kind == "fpr" else (other, limited)
        return draw_batches(
            self._host_positive, negatives=negatives, positives=positives, steps=steps, seed=seed
        )
