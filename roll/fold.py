"""A fold's training rows, with what all configurations trained on them have in common."""

import sys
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

    from rolltune.roll.own_scorer import OwnScorer

_HIDDEN_UNITS = 32
_TRAINING_STEPS = 150
_WARM_UP_STEPS, _WARM_UP_ROWS = 400, 4096
# A module of the user's may be deep, which calls for shorter steps.
_WARM_UP_RATE, _OWN_WARM_UP_RATE = 0.02, 0.01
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
        metric: str | None = None,
        own_scorer: "OwnScorer | None" = None,
    ) -> None:
        self.features = features
        self.positive = positive
        self.target = target
        self.metric = metric or ("tpr_at_fpr" if target.kind == "fpr" else "fpr_at_tpr")
        self.seed = seed
        self._own_scorer = own_scorer
        self._device = device
        self.threads = threads
        self.positives = int(positive.sum())
        self.negatives = len(positive) - self.positives
        self._rarer = min(self.positives, self.negatives)

    @cached_property
    def device_features(self) -> "Tensor":
        """The features on the device that trains. On the CPU this is no copy."""
        import torch

        return torch.from_numpy(self.features).to(self._device)

    @cached_property
    def batches(self) -> Batches:
        return self._draw(_TRAINING_STEPS, self.seed)

    def cslr(self, *, c_pos: np.ndarray, c_neg: np.ndarray, l2: np.ndarray) -> ScorerPack:
        terms, width = self._logistic_terms, self.features.shape[1]
        return fit_cslr(terms, self.positive, width, c_pos=c_pos, c_neg=c_neg, l2=l2)

    def balanced_cslr(self, l2: np.ndarray) -> ScorerPack:
        """CSLR with half the weight on each class."""
        half = np.full(len(l2), len(self.positive) / 2)
        return self.cslr(c_pos=half / self.positives, c_neg=half / self.negatives, l2=l2)

    def take(self, rows: np.ndarray) -> "Fold":
        """A fold of these rows, for a linear model."""
        return Fold(
            self.features[rows],
            self.positive[rows],
            target=self.target,
            seed=self.seed,
            device=self._device,
            threads=self.threads,
        )

    @cached_property
    def linear_start(self) -> ScorerPack:
        return self.balanced_cslr(np.array([_LINEAR_PRIOR / self._rarer]))

    @cached_property
    def network_start(self) -> ScorerPack:
        """The user's module, or a network grown from the linear start, trained by cross-entropy."""
        return self._warm_network(self.seed)

    @cached_property
    def peer_start(self) -> ScorerPack:
        """As `network_start`, from other first weights and batches."""
        return self._warm_network(self.seed + 2)

    def _warm_network(self, seed: int) -> ScorerPack:
        from rolltune.roll.losses.pointwise import balanced_cross_entropy
        from rolltune.roll.own_scorer import train_module
        from rolltune.roll.trainer import Adam, Recipe, on_scores, train_pack

        adam = Adam(np.array([_OWN_WARM_UP_RATE if self._own_scorer else _WARM_UP_RATE]))
        recipe = Recipe(on_scores(balanced_cross_entropy), adam, l2=_NETWORK_PRIOR / self._rarer)
        task = recipe, self.device_features, self._draw(_WARM_UP_STEPS, seed + 1, _WARM_UP_ROWS)
        if self._own_scorer:
            return train_module(self._own_scorer.start(self.features.shape[1]), *task)
        return train_pack(grow_network(self.linear_start, _HIDDEN_UNITS, seed), *task)

    @cached_property
    def _logistic_terms(self) -> LogisticTerms:
        if self._device == "cpu" and self.features.dtype == np.float32 and fused.available():
            return partial(fused.logistic_terms, self.features, self.positive, threads=self.threads)
        import torch

        from rolltune.roll.losses.logistic import logistic_terms

        positive = torch.tensor(self.positive, device=self._device)
        return partial(logistic_terms, self.device_features, positive)

    def _draw(self, steps: int, seed: int, most: int = sys.maxsize) -> Batches:
        negatives, positives = (min(limit, most) for limit in batch_limits(self.target))
        return draw_batches(
            self.positive, negatives=negatives, positives=positives, steps=steps, seed=seed
        )
