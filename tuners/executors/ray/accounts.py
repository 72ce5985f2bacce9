"""Who has had how much of the workers' time, at two levels: owners, and each one's claimants."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

# Added to each running task's time, so that one that has only just begun counts too.
_LEAST_SECONDS = 0.1
# Time that is left to others is credit, up to this much. With no limit, one that had few tasks for
# an hour could then hold every worker for hours.
_MOST_CREDIT_S = 30


@dataclass(eq=False)
class Account:
    """`used` is worker-seconds so far, divided by the weight. The least used goes first."""

    used: float
    weight: float = 1

    @classmethod
    def beside(cls, rivals: Iterable[Self]) -> Self:
        """A new account starts level with the least used."""
        return cls(min((rival.used for rival in rivals), default=0))

    def charge(self, seconds: float) -> None:
        self.used += seconds / self.weight

    def used_with(self, seconds_running: Iterable[float]) -> float:
        return self.used + sum(_LEAST_SECONDS + s for s in seconds_running) / self.weight

    def leave_turn_to(self, rival: Self) -> None:
        self.used = max(self.used, rival.used - _MOST_CREDIT_S / self.weight)
