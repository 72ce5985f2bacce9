"""Stopping the tasks that must not go on, and killing the workers that are stuck."""

import logging
import time
from collections.abc import Mapping
from enum import Enum, auto

from rolltune.tuners.executors.ray import liveness
from rolltune.tuners.executors.ray.controller import Workers, address_of
from rolltune.tuners.executors.ray.fair_queue import FairQueue, Order, TaskSource
from rolltune.tuners.executors.ray.messages import Waiting

# A task stops itself when its time is up. That clock starts after its imports, and one step of
# training can be long, so its worker is killed only this much later.
_OVERDUE_S = 10

logger = logging.getLogger(__name__)


class Cause(Enum):
    ABANDONED = auto()
    OVERDUE = auto()
    PREEMPTED = auto()
    SILENT = auto()


# How long a task has to stop when it is asked to, which is cheaper than starting a new worker.
_GRACE_S = {Cause.ABANDONED: 2, Cause.PREEMPTED: 8, Cause.OVERDUE: 0}


class Interruptions:
    """Watches a driver's workers. `running` is the driver's own map from trial ids to tasks.

    `waits` has the reason to give each job whose task is held up by a silent worker.
    """

    def __init__(self, queue: FairQueue, running: Mapping[str, Order]) -> None:
        self.waits: dict[TaskSource, Waiting] = {}
        self._queue, self._running = queue, running
        self._liveness = liveness.Liveness(address_of)
        self._probed_at = time.monotonic()
        self._kill_at: dict[str, float] = {}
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
                self._interrupt(trial_id, Cause.ABANDONED, now)
            elif now - order.started_at > max(order.seconds, 0) + _OVERDUE_S and not self.waits:
                self._interrupt(trial_id, Cause.OVERDUE, now)
            elif order is preempted:
                self._interrupt(trial_id, Cause.PREEMPTED, now)
        for trial_id, kill_at in list(self._kill_at.items()):
            if now < kill_at:
                workers.call_off(trial_id)
            elif worker := workers.worker_of(trial_id):
                del self._kill_at[trial_id]
                workers.kill(worker)

    def ended(self, trial_id: str) -> Cause | None:
        """Forget a trial. Returns why it was interrupted, if it was."""
        self._kill_at.pop(trial_id, None)
        return self._causes.pop(trial_id, None)

    def close(self) -> None:
        self._liveness.close()

    def _interrupt(self, trial_id: str, cause: Cause, now: float) -> None:
        kill_at = now + _GRACE_S[cause]
        if trial_id not in self._causes:
            self._causes[trial_id], self._kill_at[trial_id] = cause, kill_at
        elif trial_id in self._kill_at:
            self._kill_at[trial_id] = min(self._kill_at[trial_id], kill_at)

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
