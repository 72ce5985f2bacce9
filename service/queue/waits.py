"""Why a job is not making progress."""

from functools import cached_property
from typing import Any

from rolltune.service.queue.pools import Pools
from rolltune.service.queue.runner import Runner
from rolltune.service.store.schema import UNFINISHED, JobState
from rolltune.service.store.stores import Stores
from rolltune.tuners.executors.ray.shares import Claim


class Waits:
    """Explains why jobs wait. One is made per request, and reads the queue's order only once."""

    def __init__(self, stores: Stores, pools: Pools, runner: Runner) -> None:
        self._stores, self._pools, self._runner = stores, pools, runner

    def reason(self, job: Any) -> str | None:
        if job.state not in UNFINISHED:
            return None
        if job.id not in self._ahead:
            return job.waiting
        if (view := self._pools.view) is None:
            return self._pools.trouble
        if reason := self._runner.trouble or Claim(job.cpus, job.gpus).shortfall(view.nodes):
            return reason
        goal = "start" if job.state == JobState.QUEUED else "resume"
        return (
            f"It waits for a place to {goal}, with {self._ahead[job.id]:,} job(s) ahead of it. "
            f"A server runs {self._stores.settings.max_running_jobs} at once."
        )

    @cached_property
    def _ahead(self) -> dict[str, int]:
        return {job_id: place for place, job_id in enumerate(self._stores.leases.waiting())}
