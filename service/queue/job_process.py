"""One job's process. It reads the table, searches and concludes; a pool's workers train."""

import logging
from functools import lru_cache, partial
from pathlib import Path

from rolltune.service.store.leases import Lease
from rolltune.service.store.stores import Stores
from rolltune.service.work.execution import run_stored
from rolltune.service.work.forks import Died
from rolltune.tuners.executors.ray.messages import Waiting
from rolltune.tuners.executors.ray.pool import run_on_pool
from rolltune.tuners.spec import Spec

logger = logging.getLogger(__name__)


def run_job(stores: Stores, lease: Lease, pool_socket: Path) -> None:
    job = stores.datasets.prepare(Spec.parse(stores.jobs.get(lease.job_id).spec))

    # The same reason may be reported many times in a row, so the cache skips the repeated writes.
    @lru_cache(1)
    def note_wait(waiting: Waiting) -> None:
        stores.leases.note_wait(lease, waiting.reason)
        if waiting.is_fault:
            logger.warning("Job %s waits. %s", lease.job_id, waiting.reason)

    try:
        output = run_stored(stores, lease, job, partial(run_on_pool, pool_socket, note_wait))
    except (EOFError, ConnectionError) as error:
        raise Died("Its Ray driver died. The server's logs/pools.log may say why.") from error
    with stores.files.stage() as folder:
        output.save(folder)
        stores.leases.succeed(lease, output, folder)
