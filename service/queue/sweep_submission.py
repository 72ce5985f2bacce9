"""Accepting a sweep. All its jobs are checked before any is stored."""

from anyio.to_thread import run_sync

from rolltune.service.queue.pools import Pools
from rolltune.service.queue.submission import check_size, offered_share
from rolltune.service.store.stores import Stores
from rolltune.service.store.sweeps import sweep_hash
from rolltune.service.store.tokens import Caller
from rolltune.service.work import sweeps
from rolltune.service.work.forks import Forks
from rolltune.tuners.sweeps.grid import SweepSpec


async def submit_sweep(
    stores: Stores, forks: Forks, pools: Pools, request: SweepSpec, key: str | None, by: Caller
) -> str:
    """Check and queue a sweep, and return its id. A repeated `key` gives the same id."""
    if key and (earlier := await run_sync(stores.sweeps.submitted_with, key, sweep_hash(request))):
        return earlier
    await run_sync(stores.jobs.check_room, stores.settings.max_queued_jobs)
    await run_sync(stores.tokens.check_cap, by.name, request.size)
    for size in await forks.call(sweeps.asked_resources, request):
        await check_size(pools, size)
    checks, takers = await forks.call(sweeps.check_sweep, request)
    shares = {cpus: await offered_share(pools, cpus) for cpus in takers}
    return await forks.call(sweeps.add_sweep, request, checks, shares, key, by)
