"""Random search: the baseline for the other searchers."""

from collections.abc import Sequence

import numpy as np

from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.space import Space


class RandomSearcher:
    def __init__(self, space: Space, budget: Budget, seed: int) -> None:
        self._space = space
        self._rng = np.random.default_rng(seed)

    def ask(self, count: int) -> list[Candidate]:
        points = self._rng.random((count, len(self._space)))
        return [Candidate(self._space.at(point)) for point in points]

    def tell(self, observations: Sequence[Observation]) -> None:
        """Do nothing: random search ignores the losses."""
