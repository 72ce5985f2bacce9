"""A fold's training rows, with what all configurations trained on them have in common."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from rolltune.roll import fused
from rolltune.roll.batches import Batches, batch_limits, draw_batches
from rolltune.roll.cslr import LogisticTerms, fit_cslr
from rolltune.roll.scorers import ScorerPack, grow_network
from rolltune.roll.target import Target

if TYPE_CHECKING:
    from torch import Tensor

_HIDDEN_UNITS = 32
_TRAINING_STEPS = 150
_WARM_UP_STEPS = 400
_WARM_UP_RATE = 0.02
# Each warm start's penalty is this over the size of the rarer class, so it fades as a prior does.
_LINEAR_PRIOR, _NETWORK_PRIOR = 0.05, 0.25


class Fold:
    """Preprocessed rows. Batches and warm starts are made once, when first needed.

    So is torch imported: CSLR on the CPU does without it, and is often over sooner than that.
    """

    def __init__(
        self,
        features: np.ndarray,
        positive: np.ndarray,
        *,
        target: Target,
        seed: int,
        device: str = "cpu",
        threads: int = 1,
    ) -> None:
        self.features = features
        self.positive = positive
        self.target = target
        self._seed = seed
        self._device = device
        self._threads = threads
        self._positives = int(positive.sum())
        self._negatives = len(positive) - self._positives
        self._rarer = min(self._positives, self._negatives)

    @cached_property
    def device_features(self) -> "Tensor":
        """The features on the device that trains. On the CPU this is no copy."""
        import torch

        return torch.from_numpy(self.features).to(self._device)

    @cached_property
    def batches(self) -> Batches:
        return self._draw(_TRAINING_STEPS, self._seed)

    def cslr(self, *, c_pos: np.ndarray, c_neg: np.ndarray, l2: np.ndarray) -> ScorerPack:
        terms, width = self._logistic_terms, self.features.shape[1]
        return fit_cslr(terms, self.positive, width, c_pos=c_pos, c_neg=c_neg, l2=l2)

    @cached_property
    def linear_start(self) -> ScorerPack:
        """CSLR with half the weight on each class."""
        rows = len(self.positive)
        return self.cslr(
            c_pos=np.array([rows / (2 * self._positives)]),
            c_neg=np.array([rows / (2 * self._negatives)]),
            l2=np.array([_LINEAR_PRIOR / self._rarer]),
        )

    @cached_property
    def network_start(self) -> ScorerPack:
        """A network grown from the linear start, and trained by cross-entropy."""
        from rolltune.roll.losses.cross_entropy import balanced_cross_entropy
        from rolltune.roll.trainer import train_pack

        return train_pack(
            grow_network(self.linear_start, _HIDDEN_UNITS, self._seed),
            balanced_cross_entropy,
            self.device_features,
            self._draw(_WARM_UP_STEPS, self._seed + 1),
            learning_rates=np.array([_WARM_UP_RATE]),
            l2=_NETWORK_PRIOR / self._rarer,
        )

    @cached_property
    def _logistic_terms(self) -> LogisticTerms:
        if self._device == "cpu" and self.features.dtype == np.float32 and fused.available():
            return partial(
                fused.logistic_terms, self.features, self.positive, threads=self._threads
            )
        import torch

        from rolltune.roll.losses.logistic import logistic_terms

        positive = torch.tensor(self.positive, device=self._device)
        return partial(logistic_terms, self.device_features, positive)

    def _draw(self, steps: int, seed: int) -> Batches:
        negatives, positives = batch_limits(self.target)
        return draw_batches(
            self.positive, negatives=negatives, positives=positives, steps=steps, seed=seed
        )
