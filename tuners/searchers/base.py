"""What a searcher is: it proposes configurations in batches, and hears their losses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from rolltune.tuners.space import Params


@dataclass(frozen=True)
class Budget:
    """How many configurations will be asked for in all and at a time, and if losses are noisy."""

    trials: float = math.inf
    batch: int = 1
    noisy: bool = False


@dataclass(frozen=True)
class Candidate:
    """`handle` is the searcher's own, for it to know the candidate again when told.

    It is None for a configuration that the searcher did not propose, which it may learn from too.
    """

    params: Params
    handle: Any = None


@dataclass(frozen=True)
class Observation:
    """Lower is better. The loss is None if the candidate failed."""

    candidate: Candidate
    loss: float | None


class Searcher(Protocol):
    """Built from (space, budget, seed). The same calls then give the same candidates."""

    def ask(self, count: int) -> list[Candidate]: ...

    def tell(self, observations: Sequence[Observation]) -> None: ...
