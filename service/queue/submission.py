"""Accepting a job. It is checked in full before it is stored."""

import anyio
from anyio.to_thread import run_sync

from rolltune.roll.errors import InputError
from rolltune.service.queue.pools import Pools
from rolltune.service.store.schema import Origin
from rolltune.service.store.stores import Stores
from rolltune.service.store.tokens import Caller
from rolltune.service.work import table_work
from rolltune.service.work.extension import queue_extension
from rolltune.service.work.forks import Forks
from rolltune.tuners.executors.ray.cluster import ClusterView
from rolltune.tuners.executors.ray.shares import Claim
from rolltune.tuners.preparation.earlier_job import starting_from
from rolltune.tuners.preparation.extension_spec import refuse_if_extended
from rolltune.tuners.results import Result
from rolltune.tuners.scheduling.sizing import total_trials
from rolltune.tuners.spec import Resources, Spec

_RAY_TIMEOUT_S = 20


async def submit(
    stores: Stores, forks: Forks, pools: Pools, request: Spec, key: str | None, by: Caller
) -> str:
    """Check and queue a job, and return its id. A repeated idempotency `key` gives the same id."""
    jobs, settings = stores.jobs, stores.settings
    refuse_if_extended(request)
    if key and (earlier := await run_sync(jobs.submitted_with, key, request)):
        return earlier
    spec = await run_sync(_within_limits, stores, request, by)
    await check_size(pools, spec.resources)
    checked = await forks.call(table_work.check_job, spec)
    if checked.takes_offer(spec.resources):
        checked = checked.with_gpus_by_need(await offered_share(pools, spec.resources.cpus))
    row = checked.row(Origin.SERVER, request, settings.mlflow_destination, by)
    row.idempotency_key = key
    return await run_sync(jobs.submit, row, request, settings.max_queued_jobs)


async def submit_extension(
    stores: Stores,
    forks: Forks,
    pools: Pools,
    job_id: str,
    request: Spec,
    key: str | None,
    by: Caller,
) -> str:
    """As `submit`, for a `request` from `extension_spec`, which extends the job `job_id`."""
    if key and (earlier := await run_sync(stores.jobs.submitted_with, key, request)):
        return earlier
    spec = await run_sync(_within_limits, stores, request, by)
    await check_size(pools, spec.resources)
    return await forks.call(queue_extension, job_id, spec, key, by)


def _within_limits(stores: Stores, spec: Spec, by: Caller) -> Spec:
    settings = stores.settings
    stores.datasets.require(spec.dataset, "dataset")
    settings.check_trials(total_trials(spec))
    stores.jobs.check_room(settings.max_queued_jobs)
    stores.tokens.check_cap(by.name, 1)
    if spec.start_from is None:
        return spec
    earlier = stores.jobs.find(spec.start_from)
    if earlier is None or earlier.origin != Origin.SERVER or earlier.result is None:
        raise InputError(f"start_from: No job with the id {spec.start_from!r} has succeeded.")
    return starting_from(spec, Result.model_validate(earlier.result))


async def check_size(pools: Pools, asked: Resources) -> None:
    """Raises `InputError` if no worker of that size fits on the embedded cluster.

    An external cluster may still grow, so there the job waits instead.
    """
    if pools.is_embedded and (asked.cpus, asked.gpus) != (1, 0):
        view = await _view(pools)
        if shortfall := view and Claim(asked.cpus, asked.gpus).shortfall(view.nodes):
            raise InputError(shortfall)


async def offered_share(pools: Pools, cpus: int) -> float:
    if not pools.is_embedded:
        await _view(pools)
    return await run_sync(pools.offered_share, cpus)


async def _view(pools: Pools) -> ClusterView | None:
    with anyio.move_on_after(_RAY_TIMEOUT_S):
        while pools.view is None:
            await anyio.sleep(0.1)
    return pools.view
