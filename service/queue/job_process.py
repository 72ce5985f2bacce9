"""One job's process. It reads the table, searches and concludes; a pool's workers train."""

import logging
import socket
import time
import traceback
from functools import lru_cache, partial
from pathlib import Path

from rolltune.roll.errors import RolltuneError
from rolltune.service.store.leases import Lease
from rolltune.service.store.stores import Stores
from rolltune.service.work.execution import run_stored
from rolltune.service.work.forks import Died
from rolltune.service.work.sweep_command import SweepCommand
from rolltune.tuners.executors import Executor
from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.executors.ray.pool import run_on_pool
from rolltune.tuners.executors.ray.shares import Owner, weight_of
from rolltune.tuners.logs import copied_log
from rolltune.tuners.spec import Spec

logger = logging.getLogger(__name__)


def run_job(
    stores: Stores, lease: Lease, pool_socket: Path, command: SweepCommand | None = None
) -> None:
    if command:
        return _run(stores, lease, pool_socket, command)
    with copied_log(partial(stores.logs.add, lease.job_id)):
        try:
            return _run(stores, lease, pool_socket, None)
        except Exception as error:
            if not isinstance(error, RolltuneError):
                stores.logs.add(lease.job_id, traceback.format_exc())
            raise


def _run(stores: Stores, lease: Lease, pool_socket: Path, command: SweepCommand | None) -> None:
    # The same reason may be reported many times in a row, so the cache skips the repeated writes.
    @lru_cache(1)
    def note_wait(waiting: Waiting) -> None:
        stores.leases.note_wait(lease, waiting.reason)
        if waiting.reason:
            level = logging.WARNING if waiting.is_fault else logging.INFO
            logger.log(level, "Job %s waits. %s", lease.job_id, waiting.reason)

    if (row := stores.jobs.get(lease.job_id)).sweep_id:
        # A sweep may run more jobs at once than PostgreSQL takes connections.
        stores.keep_no_connections()
    done = f"{row.trials_done:,} of {row.trials_total:,} trials done"
    logger.info("Job %s runs from %s, with %s.", row.id, socket.gethostname(), done)
    # A server's jobs with no owner count as those of one owner.
    owner = None if command else Owner(row.owner or "", weight_of(row.standing))
    execute = partial(run_on_pool, pool_socket, note_wait, claimant=row.sweep_id, owner=owner)
    try:
        run_to_success(stores, lease, execute, command)
    except (EOFError, ConnectionError) as error:
        raise Died("Its Ray driver died. logs/pools.log, in the home, may say why.") from error


def run_to_success(
    stores: Stores, lease: Lease, execute: Executor, command: SweepCommand | None
) -> None:
    started, row = time.monotonic(), stores.jobs.get(lease.job_id)
    job = (command.tables if command else stores.datasets).prepare(Spec.parse(row.spec))
    output = run_stored(stores, lease, job, execute)
    with stores.files.stage() as folder:
        output.save(folder)
        if command:
            command.deliver(stores.sweeps.point_of(row.id), folder)
        seconds = row.seconds_used + time.monotonic() - started
        stores.leases.succeed(lease, output, folder, seconds_used=seconds)
