"""Where gradient training sets out from. Cross-fitting within the fold decides how far it bends.

On a small, nearly linear table a network alone learns noise, and no penalty cures that. So the
start is a sum of a network and a logistic regression, in the shares that held-out rows bear out.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rolltune.roll.scorers import HIDDEN_LAYER, ScorerPack, grow_network
from rolltune.roll.scorers.embedding import Embedding
from rolltune.roll.scorers.narrowing import Narrowing
from rolltune.roll.training.stacking import class_weights, stack

if TYPE_CHECKING:
    from torch import Tensor

    from rolltune.roll.losses import Step
    from rolltune.roll.training.fold import Fold

_PARTS = 3
_HIDDEN_UNITS, _ADDED_INPUTS = 32, 8
_STEPS, _BATCH_LIMITS = 400, (512, 256)
# A module of the user's may be deep, which calls for shorter steps.
_RATE, _OWN_RATE = 0.02, 0.01
# Each penalty is one of these over the size of the rarer class, so it fades as a prior does.
_LINEAR_PRIORS, _NETWORK_PRIOR = np.array([0.05, 0.005, 0.5, 3, 15]), 0.35
_MOST_ROWS_OF_A_CLASS = 20_000


@dataclass(frozen=True)
class Network:
    """A start, with the fold of its inputs, which `embedding` has widened if there is one.

    `shares` are those of the linear start and of the network in it, and then its bias.
    """

    fold: "Fold"
    start: ScorerPack
    embedding: Embedding | None = None
    shares: np.ndarray | None = None

    def as_scorer(self, trained: ScorerPack) -> ScorerPack:
        return self.embedding.before(trained) if self.embedding else trained


class WarmStarts:
    """A fold's starts, each made when first needed."""

    def __init__(self, fold: "Fold") -> None:
        self._fold = fold

    @cached_property
    def linear(self) -> ScorerPack:
        """CSLR with half the weight on each class."""
        return self._fold.balanced_cslr(np.array([self._held_out_linear[0] / self._fold.rarer]))

    @cached_property
    def network(self) -> Network:
        if self._fold.own_scorer:
            return Network(self._fold, self._own_module())
        sample = self._sample
        ramps = Embedding.of_all_ramps(sample.features, class_weights(sample.positive, 1))
        wide = sample.with_features(ramps.widen(sample.features))
        trained_on = np.array([np.ones(len(wide.positive), bool), *self._trained_on])
        networks = _by_cross_entropy(wide, trained_on, sample.seed)
        if len(self._trained_on):
            scores = networks.quick_scores(wide.features, wide.threads)[1:]
            held_out = np.where(self._trained_on, 0, scores).sum(axis=0)
            shares, _ = stack(np.array([self._held_out_linear[1], held_out]), sample)
        else:
            shares = np.array([0.5, 0.5, 0])
        embedding, narrow = _narrowed(ramps, networks.first(1))
        fold = self._fold.with_features(embedding.widen(self._fold.features))
        return Network(fold, self._with_linear(narrow, shares), embedding, shares)

    @cached_property
    def peer(self) -> ScorerPack:
        """As the network's start, on the same inputs, from other first weights and batches."""
        fold, shares = self.network.fold, self.network.shares
        assert shares is not None
        everything = np.ones((1, len(fold.positive)), bool)
        return self._with_linear(_by_cross_entropy(fold, everything, fold.seed + 2), shares)

    @cached_property
    def narrow(self) -> tuple[Narrowing, "Fold"]:
        """For a sparse fold: its dense inputs, and the fold of those."""
        sample = self._sample
        scores = (
            self._held_out_linear[1]
            if len(self._trained_on)
            else self.linear.scores(sample.features)[0]
        )
        narrowing, inputs = Narrowing.fit(sample.features, self.linear, scores)
        return narrowing, sample.with_features(inputs)

    @cached_property
    def _sample(self) -> "Fold":
        fold, rng = self._fold, np.random.default_rng(self._fold.seed)
        if max(fold.negatives, fold.positives) <= _MOST_ROWS_OF_A_CLASS:
            return fold
        classes = (rng.permutation(np.flatnonzero(c)) for c in (~fold.positive, fold.positive))
        return fold.take(np.concatenate([rows[:_MOST_ROWS_OF_A_CLASS] for rows in classes]))

    @cached_property
    def _trained_on(self) -> np.ndarray:
        """(parts, rows), false where a row is held out. With too few rows there are no parts."""
        sample, rng = self._sample, np.random.default_rng(self._fold.seed)
        units = np.arange(len(sample.positive)) if sample.groups is None else sample.groups
        units = np.unique(units, return_inverse=True)[1]
        shuffled, has_positives = (
            rng.permutation(units.max() + 1),
            np.bincount(units, sample.positive),
        )
        dealt = shuffled[np.argsort(has_positives[shuffled] > 0, kind="stable")]
        trained_on = np.argsort(dealt)[units] % _PARTS != np.arange(_PARTS)[:, None]
        has_both = all(0 < sample.positive[~rows].sum() < np.sum(~rows) for rows in trained_on)
        return trained_on if has_both else trained_on[:0]

    @cached_property
    def _held_out_linear(self) -> tuple[float, np.ndarray]:
        """The prior that does best on held-out rows, and its scores of them."""
        sample, priors = self._sample, _LINEAR_PRIORS
        scores = np.zeros((len(priors), len(sample.positive)))
        for rows in self._trained_on:
            fitted = sample.take(rows).balanced_cslr(priors / self._fold.rarer)
            scores[:, ~rows] = np.nan_to_num(fitted.scores(sample.features[~rows]))
        best = np.argmin([stack(one[None], sample)[1] for one in scores])
        return priors[best], scores[best]

    def _with_linear(self, network: ScorerPack, shares: np.ndarray) -> ScorerPack:
        """Shrinking both layers also slows the later training of a network that earned little."""
        of_linear, of_network, bias = shares
        linear = self.linear.weights
        weights = {
            name: w * (math.sqrt(of_network) if name in HIDDEN_LAYER else float(of_network))
            for name, w in network.weights.items()
        }
        weights["linear"][:, : linear["linear"].shape[1]] += of_linear * linear["linear"]
        weights["bias"] += of_linear * linear["bias"] + bias
        return ScorerPack("network", weights)

    def _own_module(self) -> ScorerPack:
        from rolltune.roll.losses.pointwise import balanced_cross_entropy
        from rolltune.roll.training.trainer import Adam, Recipe, on_scores, train_module

        fold, adam = self._fold, Adam(np.array([_OWN_RATE]))
        assert fold.own_scorer is not None
        recipe = Recipe(on_scores(balanced_cross_entropy), adam, l2=_NETWORK_PRIOR / fold.rarer)
        batches = fold.draw(_STEPS, fold.seed + 1, _BATCH_LIMITS)
        start = fold.own_scorer.start(fold.features.shape[1])
        return train_module(start, recipe, fold.device_features, batches)


def _by_cross_entropy(fold: "Fold", trained_on: np.ndarray, seed: int) -> ScorerPack:
    """A network for each mask of rows in `trained_on`, (models, rows), all in one pack."""
    from torch.nn.functional import softplus

    from rolltune.roll.losses import OnDevice
    from rolltune.roll.training.trainer import Adam, Recipe, train_pack

    batches = fold.draw(_STEPS, seed + 1, _BATCH_LIMITS)
    is_positive = np.arange(batches.rows.shape[1]) >= batches.negatives
    # Each class gets half the weight, spread over the rows that the model may see.
    shares = np.array([trained_on[:, c].mean(axis=1) for c in (~fold.positive, fold.positive)]).T
    per_row = class_weights(is_positive, 1) / shares[:, is_positive.astype(int)]
    weights = OnDevice((trained_on[:, batches.rows] * per_row[:, None]).astype(fold.features.dtype))
    signs = OnDevice(np.where(is_positive, -1.0, 1.0))

    def objective(step: "Step") -> "Tensor":
        scores = step.scores()
        losses = softplus(signs.beside(scores) * scores)
        return (losses * weights.beside(scores)[:, step.number]).sum(dim=1)

    models, width = len(trained_on), fold.features.shape[1]
    blank = ScorerPack("linear", {"linear": np.zeros((1, width)), "bias": np.zeros(1)})
    start = grow_network(blank, _HIDDEN_UNITS, seed).repeated(models)
    recipe = Recipe(objective, Adam(np.full(models, _RATE)), l2=_NETWORK_PRIOR / fold.rarer)
    return train_pack(start, recipe, fold.device_features, batches)


def _narrowed(ramps: Embedding, network: ScorerPack) -> tuple[Embedding, ScorerPack]:
    """The directions among the ramps that a single network uses most, and it on those."""
    readers = {name: network.weights[name] for name in ("hidden", "linear")}
    width = readers["linear"].shape[1] - len(ramps.projection)
    on_ramps = np.vstack([readers["hidden"][0], readers["linear"]])[:, width:].astype(np.float64)
    projection = np.linalg.svd(on_ramps, full_matrices=False).Vh[:_ADDED_INPUTS].T
    narrow = {
        name: np.concatenate([w[..., :width], w[..., width:] @ projection], axis=-1)
        for name, w in readers.items()
    }
    return replace(ramps, projection=projection), ScorerPack("network", network.weights | narrow)
