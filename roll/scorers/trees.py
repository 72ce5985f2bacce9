"""Boosted trees as a scorer. The only entry of `weights` is LightGBM's text format, as bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from rolltune.roll.caching import cached_apart
from rolltune.roll.scorers import ScorerPack

if TYPE_CHECKING:
    from lightgbm import Booster

TREES = "trees"


@dataclass(frozen=True)
class TreePack(ScorerPack):
    @classmethod
    def from_texts(cls, texts: Sequence[str]) -> Self:
        padded = np.array([text.encode() for text in texts])
        return cls(TREES, {"lightgbm": padded.view(np.uint8).reshape(len(texts), -1)})

    @property
    def rounds(self) -> int:
        """The number of trees in the first model."""
        return self.weights["lightgbm"][0].tobytes().count(b"\nTree=")

    def text(self, index: int = 0) -> str:
        return self.weights["lightgbm"][index].tobytes().rstrip(b"\0").decode()

    @cached_apart
    def booster(self) -> "Booster":
        """The first model. Parsing it takes far longer than scoring a row."""
        return self._parsed(0)

    def scores(self, features: np.ndarray) -> np.ndarray:
        return self.quick_scores(features)

    def quick_scores(self, features: np.ndarray, threads: int = 1) -> np.ndarray:
        from lightgbm.basic import LightGBMError

        scores = np.empty((len(self), features.shape[0]), np.float32)
        for index in range(len(scores)):
            try:
                booster = self._parsed(index) if index else self.booster
                scores[index] = booster.predict(features, raw_score=True, num_threads=threads)
            except LightGBMError as error:
                raise RuntimeError(f"LightGBM cannot use the trees: {error}") from error
        return scores

    def _parsed(self, index: int) -> "Booster":
        from lightgbm import Booster

        return Booster(model_str=self.text(index))
