"""Killing the workers that are stuck, or that run a task which must not go on."""

import logging
import time
from collections.abc import Mapping
from enum import Enum, auto

from rolltune.tuners.executors.ray import liveness
from rolltune.tuners.executors.ray.controller import Workers, address_of
from rolltune.tuners.executors.ray.fair_queue import FairQueue, Order, TaskSource
from rolltune.tuners.executors.ray.messages import Waiting

# A task whose job is over gets this long to finish, which is cheaper than starting a new worker.
_ABANDONED_S = 2
# A task stops itself when its time is up. That clock starts after its imports, and one step of
# training can be long, so its worker is killed only this much later.
_OVERDUE_S = 10

logger = logging.getLogger(__name__)


class Cause(Enum):
    ABANDONED = auto()
    OVERDUE = auto()
    PREEMPTED = auto()
    SILENT = auto()


class Interruptions:
    """Watches a driver's workers. `running` is the driver's own map from trial ids to tasks.

    `waits` has the reason to give each job whose task is held up by a silent worker.
    """

    def __init__(self, queue: FairQueue, running: Mapping[str, Order]) -> None:
        self.waits: dict[TaskSource, Waiting] = {}
        self._queue, self._running = queue, running
        self._liveness = liveness.Liveness(address_of)
        self._probed_at = time.monotonic()
        self._abandoned_at: dict[str, float] = {}
        self._causes: dict[str, Cause] = {}
        self._lost: set[str] = set()

    def check(self, workers: Workers, *, may_preempt: bool) -> None:
        now = time.monotonic()
        if now - self._probed_at > liveness.PROBE_EVERY_S:
            self._probed_at = now
            self._probe(workers)
        preempted = self._queue.preempt() if may_preempt and not self._causes else None
        for trial_id, order in self._running.items():
            if order.source.is_over:
                if now - self._abandoned_at.setdefault(trial_id, now) > _ABANDONED_S:
                    self._kill(workers, trial_id, Cause.ABANDONED)
            elif now - order.started_at > max(order.seconds, 0) + _OVERDUE_S and not self.waits:
                self._kill(workers, trial_id, Cause.OVERDUE)
            elif order is preempted:
                self._kill(workers, trial_id, Cause.PREEMPTED)

    def ended(self, trial_id: str) -> Cause | None:
        """Forget a trial. Returns why its worker was killed, if it was."""
        self._abandoned_at.pop(trial_id, None)
        return self._causes.pop(trial_id, None)

    def close(self) -> None:
        self._liveness.close()

    def _kill(self, workers: Workers, trial_id: str, cause: Cause) -> None:
        if trial_id not in self._causes and (worker := workers.worker_of(trial_id)):
            self._causes[trial_id] = cause
            workers.kill(worker)

    def _probe(self, workers: Workers) -> None:
        self._liveness.probe(workers.ids)
        suspects = self._liveness.silent(liveness.SUSPECT_AFTER)
        lost = self._liveness.silent(liveness.LOST_AFTER)
        self.waits = {}
        for trial_id, order in self._running.items() if suspects else ():
            if (worker := workers.worker_of(trial_id)) in suspects:
                self.waits[order.source] = _silence(suspects[worker], is_lost=worker in lost)
                if worker in lost:
                    self._causes.setdefault(trial_id, Cause.SILENT)
        for worker in lost.keys() - self._lost:
            logger.warning("The worker on %s does not answer, and is replaced.", lost[worker])
            workers.kill(worker)
        self._lost = set(lost)


def _silence(host: str, *, is_lost: bool) -> Waiting:
    outlook = "It is being replaced, and its task will run again." if is_lost else ""
    return Waiting(f"A worker on {host} does not answer. {outlook}".strip(), is_fault=is_lost)
