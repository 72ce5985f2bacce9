"""No configuration is tried twice, whichever searcher proposes it."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from rolltune.tuners.searchers.base import Candidate, Observation, Searcher
from rolltune.tuners.space import Params, Space, Value

_RANDOM_ATTEMPTS = 100

_Key = tuple[Value, ...]


def _key(params: Params) -> _Key:
    return tuple(params.values())


class DistinctSearcher:
    """Wraps a searcher so that no configuration is handed out twice.

    When the searcher repeats one, it is told that configuration's loss once known, and a random
    untried configuration is handed out instead. Candidates are identified by their values, so
    `tell` accepts any configuration of the space.
    """

    def __init__(
        self, searcher: Searcher, space: Space, seed: int, start: Sequence[Params] = ()
    ) -> None:
        self._searcher = searcher
        self._space = space
        self._rng = np.random.default_rng([seed, 1])
        self._start = deque(map(space.nearest, start))
        self._taken: set[_Key] = set()
        self._losses: dict[_Key, float | None] = {}
        self._unanswered: dict[_Key, list[Candidate]] = {}

    def ask(self, count: int) -> list[Candidate]:
        """`count` new candidates, or fewer if a finite space or the ask's time has run out."""
        count = int(min(count, self._space.size - len(self._taken)))
        candidates: list[Candidate] = []
        while self._start and len(candidates) < count:
            if _key(params := self._start.popleft()) not in self._taken:
                self.reserve(params)
                candidates.append(Candidate(params))
        known, wanted = [], count - len(candidates)
        for proposed in self._searcher.ask(wanted) if wanted else []:
            if (key := _key(proposed.params)) in self._losses:
                known.append(Observation(proposed, self._losses[key]))
            else:
                self._unanswered.setdefault(key, []).append(proposed)
            params = self._untried() if key in self._taken else proposed.params
            self.reserve(params)
            candidates.append(Candidate(params))
        if known:
            self._searcher.tell(known)
        return candidates

    def tell(self, observations: Sequence[Observation]) -> None:
        answers = []
        for observation in observations:
            params, loss = observation.candidate.params, observation.loss
            loss = loss if loss is not None and math.isfinite(loss) else None
            if loss is None and self._losses.get(_key(params)) is not None:
                # Ignore the failure of a configuration that has succeeded before.
                continue
            self.reserve(params)
            self._losses[_key(params)] = loss
            asked = self._unanswered.pop(_key(params), [Candidate(params)])
            answers += [Observation(candidate, loss) for candidate in asked]
        if answers:
            self._searcher.tell(answers)

    def reserve(self, params: Params) -> None:
        """Never hand this configuration out."""
        self._taken.add(_key(params))

    def _untried(self) -> Params:
        for _ in range(_RANDOM_ATTEMPTS):
            params = self._space.at(self._rng.random(len(self._space)))
            if _key(params) not in self._taken:
                return params
        # A continuous range only a few floats wide has no grid, so a repeat is returned.
        grid = self._space.grid(len(self._taken) + 1) if math.isfinite(self._space.size) else ()
        return next((p for p in grid if _key(p) not in self._taken), params)
