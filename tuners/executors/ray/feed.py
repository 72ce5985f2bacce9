"""The Tune searcher that hands a queue's tasks to workers, and starts and stops those workers."""

import logging
import pickle
import time
from collections import deque
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any, Self

from ray.tune.search import Searcher

from rolltune.tuners.executors.ray.board import node_name
from rolltune.tuners.executors.ray.controller import Workers
from rolltune.tuners.executors.ray.fair_queue import FairQueue, Order
from rolltune.tuners.executors.ray.giving_way import TURN_S, CrowdedOut
from rolltune.tuners.executors.ray.heartbeat import Share
from rolltune.tuners.executors.ray.interruptions import Cause, Interruptions
from rolltune.tuners.executors.ray.memory import give_back_memory
from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.executors.ray.recent_peak import RecentPeak
from rolltune.tuners.executors.ray.shares import ASKED_TO_GROW, MOST_GROWTH, MOST_PRESSURE_S, Claim
from rolltune.tuners.methods import METHODS
from rolltune.tuners.spec import Resources
from rolltune.tuners.worker.tasks import OUT_OF_TIME, Failure, Task

# Demand drops briefly between rounds, so an idle worker is kept this long.
_LINGER_S = 2
# With no job at all it is kept this long, unless another driver needs its room.
_KEEP_S = 10
_IDLE_WAIT_S, _BUSY_WAIT_S = 0.25, 0.05
_STUCK_AFTER_S = 3
_FAILED_STARTS, _RESTART_PAUSE_S = 5, 5
# A job that can do without our workers waits this long: for a node that may only be restarting, for
# another program to make room, and for the autoscaler to get a machine.
_FOR_A_NODE_S, _FOR_ROOM_S, _FOR_GROWTH_S = 15, 120, 600

logger = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Assignment:
    """A task as it is sent to a worker.

    `problem` is a reference into Ray's object store. The task may run for `seconds`. The
    worker drops the rows of all but the `live_jobs`.
    """

    problem: Any
    task: Task
    seconds: float
    live_jobs: frozenset[str]

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        # Tune makes a deep copy of every config.
        return self


class Feed(Searcher):
    """Suggests two kinds of Tune trial: a task for an idle worker, or the start of a new worker.

    It holds no more workers than the driver's share, and asks to keep `warm` even with no job.
    """

    def __init__(self, queue: FairQueue, share: Share, resources: Resources, warm: int) -> None:
        super().__init__()
        self._queue, self._share, self._warm = queue, share, warm
        self._claim = Claim(resources.cpus, resources.gpus)
        self._version = version("rolltune")
        self._running: dict[str, Order] = {}
        self._starting: set[str] = set()
        self._ended: deque[tuple[str, dict[str, Any] | None]] = deque()
        self._to_hand_out = self._to_start = 0
        self._demand, self._lasting_demand = RecentPeak(_LINGER_S), RecentPeak(_KEEP_S)
        self._spread_demand = RecentPeak(_KEEP_S)
        self._crowded_out = CrowdedOut()
        self._interruptions = Interruptions(queue, self._running)
        self._jobs: frozenset[str] = frozenset()
        self._refused_ids: list[str] = []
        self._last_job_at = self._last_placed_at = self._start_again_at = time.monotonic()
        self._start_errors: list[str] = []

    def suggest(self, trial_id: str) -> Any:
        size = {"cpus": self._claim.cpus, "gpus": self._claim.gpus}
        if self._to_hand_out > 0 and (order := self._queue.next_order(self._to_hand_out)):
            self._to_hand_out -= 1
            self._running[trial_id] = order
            work = Assignment(order.source.problem, order.task, order.seconds, self._jobs)
            return size | {"work": work}
        if self._to_start > 0:
            self._to_start -= 1
            self._starting.add(trial_id)
            fits = {"lightgbm", *(method.fit.partition(":")[0] for method in METHODS.values())}
            imports = " ".join(["rolltune.tuners.worker.evaluate", *sorted(fits) * self._warm])
            avoid = ",".join(self._refused_ids)
            return size | {"version": self._version, "imports": imports, "avoid": avoid}
        return None

    def on_trial_complete(
        self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False
    ) -> None:
        self._ended.append((trial_id, result))

    def plan_step(self, workers: Workers) -> None:
        """Handle the trials that have ended, and decide what Tune's next step may start."""
        if not (workers.awaits_ray or self._ended or self._queue.is_finished):
            self._queue.wakeup.wait(_BUSY_WAIT_S if self._queue.demand else _IDLE_WAIT_S)
        while self._ended:
            self._handle_ended(*self._ended.popleft(), workers)
        capacity = self._claim.capacity(self._share.nodes)
        spare = max(capacity - len(self._running), 0)
        self._queue.refresh(spare, hoped_for=MOST_GROWTH * self._share.can_grow)
        self._drop_ended_jobs(workers)
        self._interruptions.check(workers, may_preempt=not (workers.idle or self._starting))
        allowed, self._queue.parts = self._share.renew(self._renewed_claim(workers, capacity))
        while self._held(workers) > allowed and workers.withdraw_unplaced():
            self._handle_ended(*self._ended.pop(), workers)
        self._release_workers(workers, allowed)
        self._to_hand_out = workers.idle
        is_paused = time.monotonic() < self._start_again_at
        self._to_start = 0 if is_paused else allowed - self._held(workers)
        self._explain_waits(workers, capacity)

    def close(self) -> None:
        self._interruptions.close()

    def _held(self, workers: Workers) -> int:
        return len(self._running) + len(self._starting) + workers.idle

    def _release_workers(self, workers: Workers, allowed: int) -> None:
        """Stop those beyond the share, and any that keep a worker with a GPU off its node."""
        nodes, now = set() if self._claim.gpus else self._share.wanted_gpu_nodes, time.monotonic()
        is_due = nodes and self._share.any_is_crowded_out and now > self._start_again_at
        if is_due and workers.release_idle_on(nodes):
            self._start_again_at = now + TURN_S
        while (excess := len(self._running) + workers.idle - allowed) > 0 and workers.idle:
            if workers.release_idle_on(nodes):
                continue
            # Stopping one elsewhere would make no room for a GPU's worker.
            if excess <= workers.count_on(nodes):
                break
            workers.release_idle()

    def _handle_ended(self, trial_id: str, result: dict[str, Any] | None, workers: Workers) -> None:
        error, had_begun = workers.failures.pop(trial_id, (None, False))
        cause = self._interruptions.ended(trial_id)
        if order := self._running.pop(trial_id, None):
            if result and "outcome" in result:
                self._handle_result(order, result)
            elif cause is Cause.OVERDUE:
                self._queue.finish(order, OUT_OF_TIME)
            else:
                if cause is None and had_begun:
                    news = f"A worker died during a task of {order.task.method}. {error}"
                    order.source.log([(__name__, logging.INFO, news)])
                if cause is Cause.SILENT:
                    # The job is not charged for the silence.
                    order.started_at = time.monotonic()
                self._queue.retry(order, had_begun=had_begun and cause is not Cause.PREEMPTED)
            return
        self._starting.remove(trial_id)
        if error:
            self._start_errors.append(str(error).strip().splitlines()[-1])
            if len(self._start_errors) >= _FAILED_STARTS:
                del self._start_errors[:-_FAILED_STARTS]
                self._start_again_at = time.monotonic() + _RESTART_PAUSE_S
        elif result and "refusal" in result:
            self._refuse(result["host"], result["node_id"], result["refusal"])
        elif result:
            self._start_errors.clear()

    def _handle_result(self, order: Order, result: dict[str, Any]) -> None:
        if entries := result.get("log"):
            order.source.log(entries)
        outcome = pickle.loads(result["outcome"])
        if result.get("is_broken") and isinstance(outcome, Failure):
            news = f"CUDA has failed on {outcome.node}, so its worker is replaced. {outcome.error}"
            order.source.log([(__name__, logging.WARNING, news)])
            self._queue.retry_after_breaking(order, outcome)
        else:
            self._queue.finish(order, outcome)

    def _refuse(self, host: str, node_id: str, found: str) -> None:
        if node_id not in self._refused_ids:
            name = node_name(host, node_id)
            reason = f"Node {name} is not used: it has {found}, not rolltune {self._version}."
            logger.warning(reason)
            self._refused_ids.append(node_id)
            self._claim = replace(self._claim, refusals=(*self._claim.refusals, (name, reason)))

    def _drop_ended_jobs(self, workers: Workers) -> None:
        """Once a job is over and its last task has ended, leave nothing that holds its rows."""
        sources = {*self._queue.sources, *(order.source for order in self._running.values())}
        before, self._jobs = self._jobs, frozenset(source.problem.hex() for source in sources)
        if before - self._jobs:
            workers.keep_only(self._jobs)
            give_back_memory()

    def _renewed_claim(self, workers: Workers, capacity: int) -> Claim:
        now, demand = time.monotonic(), self._queue.demand
        needed = self._demand.after(now, demand)
        # A worker that moves has to start anew, so a sweep's drivers sit out longer lulls.
        is_spread = self._share.is_spread
        wanted = min(max(needed, self._spread_demand.after(now, demand * is_spread)), capacity)
        if self._queue.sources:
            self._last_job_at = now
        if workers.placed or not self._starting:
            self._last_placed_at = now
        stuck_s = int(now - self._last_placed_at) - _STUCK_AFTER_S
        held = self._held(workers) if now - self._last_job_at < _KEEP_S else 0
        if self._share.can_grow or self._claim.gpus:
            # An idle worker keeps its node from being removed, and its GPU from other programs.
            held = min(held, self._lasting_demand.after(now, demand))
        lacks_room = self._crowded_out.after(now, self._held(workers), workers.placed)
        self._claim = replace(
            self._claim,
            needed=needed,
            backlog=self._queue.backlog or (),
            weight=self._queue.weight or 1,
            claimants=self._queue.named_weights,
            owners=self._queue.owners,
            wanted=wanted,
            kept=max(held, self._warm),
            busy=len(self._running),
            is_crowded_out=bool(self._claim.gpus and wanted and lacks_room),
            # If the other drivers have shrunk to no effect, another program holds the resources.
            stuck_s=stuck_s if wanted and 0 < stuck_s <= MOST_PRESSURE_S else 0,
        )
        return self._claim

    def _explain_waits(self, workers: Workers, capacity: int) -> None:
        lasting = passing = patience = None
        if not (self._running or workers.idle):
            lasting = self._claim.shortfall(self._share.nodes)
            if not lasting and len(self._start_errors) >= _FAILED_STARTS:
                lasting = f"Ray's workers fail to start: {self._start_errors[-1]}"
            is_stuck = time.monotonic() - self._last_placed_at > _STUCK_AFTER_S
            is_crowded = is_stuck or (self._claim.wanted and not (self._starting or self._to_start))
            passing = "Other work holds the cluster." if is_crowded else "Its workers are starting."
            patience = _FOR_A_NODE_S if lasting else _FOR_ROOM_S if is_stuck else None
        of_all = Waiting(lasting or passing, needs_action=bool(lasting), patience_s=patience)
        if lasting and self._share.can_grow and not (capacity or self._claim.refusals):
            # That may never come, so it is worth a line in the log.
            of_all = Waiting(f"{lasting} {ASKED_TO_GROW}", is_fault=True, patience_s=_FOR_GROWTH_S)
        self._queue.explain_waits(of_all, self._interruptions.waits, workers.idle)
