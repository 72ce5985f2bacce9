"""Boosted trees as a scorer. The only entry of `weights` is LightGBM's text format, as bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rolltune.roll.scorers import ScorerPack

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

    def scores(self, features: np.ndarray) -> np.ndarray:
        return self.quick_scores(features)

    def quick_scores(self, features: np.ndarray, threads: int = 1) -> np.ndarray:
        from lightgbm import Booster
        from lightgbm.basic import LightGBMError

        scores = np.empty((len(self), features.shape[0]), np.float32)
        for index, text in enumerate(self.weights["lightgbm"]):
            try:
                booster = Booster(model_str=text.tobytes().rstrip(b"\0").decode())
                scores[index] = booster.predict(features, raw_score=True, num_threads=threads)
            except LightGBMError as error:
                raise RuntimeError(f"LightGBM cannot use the trees: {error}") from error
        return scores
