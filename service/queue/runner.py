"""The thread that starts queued jobs, renews their leases, and records their failures."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import forkserver
from pathlib import Path
from typing import Self

import psutil

from rolltune.roll.errors import RolltuneError
from rolltune.service.queue.conclusions import Conclusions
from rolltune.service.queue.job_process import run_job
from rolltune.service.queue.pools import Pools
from rolltune.service.queue.preemption import Rank, giving_way
from rolltune.service.queue.side_by_side import Load, has_room, most_jobs
from rolltune.service.store.errors import LeaseLost, StoreUnavailable, explained
from rolltune.service.store.leases import Lease
from rolltune.service.store.reserve import Reserve
from rolltune.service.store.schema import JobRow
from rolltune.service.store.stores import Stores
from rolltune.service.work.forks import Died, Fork
from rolltune.service.work.sweep_command import SweepCommand
from rolltune.tuners.executors.ray.shares import Claim, Node
from rolltune.tuners.executors.ray.stopped_processes import continuing_stopped
from rolltune.tuners.spec import Resources

_POLL_S, _RENEW_S, _RETRY_S, _TIDY_S = 0.2, 2, 1, 30
# Preemption waits this long, so that a replica with a free slot can take the urgent job instead.
_PREEMPT_AFTER_S = 1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Run:
    lease: Lease
    process: Fork[None]
    size: Resources
    rank: Rank
    socket: Path
    sweep_id: str | None
    load: Load


class Runner:
    """Runs queued jobs, each in a fork. A job that it releases resumes here or on a replica.

    It serves the servers' queue, or only the jobs of a `command`. `trouble` says why the queue is
    stalled, if it is.
    """

    def __init__(self, stores: Stores, pools: Pools, command: SweepCommand | None = None) -> None:
        self.trouble: str | None = None
        self._stores, self._pools, self._command = stores, pools, command
        self.leases = stores.leases.of_sweep(command.sweep_id) if command else stores.leases
        self._conclusions = Conclusions(stores)
        self._reserve = Reserve(stores.settings.home)
        self._runs: dict[str, _Run] = {}
        # Pending database writes. Each is retried until it succeeds.
        self._to_record: deque[Callable[[], None]] = deque()
        self._renewed_at = self._tidied_at = -float("inf")
        # By waiting job, since when it could have preempted another.
        self._outranks_since: dict[str, float] = {}
        self._wakeup, self._is_stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._serve, name="runner")

    def wake(self) -> None:
        self._wakeup.set()

    def is_running(self, sweep_id: str) -> bool:
        # Requests' threads call this, so it works on a copy.
        return any(run.sweep_id == sweep_id for run in self._runs.copy().values())

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopping = True
        self.wake()
        self._thread.join()

    def _serve(self) -> None:
        with continuing_stopped(_children_that_jobs_need):
            while not self._is_stopping:
                self._wakeup.clear()
                try:
                    self._step()
                    self.trouble = None
                except Exception as error:  # noqa: BLE001 (the queue must outlive a passing fault)
                    self._note_trouble(explained(error))
                self._wakeup.wait(_RETRY_S if self.trouble else _POLL_S)
        for run in list(self._runs.values()):
            self._release(run)
        self._conclusions.stop()
        with suppress(RolltuneError):
            self._record()

    def _note_trouble(self, error: Exception) -> None:
        if str(error) != self.trouble:
            is_known = isinstance(error, RolltuneError)
            logger.error("The queue waits. %s", error, exc_info=None if is_known else error)
        self.trouble = str(error)

    def _step(self) -> None:
        self._pools.refresh_view()
        nodes = self._pools.view.nodes if self._pools.view else ()
        for run in list(self._runs.values()):
            if run.process.has_ended:
                self._collect(run)
            elif not Claim(run.size.cpus, run.size.gpus).capacity(nodes):
                self._release(run)
        backlog = self.leases.backlog(self._stores.settings.max_running_jobs, most_jobs)
        self._pools.reconcile(self._sockets_in_use(), backlog)
        self._record()
        self._keep_leases()
        while self._admit_one(nodes):
            self._keep_leases()
        if self._command is None:
            self._conclusions.step()
        if time.monotonic() - self._tidied_at > _TIDY_S:
            self._tidied_at = time.monotonic()
            self._stores.files.tidy()
            self._stores.datasets.tidy()
            self._reserve.restore()

    def _sockets_in_use(self) -> list[Path]:
        return [run.socket for run in self._runs.values()]

    def _collect(self, run: _Run) -> None:
        del self._runs[run.lease.job_id]
        try:
            run.process.answer()
        except (StoreUnavailable, LeaseLost):
            self._to_record.append(partial(self.leases.release, run.lease))
        except Died as error:
            self._log(run, f"It was interrupted. {error}")
            self._to_record.append(partial(self.leases.note_crash, run.lease, str(error)))
        except (RolltuneError, RuntimeError) as error:
            self._to_record.append(partial(self.leases.fail, run.lease, str(error)))

    def _release(self, run: _Run) -> None:
        self._runs.pop(run.lease.job_id).process.stop()
        self._to_record.append(partial(self.leases.release, run.lease))

    def _log(self, run: _Run, message: str) -> None:
        self._to_record.append(partial(self._stores.logs.add, run.lease.job_id, message))

    def _record(self) -> None:
        while self._to_record:
            self._reserve.draw_on(self._to_record[0])
            self._to_record.popleft()

    def _keep_leases(self) -> None:
        """Stop the runs that have lost their leases, and renew the other leases when due."""
        if not (leases := [run.lease for run in self._runs.values()]):
            return
        for job_id in self._runs.keys() - self.leases.still_held(leases):
            self._runs.pop(job_id).process.stop()
        if time.monotonic() - self._renewed_at > _RENEW_S:
            self.leases.renew(leases)
            self._renewed_at = time.monotonic()

    def _admit_one(self, nodes: tuple[Node, ...]) -> bool:
        since, self._outranks_since = self._outranks_since, {}
        placed = (job for job in self._candidates(nodes) if self._make_room(job, since))
        if (job := next(placed, None)) is None:
            return False
        if lease := self.leases.take(job.id):
            size = Resources(cpus=job.cpus, gpus=job.gpus)
            socket = self._pools.assign(size, self._sockets_in_use())
            arguments = run_job, lease, socket, self._command
            process = Fork("rolltune-job", self._stores.settings, *arguments)
            run = _Run(lease, process, size, Rank.of(job), socket, job.sweep_id, Load.of(job))
            self._runs[job.id] = run
        return True

    def _candidates(self, nodes: tuple[Node, ...]) -> Iterator[JobRow]:
        """The job whose turn it is, and then other owners' that may use a place that they hold."""
        if (first := self._next_job(nodes)) is None:
            return
        yield first
        if not (others := {run.rank.owner for run in self._runs.values()} - {first.owner}):
            return
        places = self.leases.places()
        for owner in others:
            if job := self._next_job(nodes, [owner]):
                # A sweep lets its place go to an owner who has fewer, by starting no more jobs.
                is_running = job.sweep_id and self.is_running(job.sweep_id)
                if not (is_running and places[owner] > places[first.owner]):
                    yield job

    def _next_job(
        self, nodes: tuple[Node, ...], owners: Sequence[str | None] = ()
    ) -> JobRow | None:
        """The first waiting job, but for those of the sweeps that have enough running."""
        besides = list(self._runs)
        while (job := self.leases.next_for(nodes, besides, owners)) and job.sweep_id:
            running = [run.load for run in self._runs.values() if run.sweep_id == job.sweep_id]
            elsewhere = self.leases.running_width(job.sweep_id) - sum(r.width for r in running)
            workers = Claim(job.cpus, job.gpus).capacity(nodes)
            if has_room(running, Load.of(job), workers, max(elsewhere, 0)):
                break
            besides.append(job.sweep_id)
        return job

    def _make_room(self, job: JobRow, outranks_since: Mapping[str, float]) -> bool:
        """Whether there is a place for the job, if need be by preempting a job or a whole sweep."""
        ranks = [run.rank for run in self._runs.values()]
        claimants = {rank.claimant for rank in ranks}
        if job.sweep_id in claimants or len(claimants) < self._stores.settings.max_running_jobs:
            return True
        if (outranked := giving_way(ranks, Rank.of(job), self.leases.places())) is None:
            return False
        self._outranks_since[job.id] = since = outranks_since.get(job.id, time.monotonic())
        if time.monotonic() - since < _PREEMPT_AFTER_S:
            return False
        for run in [run for run in self._runs.values() if run.rank.claimant == outranked]:
            self._log(run, f"It gives its place to job {job.id}, and will resume.")
            self._release(run)
        # The next job's turn goes by the places that the database shows.
        self._record()
        return True


def start_fork_server() -> None:
    """Start the process that does the imports once, and that every fork is then made from."""
    forkserver.set_forkserver_preload(["rolltune.service.queue.preloaded"])
    forkserver.ensure_running()


def _children_that_jobs_need() -> Iterator[int]:
    """The ids of this server's child processes, but for MLflow's."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "rolltune.service.tracking" not in " ".join(child.cmdline()):
                yield child.pid
