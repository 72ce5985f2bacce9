"""A server's Ray node and its pools, each started again whenever it dies."""

import logging
import math
import time
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from rolltune.roll.errors import RolltuneError
from rolltune.service.settings import Settings
from rolltune.tuners.child_process import ChildProcess
from rolltune.tuners.executors.gpu_offer import GpuOffer
from rolltune.tuners.executors.ray.cluster import BACKLOG, ENDPOINT, ClusterView, RayCluster
from rolltune.tuners.executors.ray.pool import start_pool
from rolltune.tuners.executors.ray.shares import Backlog, Claim
from rolltune.tuners.spec import Resources

_USUAL = Resources()
_MOST_WARM_WORKERS = 8
# A driver has one thread, and its work for each task grows with its workers.
_WORKERS_OF_A_POOL = 128
_UNUSED_POOL_LIFE_S = 30
# A dead node or pool is restarted no sooner than this after its last start, to avoid a tight loop.
_SHORTEST_LIFE_S = 4

logger = logging.getLogger(__name__)


@dataclass
class _Pool:
    process: ChildProcess
    started_at: float
    used_at: float
    has_endpoint: bool = False
    backlog: Backlog | None = None


class Pools:
    """The Ray node, and the pools for each worker size that jobs need: several on a large cluster.

    `view` is None while Ray cannot be used, and `trouble` then says why.
    """

    def __init__(self, settings: Settings, sockets: Path) -> None:
        self.view: ClusterView | None = None
        self.trouble = "Ray is starting."
        self._settings, self._sockets = settings, sockets
        self._pools: dict[Path, _Pool] = {}
        # This pool always runs, so the backlog always reaches the autoscaler.
        self._first = self._socket(_USUAL, 0)
        self._sizes = {self._first: _USUAL}
        self._cluster, self._started_at = RayCluster(), time.monotonic()
        self.is_embedded = self._cluster.is_embedded

    def assign(self, size: Resources, in_use: Collection[Path]) -> Path:
        """The socket for a new job. `in_use` has the socket of each running job."""
        capacity = Claim(size.cpus, size.gpus).capacity(self.view.nodes if self.view else ())
        numbers, jobs = range(math.ceil(capacity / _WORKERS_OF_A_POOL) or 1), Counter(in_use)
        socket = min((self._socket(size, number) for number in numbers), key=jobs.__getitem__)
        self._sizes[socket] = size
        return socket

    def offered_share(self, cpus: int) -> float:
        """The share of a GPU that a new job gets by need. The first call may take seconds."""
        offer, view = GpuOffer(self._settings.default_gpus), self.view
        if self.is_embedded:
            return offer.on_this_machine()
        return offer.on_cluster(view.nodes, cpus, can_grow=view.can_grow) if view else 0

    def wait_for_view(self) -> None:
        """For a caller that has no runner yet. The first pool does its imports meanwhile."""
        self.reconcile((), {})
        self.view = self._cluster.wait_for_view()

    def refresh_view(self) -> None:
        try:
            self.view = self._cluster.view()
        except RolltuneError as error:
            if str(error) != self.trouble or self.view:
                logger.warning("%s The server will keep trying.", error)
            self.view, self.trouble = None, str(error)

    def reconcile(self, in_use: Collection[Path], backlog: Mapping[Resources, int]) -> None:
        """Keep the first pool and those `in_use` running, and stop unused ones.

        `backlog` is how many workers of each size the jobs that are not yet running could use. The
        Ray node is restarted too, if it has died.
        """
        now = time.monotonic()
        if self._cluster.has_stopped:
            self.refresh_view()
            self.close()
            if now - self._started_at < _SHORTEST_LIFE_S:
                return
            self._cluster, self._started_at = RayCluster(), time.monotonic()
        for socket in {self._first, *in_use}:
            self._pools[socket] = self._pools.get(socket) or self._start(socket)
            self._pools[socket].used_at = now
        for socket, pool in list(self._pools.items()):
            has_died = pool.process.exit_status is not None
            is_unused = now - pool.used_at > _UNUSED_POOL_LIFE_S
            if is_unused or (has_died and now - pool.started_at > _SHORTEST_LIFE_S):
                self._pools.pop(socket).process.stop()
            elif self.view and not pool.has_endpoint:
                pool.process.send(ENDPOINT.dump_json(self.view.endpoint).decode())
                pool.has_endpoint = True
        self._report(tuple(sorted(((s.cpus, s.gpus), count) for s, count in backlog.items())))

    def close(self) -> None:
        self.view = None
        while self._pools:
            self._pools.popitem()[1].process.stop()
        self._cluster.close()

    def _report(self, backlog: Backlog) -> None:
        for pool in self._pools.values():
            if pool.has_endpoint and pool.backlog != backlog:
                pool.process.send(BACKLOG.dump_json(backlog).decode())
                pool.backlog = backlog

    def _socket(self, size: Resources, number: int) -> Path:
        return self._sockets / f"pool-{size.cpus}-{float(size.gpus)}-{number}"

    def _start(self, socket: Path) -> _Pool:
        # On a cluster that others use too, no worker is held for long without a job.
        warm = _MOST_WARM_WORKERS if self.is_embedded and socket == self._first else 0
        log = self._settings.log("pools")
        process = start_pool(self._cluster, self._sizes[socket], socket, log, warm)
        return _Pool(process, time.monotonic(), time.monotonic())
