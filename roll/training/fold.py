"""A fold's training rows, with what all configurations trained on them have in common."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import issparse

from rolltune.roll import fused
from rolltune.roll.data.columns.features import Matrix
from rolltune.roll.roc.target import Target
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.training import wide_cslr
from rolltune.roll.training.batches import Batches, batch_limits, draw_batches
from rolltune.roll.training.cslr import LogisticTerms, exact_newton, fit_cslr

if TYPE_CHECKING:
    from torch import Tensor

    from rolltune.roll.scorers.own_scorer import OwnScorer
    from rolltune.roll.training.warm_start import WarmStarts

_TRAINING_STEPS = 150


class Fold:
    """Preprocessed rows. Batches and warm starts are made once, when first needed.

    So is torch imported: CSLR on the CPU does without it, and is often over sooner than that.
    """

    def __init__(
        self,
        features: Matrix,
        positive: np.ndarray,
        *,
        target: Target,
        seed: int,
        device: str = "cpu",
        threads: int = 1,
        metric: str | None = None,
        own_scorer: "OwnScorer | None" = None,
        groups: np.ndarray | None = None,
    ) -> None:
        self.features = features
        self.is_sparse = issparse(features)
        self.positive = positive
        self.target = target
        self.metric = metric or ("tpr_at_fpr" if target.kind == "fpr" else "fpr_at_tpr")
        self.seed = seed
        self.own_scorer = own_scorer
        self.groups = groups
        self._device = device
        self.threads = threads
        self.positives = int(positive.sum())
        self.negatives = len(positive) - self.positives
        self.rarer = min(self.positives, self.negatives)

    @cached_property
    def device_features(self) -> "Tensor":
        """The features on the device that trains. On the CPU this is no copy."""
        import torch

        return torch.from_numpy(self.features).to(self._device)

    @cached_property
    def batches(self) -> Batches:
        return self.draw(_TRAINING_STEPS, self.seed, batch_limits(self.target))

    @cached_property
    def starts(self) -> "WarmStarts":
        from rolltune.roll.training.warm_start import WarmStarts

        return WarmStarts(self)

    def draw(self, steps: int, seed: int, limits: tuple[int, int]) -> Batches:
        """limits: the most negatives and positives in a batch."""
        return draw_batches(
            self.positive, negatives=limits[0], positives=limits[1], steps=steps, seed=seed
        )

    def cslr(self, *, c_pos: np.ndarray, c_neg: np.ndarray, l2: np.ndarray) -> ScorerPack:
        width = self.features.shape[1]
        fit = partial(
            fit_cslr, positive=self.positive, width=width, c_pos=c_pos, c_neg=c_neg, l2=l2
        )
        if self.is_sparse or width > wide_cslr.WIDEST_HESSIAN:
            return fit(self._hessian_free, tolerance=wide_cslr.TOLERANCE)
        return fit(partial(exact_newton, self._logistic_terms))

    def balanced_cslr(self, l2: np.ndarray) -> ScorerPack:
        """CSLR with half the weight on each class."""
        half = np.full(len(l2), len(self.positive) / 2)
        return self.cslr(c_pos=half / self.positives, c_neg=half / self.negatives, l2=l2)

    def take(self, rows: np.ndarray) -> "Fold":
        groups = None if self.groups is None else self.groups[rows]
        return self._like(self.features[rows], self.positive[rows], groups)

    def with_features(self, features: np.ndarray) -> "Fold":
        return self._like(features, self.positive, self.groups)

    def _like(self, features: Matrix, positive: np.ndarray, groups: np.ndarray | None) -> "Fold":
        return Fold(
            features,
            positive,
            target=self.target,
            seed=self.seed,
            device=self._device,
            threads=self.threads,
            metric=self.metric,
            groups=groups,
        )

    @cached_property
    def _hessian_free(self) -> wide_cslr.HessianFree:
        return wide_cslr.HessianFree(self.features, self.positive)

    @cached_property
    def _logistic_terms(self) -> LogisticTerms:
        if self._device == "cpu" and self.features.dtype == np.float32 and fused.available():
            return partial(fused.logistic_terms, self.features, self.positive, threads=self.threads)
        import torch

        from rolltune.roll.losses.logistic import logistic_terms

        positive = torch.tensor(self.positive, device=self._device)
        return partial(logistic_terms, self.device_features, positive)
