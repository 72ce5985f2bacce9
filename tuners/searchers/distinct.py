"""No configuration is tried twice, whichever searcher proposes it."""

import math
from collections.abc import Sequence

import numpy as np

from rolltune.tuners.searchers.base import Candidate, Observation, Searcher
from rolltune.tuners.space import Params, Space, Value

_RANDOM_ATTEMPTS = 100

_Key = tuple[Value, ...]


def _key(params: Params) -> _Key:
    return tuple(params.values())


class DistinctSearcher:
    """A repeated proposal is answered with its known loss, and an untried point takes its turn."""

    def __init__(self, searcher: Searcher, space: Space, seed: int) -> None:
        self._searcher = searcher
        self._space = space
        self._rng = np.random.default_rng([seed, 1])
        self._asked: set[_Key] = set()
        self._losses: dict[_Key, float | None] = {}
        self._unanswered: list[Candidate] = []

    def ask(self, count: int) -> list[Candidate]:
        """Fewer than `count` only where a finite space has run out."""
        count = int(min(count, self._space.size - len(self._asked)))
        candidates = []
        for proposed in self._searcher.ask(count) if count else []:
            self._unanswered.append(proposed)
            params = self._untried() if _key(proposed.params) in self._asked else proposed.params
            self._asked.add(_key(params))
            candidates.append(Candidate(params))
        return candidates

    def tell(self, observations: Sequence[Observation]) -> None:
        for observation in observations:
            failed = observation.loss is None or not math.isfinite(observation.loss)
            self._losses[_key(observation.candidate.params)] = None if failed else observation.loss
        known = [c for c in self._unanswered if _key(c.params) in self._losses]
        self._unanswered = [c for c in self._unanswered if _key(c.params) not in self._losses]
        if known:
            self._searcher.tell([Observation(c, self._losses[_key(c.params)]) for c in known])

    def _untried(self) -> Params:
        for _ in range(_RANDOM_ATTEMPTS):
            params = self._space.at(self._rng.random(len(self._space)))
            if _key(params) not in self._asked:
                return params
        # A range a few floats wide cannot be listed, and has nothing new to offer.
        grid = self._space.grid() if math.isfinite(self._space.size) else ()
        return next((p for p in grid if _key(p) not in self._asked), params)
