"""Keeping a searcher away from the configurations that earlier jobs tried."""

from collections import deque
from collections.abc import Collection, Sequence

from rolltune.tuners.preparation.earlier_job import digest
from rolltune.tuners.searchers.base import Candidate, Observation
from rolltune.tuners.searchers.distinct import DistinctSearcher


class UntriedFirst:
    """Holds back the configurations whose digests are in `tried`, while the space has others.

    The searcher is told that they failed. Their earlier values may be from other rows, and it would
    wait for ever if it were told nothing.
    """

    def __init__(self, searcher: DistinctSearcher, tried: Collection[str]) -> None:
        self._searcher, self._tried = searcher, tried
        self._held_back = deque[Candidate]()
        self._untold: list[Candidate] = []

    def ask(self, count: int) -> list[Candidate]:
        candidates: list[Candidate] = []
        # The bound is for a range only a few floats wide, where the searcher does repeat itself.
        for _ in range(len(self._tried) + 1):
            if len(candidates) == count or not (
                asked := self._searcher.ask(count - len(candidates))
            ):
                break
            for candidate in asked:
                if digest(candidate.params) in self._tried:
                    self._held_back.append(candidate)
                    self._untold.append(candidate)
                else:
                    candidates.append(candidate)
        while len(candidates) < count and self._held_back:
            candidates.append(repeat := self._held_back.popleft())
            if repeat in self._untold:
                self._untold.remove(repeat)
        return candidates

    def tell(self, observations: Sequence[Observation]) -> None:
        self._searcher.tell([*observations, *(Observation(c, None) for c in self._untold)])
        self._untold.clear()
