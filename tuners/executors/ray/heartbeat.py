"""One driver's standing in the cluster: its claim, its share, and its word to the autoscaler."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache

from ray.exceptions import RayError
from ray.experimental.internal_kv import internal_kv_get_gcs_client

from rolltune.tuners.executors.ray.autoscaler import Requests
from rolltune.tuners.executors.ray.board import Board
from rolltune.tuners.executors.ray.shares import (
    Claim,
    Node,
    claimants_parts,
    fair_shares,
    lacking_workers,
)

_HEARTBEAT_S, _AUTOSCALE_S, _TURN_S = 0.3, 1, 20

logger = logging.getLogger(__name__)


class Share:
    """This driver's fair share of the cluster. A thread talks to the head, so no query blocks."""

    def __init__(self) -> None:
        self.nodes: tuple[Node, ...] = ()
        self.can_grow = False
        self._requests = Requests()
        self._board = Board(internal_kv_get_gcs_client())
        self._key = uuid.uuid4().hex.encode()
        self._claim: Claim | None = None
        self._claims: dict[bytes, Claim] = {}

    def renew(self, claim: Claim) -> tuple[int, dict[str, float]]:
        """How many workers this driver may hold, and its `claimants_parts`.

        The next heartbeat posts `claim`.
        """
        self._claim = claim
        keys, claims = zip(*sorted((self._claims | {self._key: claim}).items()), strict=True)
        # These change with every task, and have no bearing on the shares.
        claims = tuple(replace(claim, busy=0, needed=0, backlog=()) for claim in claims)
        return _division(self.nodes, claims, int(time.time() // _TURN_S))[keys.index(self._key)]

    @property
    def is_spread(self) -> bool:
        """Whether another driver serves one of this one's claimants."""
        own = dict(self._claim.claimants if self._claim else ())
        others = (claim for key, claim in self._claims.items() if key != self._key)
        return any(name in own for claim in others for name, _ in claim.claimants)

    @property
    def wanted_gpu_nodes(self) -> set[str]:
        """The names of the nodes with GPUs, while any driver has tasks that wait for one."""
        if not any(claim.gpus and claim.wanted > claim.busy for claim in self._claims.values()):
            return set()
        return {node.name for node in self.nodes if node.gpus}

    @property
    def any_is_crowded_out(self) -> bool:
        return any(claim.is_crowded_out for claim in self._claims.values())

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        """Keep posting this driver's claim and reading the others', and withdraw it on exit."""
        self._exchange()
        self.can_grow = self._board.has_autoscaler()
        try:
            with (
                _repeating(self._exchange, _HEARTBEAT_S),
                _repeating(self._autoscale, _AUTOSCALE_S),
            ):
                yield
        finally:
            with suppress(RayError):
                self._board.remove(self._key)
                self._requests.renew({})

    def _autoscale(self) -> None:
        """The first driver on the board asks the autoscaler on behalf of all."""
        self.can_grow = self.can_grow or self._board.has_autoscaler()
        claims = self._claims
        speaks = self.can_grow and min(claims, default=None) == self._key
        self._requests.renew(lacking_workers(self.nodes, [*claims.values()]) if speaks else {})

    def _exchange(self) -> None:
        if self._claim:
            self._board.post(self._key, self._claim)
        self.nodes, self._claims = self._board.nodes(), self._board.claims()


@contextmanager
def _repeating(action: Callable[[], None], seconds: float) -> Iterator[None]:
    stopping = threading.Event()

    def repeat() -> None:
        while not stopping.wait(seconds):
            try:
                action()
            except RayError as error:
                logger.debug("Ray's head does not answer: %s", error)

    (thread := threading.Thread(target=repeat, daemon=True)).start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


@lru_cache(64)
def _division(
    nodes: tuple[Node, ...], claims: tuple[Claim, ...], turn: int
) -> list[tuple[int, dict[str, float]]]:
    shares = fair_shares(nodes, claims, turn)
    return list(zip(shares, claimants_parts(nodes, claims), strict=True))
