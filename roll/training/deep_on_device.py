"""Running the deep scorer in torch, with mixed precision on a GPU."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from rolltune.roll.scorers import Weights
from rolltune.roll.scorers.deep import DeepPack, Ramps, member_scores, rows_at_once

# A CPU is quickest on what fits its cache, and a GPU on the fewest launches.
_UNITS_AT_ONCE = {"cpu": 1 << 19, "cuda": 1 << 24}


def mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    """Matrix products in bfloat16, on a card that has it. float16 would need loss scaling."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.autocast("cuda", torch.bfloat16, cache_enabled=False)
    return nullcontext()


class DeepOnDevice:
    def __init__(self, ramps: Ramps, device: str) -> None:
        self._device = torch.device(device)
        self._ramps = ramps.converted(self.sent)
        self._precision = mixed_precision(self._device)

    def sent(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array).to(self._device)

    def dealt_scores(self, weights: Weights, batch: Tensor) -> Tensor:
        """Each row's score by just one member, (models, rows).

        So a step costs what a single network's does, and a loss over the batch keeps all the
        members on one scale.
        """
        if missing := -len(batch) % weights["output"].shape[1]:
            padded = torch.nn.functional.pad(batch, (0, 0, 0, missing))
            return self.dealt_scores(weights, padded)[:, : len(batch)]
        with self._precision:
            scores = member_scores(self._ramps, weights, batch, is_dealt=True, rectify=torch.relu_)
        return scores.flatten(1)

    @torch.no_grad()
    def mean_scores(self, weights: Weights, features: Tensor) -> Tensor:
        """The members' mean score of each row, (models, rows), in full precision."""
        units = _UNITS_AT_ONCE["cpu" if self._device.type == "cpu" else "cuda"]
        chunks = features.split(rows_at_once(weights, units))
        scores = (member_scores(self._ramps, weights, c, rectify=torch.relu_) for c in chunks)
        return torch.cat([chunk.mean(dim=2) for chunk in scores], dim=1)


@dataclass(frozen=True)
class TrainedDeepPack(DeepPack):
    """A pack that is validated on the device that trained it. Once saved, it is a `DeepPack`."""

    device: str = "cpu"

    def quick_scores(self, features: np.ndarray, threads: int = 1) -> np.ndarray:
        ramps, trained = self.parts
        deep = DeepOnDevice(ramps, self.device)
        # Equal rows are scored once, so that they tie.
        rows = np.ascontiguousarray(features, np.float32)
        as_bytes = rows.view(f"V{rows[0].nbytes}").ravel()
        _, first, copies = np.unique(as_bytes, return_index=True, return_inverse=True)
        weights = {name: deep.sent(weight) for name, weight in trained.items()}
        return deep.mean_scores(weights, deep.sent(rows[first])).numpy(force=True)[:, copies]
