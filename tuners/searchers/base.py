"""The searcher protocol: propose configurations in batches, and be told their losses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from rolltune.tuners.space import Params


@dataclass(frozen=True)
class Budget:
    """The total number of trials, the number asked for at a time, and whether losses are noisy."""

    trials: float = math.inf
    batch: int = 1
    noisy: bool = False


@dataclass(frozen=True)
class Candidate:
    """A configuration to evaluate.

    `handle` is private to the searcher, which uses it to recognise the candidate in `tell`. It is
    None for a configuration that the searcher did not propose, but may still learn from.
    """

    params: Params
    handle: Any = None


@dataclass(frozen=True)
class Observation:
    """A candidate's loss. Lower is better, and None means that the candidate failed."""

    candidate: Candidate
    loss: float | None


class Searcher(Protocol):
    """Built from (space, budget, seed), a searcher gives the same candidates for the same calls."""

    def ask(self, count: int) -> list[Candidate]: ...

    def tell(self, observations: Sequence[Observation]) -> None: ...
