"""Scorers: functions from a pack's weights and rows of features to a score per model and row.

Every weight has a leading `models` dimension. Saved models name their scorer by its key in
`SCORERS`, so a changed formula needs a new key.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

Weights = dict[str, Tensor]

_SCORED_AT_ONCE = 1 << 16


def linear_scores(weights: Weights, features: Tensor) -> Tensor:
    """features: (rows, width). The result: (models, rows)."""
    return torch.addmm(weights["bias"][:, None], weights["linear"], features.T)


def network_scores(weights: Weights, features: Tensor) -> Tensor:
    """A linear score plus one hidden layer of rectified units. Shapes as in `linear_scores`."""
    models, units, width = weights["hidden"].shape
    # All models see the same rows, so their hidden layers are one matrix product.
    hidden = torch.addmm(
        weights["hidden_bias"].reshape(-1, 1), weights["hidden"].reshape(-1, width), features.T
    )
    active = hidden.relu_().view(models, units, -1)
    return linear_scores(weights, features) + torch.bmm(weights["output"][:, None], active)[:, 0]


SCORERS: dict[str, Callable[[Weights, Tensor], Tensor]] = {
    "linear": linear_scores,
    "network": network_scores,
}


@dataclass(frozen=True)
class ScorerPack:
    """Several scorers of one kind. A single model is a pack of one."""

    kind: str
    weights: Weights

    def __len__(self) -> int:
        return len(self.weights["bias"])

    def repeated(self, models: int) -> "ScorerPack":
        """A pack of `models` copies of this single model."""
        copies = {name: w.repeat_interleave(models, dim=0) for name, w in self.weights.items()}
        return ScorerPack(self.kind, copies)

    def scores(self, features: Tensor) -> Tensor:
        """Final scores in float32, (models, rows).

        A matrix product's last bits depend on a row's position. Rounding them off a float64
        result makes equal rows tie, and a row score the same in any file.
        """
        weights = {name: w.double() for name, w in self.weights.items()}
        chunks = features.split(max(1, _SCORED_AT_ONCE // len(self)))
        return torch.cat([SCORERS[self.kind](weights, c.double()).float() for c in chunks], dim=1)


def grow_network(linear: ScorerPack, units: int, seed: int) -> ScorerPack:
    """A network that starts out scoring exactly as the single linear model does."""
    direction = linear.weights["linear"]
    width = direction.shape[1]
    # Drawn on the CPU, so that every device starts from the same weights.
    generator = torch.Generator().manual_seed(seed)
    added = {
        "hidden": torch.randn(1, units, width, generator=generator) / width**0.5,
        "hidden_bias": torch.randn(1, units, generator=generator) / 2,
        "output": torch.zeros(1, units),
    }
    return ScorerPack("network", linear.weights | {k: w.to(direction) for k, w in added.items()})
