"""Which running job gives its place to a waiting one, on a server that has none free."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rolltune.service.store.schema import JobRow


@dataclass(frozen=True)
class Rank:
    """A job's claim to a place. A sweep is one `claimant`, however many of its jobs run."""

    claimant: str
    owner: str | None
    standing: int
    priority: int

    @classmethod
    def of(cls, job: JobRow) -> Self:
        return cls(job.sweep_id or job.id, job.owner, job.standing, job.priority)


def giving_way(running: Sequence[Rank], waiting: Rank, places: Counter[str | None]) -> str | None:
    """The claimant to preempt, if any. `running` is oldest first, and `places` is by owner."""

    def is_outranked(rank: Rank) -> bool:
        if rank.standing != waiting.standing:
            return rank.standing < waiting.standing
        if rank.owner == waiting.owner:
            return rank.priority < waiting.priority
        # With a lead of only one, the two owners would take the place from each other for ever.
        return places[rank.owner] > places[waiting.owner] + 1

    outranked = [rank for rank in reversed(running) if is_outranked(rank)]
    # Of equals, the one with the fewest jobs to stop gives way, and then the newest.
    jobs = Counter(rank.claimant for rank in running)
    outranked.sort(key=lambda r: (r.standing, -places[r.owner], r.priority, jobs[r.claimant]))
    return outranked[0].claimant if outranked else None
