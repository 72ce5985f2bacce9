"""Fair shares of a cluster. Every driver computes the same division, with no coordinator."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

# While a driver's worker cannot be placed, all shares shrink to about one worker over this time.
MOST_PRESSURE_S = 20
ASKED_TO_GROW = "Ray's autoscaler is asked for one."
# An autoscaler is asked for at most this many workers of a size, beyond those that have room.
MOST_GROWTH = 256

# A worker's CPUs and GPUs.
Size = tuple[int, float]
# How many workers of each size the jobs in a server's queue could use.
Backlog = tuple[tuple[Size, int], ...]


@dataclass(frozen=True)
class Node:
    name: str
    address: str
    cpus: float
    gpus: float


@dataclass(frozen=True)
class Owner:
    """Whose claimant it is. An owner's claimants together have the highest `weight` among them."""

    name: str
    weight: float = 1


def weight_of(priority: int) -> float:
    return 1 + priority if priority >= 0 else 1 / (1 - priority)


@dataclass(frozen=True)
class Claim:
    """What a driver asks of the cluster, counted in workers of `cpus` and `gpus` each.

    Attributes:
        weight: The sum of its claimants' weights.
        wanted: The workers that it has tasks for.
        kept: The workers that it would keep if no other driver needs the resources.
        busy: The workers that are running a task.
        stuck_s: For how long Ray has been overdue in placing any of its workers, or 0.
        refusals: The nodes that it cannot use, as (name, reason).
        claimants: Those of its claimants that other drivers may serve too, as (name, weight).
        owners: Those of them that have an owner, as (name, owner).
        needed: As `wanted`, but with those that the cluster has no room for.
        backlog: That of its server, if it reports this.
        is_crowded_out: Whether CPU workers should make room for its workers on the GPUs' nodes.
    """

    cpus: int
    gpus: float
    weight: float = 1
    wanted: int = 0
    kept: int = 0
    busy: int = 0
    stuck_s: int = 0
    refusals: tuple[tuple[str, str], ...] = ()
    claimants: tuple[tuple[str, float], ...] = ()
    owners: tuple[tuple[str, Owner], ...] = ()
    needed: int = 0
    backlog: Backlog = ()
    is_crowded_out: bool = False

    def capacity(self, nodes: Sequence[Node]) -> int:
        """How many workers would fit if the driver had the cluster to itself."""
        return sum(self.fits(node.name, node.cpus, node.gpus) for node in nodes)

    def fits(self, node: str, cpus: float, gpus: Fraction | float) -> int:
        if node in dict(self.refusals):
            return 0
        return int(
            min(cpus // self.cpus, Fraction(gpus) // self.gpu_room if self.gpus else math.inf)
        )

    @property
    def gpu_room(self) -> Fraction:
        """The share of a GPU that a worker blocks. No worker spans two, so 0.6 blocks it all."""
        return Fraction(1, int(1 / self.gpus + 1e-9)) if self.gpus else Fraction(0)

    def shortfall(self, nodes: Sequence[Node]) -> str | None:
        """Why no worker fits on any node, or None if one does. Tune would just wait for ever."""
        if self.capacity(nodes):
            return None
        if reasons := [dict(self.refusals)[n.name] for n in nodes if n.name in dict(self.refusals)]:
            return " ".join(reasons)
        asked = f"resources: Each pack asks for {self.cpus} CPU(s) and {self.gpus:g} GPU(s)"
        if not nodes:
            return f"{asked}, but the Ray cluster has no worker node."
        cpus, gpus = max(node.cpus for node in nodes), max(node.gpus for node in nodes)
        if cpus >= self.cpus and gpus >= self.gpus:
            return f"{asked}, but no Ray node has both."
        return f"{asked}, but no Ray node has more than {cpus:g} CPU(s) and {gpus:g} GPU(s)."


@dataclass
class _Room:
    node: str
    cpus: float
    gpus: Fraction


def claimants_parts(nodes: Sequence[Node], claims: Sequence[Claim]) -> list[dict[str, float]]:
    """For each claim, the part that it has of each of its named claimants' weights.

    Drivers that can use an even part get that, so shares stay put while their demands swing. An
    owner's claimants divide the owner's weight, in proportion to their own.
    """
    of_owner = _parts_of_owners(claims)
    serving = defaultdict[str, list[int]](list)
    for i, claim in enumerate(claims):
        for name, _ in claim.claimants:
            serving[name].append(i)
    parts: list[dict[str, float]] = [{} for _ in claims]
    for name, drivers in serving.items():
        even = {i: claims[i].capacity(nodes) / len(drivers) for i in drivers}
        usable = {i: max(min(claims[i].wanted, even[i]), 1) for i in drivers}
        for i in drivers:
            parts[i][name] = of_owner.get(name, 1) * usable[i] / sum(usable.values())
    return parts


def _parts_of_owners(claims: Sequence[Claim]) -> dict[str, float]:
    """By claimant, the factor that makes its owner's claimants weigh what the owner does."""
    weights = {name: weight for claim in claims for name, weight in claim.claimants}
    owners = {name: owner for claim in claims for name, owner in claim.owners}
    due, claimed = defaultdict[str, float](float), defaultdict[str, float](float)
    for name, owner in owners.items():
        due[owner.name] = max(due[owner.name], owner.weight)
        claimed[owner.name] += weights[name]
    return {name: due[owner.name] / claimed[owner.name] for name, owner in owners.items()}


def fair_shares(nodes: Sequence[Node], claims: Sequence[Claim], turn: int) -> list[int]:
    """How many workers each claim may hold: in proportion to its weight, up to what it can use.

    `turn` rotates the tie-break, so that claims take turns when there is no room for all.
    """
    weights = [
        claim.weight - sum(weight * (1 - parts[name]) for name, weight in claim.claimants)
        for claim, parts in zip(claims, claimants_parts(nodes, claims), strict=True)
    ]
    # By CPUs, or a claim would gain by asking for larger workers.
    costs = [claim.cpus / weight for claim, weight in zip(claims, weights, strict=True)]
    by_gpus = sorted(nodes, key=lambda node: (node.gpus, node.name))
    free = [_Room(node.name, node.cpus, Fraction(node.gpus)) for node in by_gpus]
    with_room = [deque(free) for _ in claims]
    given = [0] * len(claims)
    for limits in ([c.wanted for c in claims], [c.kept for c in claims]):
        unmet = set(range(len(claims)))
        while unmet := {i for i in unmet if given[i] < limits[i]}:
            i = min(unmet, key=lambda i: (given[i] * costs[i], (i + turn) % len(claims)))
            if _place(claims[i], with_room[i]):
                given[i] += 1
            else:
                unmet.remove(i)
    # Ray chooses the nodes, so what is free may not fit a stuck driver. Shrinking frees more.
    stuck_s = max((c.stuck_s for c, count in zip(claims, given, strict=True) if count), default=0)
    return [math.ceil(count * (1 - stuck_s / (MOST_PRESSURE_S + 1))) for count in given]


def lacking_workers(nodes: Sequence[Node], claims: Sequence[Claim]) -> dict[Size, int]:
    """How many workers of each size the drivers and the queue need, and the nodes have no room for.

    A node that a driver refuses counts as room, since a new one would be no better.
    """
    queued, needed = Counter[Size](), Counter[Size]()
    for claim in claims:
        # Replicas report the same queue.
        queued |= Counter(dict(claim.backlog))
        needed[claim.cpus, claim.gpus] += claim.needed
    needed += queued
    given = fair_shares(nodes, [Claim(*size, wanted=count) for size, count in needed.items()], 0)
    return dict(needed - Counter(dict(zip(needed, given, strict=True))))


def _place(claim: Claim, with_room: deque[_Room]) -> bool:
    """Take a worker's room on the first node that has it. Full nodes leave `with_room`."""
    while with_room:
        room = with_room[0]
        if claim.fits(room.node, room.cpus, room.gpus):
            room.cpus -= claim.cpus
            room.gpus -= claim.gpu_room
            return True
        with_room.popleft()
    return False
