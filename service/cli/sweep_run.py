"""`rolltune sweep`: check everything, and run the jobs from this process."""

import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path

from rolltune.roll.errors import InputError, RolltuneError
from rolltune.service.cli import display
from rolltune.service.cli.progress import SweepBar, shown
from rolltune.service.cli.sweep_summary import SweepDelivery
from rolltune.service.queue.job_process import run_to_success
from rolltune.service.queue.pools import Pools
from rolltune.service.queue.runner import Runner, start_fork_server
from rolltune.service.queue.waits import Waits
from rolltune.service.settings import Settings
from rolltune.service.store.errors import DiskFull, StoreUnavailable, explained
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import UNFINISHED, JobState, Origin
from rolltune.service.store.stores import Stores, open_stores
from rolltune.service.store.sweeps import new_sweep, sweep_hash
from rolltune.service.tracking.links import known_ui, mlflow_link
from rolltune.service.tracking.processes import start_mirror
from rolltune.service.work.sweep_command import LocalTables, SweepCommand
from rolltune.service.work.sweeps import conclude_sweep, with_offers
from rolltune.tuners.executors import check_executor
from rolltune.tuners.executors.gpu_offer import GpuOffer
from rolltune.tuners.executors.ray.cluster import private_folder
from rolltune.tuners.executors.ray.shares import Claim
from rolltune.tuners.results import MlflowLink
from rolltune.tuners.results.output_folder import RESULT
from rolltune.tuners.spec import Resources
from rolltune.tuners.sweeps import folder
from rolltune.tuners.sweeps.checks import check_points
from rolltune.tuners.sweeps.grid import Point, SweepSpec

_POLL_S, _LOCK_PATIENCE_S = 0.3, 2


def sweep_here(
    executor: str, request: SweepSpec, files: dict[str, Path], delivery: SweepDelivery
) -> None:
    check_executor(executor)
    stores, out = open_stores(Settings()), delivery.folder.resolve()
    with ExitStack() as stack:
        stack.callback(stores.locks.release_all)
        tables = LocalTables(files, stack.enter_context(stores.files.stage()))
        points = request.points(tables.name)
        running = stack.enter_context(ExitStack())
        pools = cache(partial(_started_pools, stores.settings, running))
        if sweep_id := _unfinished(stores, request, out):
            _go_on(stores, command := SweepCommand(sweep_id, tables, out), points)
        else:
            share = cache(partial(_offered_share, stores.settings, executor, pools))
            sweep_id = _added(stores, request, points, tables, delivery, share)
            command = SweepCommand(sweep_id, tables, out)
        with delivery.writing():
            folder.clear_answer(out)
        mirror = stack.enter_context(start_mirror(stores.settings, "command"))
        try:
            with shown(SweepBar()) as bar, running:
                if executor == "local":
                    _run_in_turn(stores, command, bar)
                else:
                    sizes = {point.spec.resources for point in points}
                    _run_side_by_side(stores, pools(), command, bar, sizes)
            conclude_sweep(stores, command.sweep_id)
        except KeyboardInterrupt:
            display.notices.print("Stopped. The same command will go on from here.")
            raise
        delivered = _deliver(stores, command, delivery)
        display.await_sweep_in_mlflow(stores.mirroring, command.sweep_id, mirror)
        # The sweep gets a new experiment if its first was deleted, or MLflow was late.
        if _link(stores, command.sweep_id) != delivered:
            _deliver(stores, command, delivery)
    delivery.announce("The same command will run those again.")


def _deliver(stores: Stores, command: SweepCommand, delivery: SweepDelivery) -> MlflowLink | None:
    """Copy the answer to the user's folder, and return the link to MLflow that it was given."""
    sweep, link = stores.sweeps.get(command.sweep_id), _link(stores, command.sweep_id)
    assert sweep is not None
    with delivery.writing():
        files = {name: (stores.sweeps.folder(sweep) / name).read_bytes() for name in folder.ANSWER}
        files[folder.SWEEP] = folder.with_link(files[folder.SWEEP], link)
        folder.write_files(command.out, files)
    return link


def _link(stores: Stores, sweep_id: str) -> MlflowLink | None:
    return mlflow_link(stores.sweeps.get(sweep_id), known_ui(stores.settings))


def _unfinished(stores: Stores, request: SweepSpec, out: Path) -> str | None:
    """Find and lock the same sweep to the same folder, if it has work left. Returns its id."""
    if (sweep := stores.sweeps.latest_command(out)) is None:
        return None
    # MLflow's mirror takes the lock for a moment, to see whether the command is alive.
    deadline = time.monotonic() + _LOCK_PATIENCE_S
    while not stores.locks.take(f"sweep-{sweep.id}"):
        if time.monotonic() > deadline:
            raise InputError(f"--out: Another sweep is writing to {out}.")
        time.sleep(0.1)
    ours = sweep_hash(request), stores.settings.mlflow_destination
    counts = stores.sweeps.progress(sweep.id).counts
    is_whole = sweep.has_answer and counts[JobState.SUCCEEDED] == sum(counts.values())
    lacks_its_answer = (out / folder.JOBS).exists() and not (out / folder.SWEEP).exists()
    is_same = (sweep.request_hash, sweep.mlflow_destination) == ours
    return sweep.id if is_same and (lacks_its_answer or not is_whole) else None


def _go_on(stores: Stores, command: SweepCommand, points: list[Point]) -> None:
    sweep_id = command.sweep_id
    done = set(stores.sweeps.job_ids(sweep_id, JobState.SUCCEEDED))
    lost = [
        job_id
        for point, job_id in zip(points, stores.sweeps.job_ids(sweep_id), strict=True)
        if job_id in done and not (command.folder_of(point) / RESULT).exists()
    ]
    stores.leases.of_sweep(sweep_id).release_all()
    stores.sweeps.run_again(sweep_id, also=lost)
    display.notices.print(f"Resuming, with {len(done) - len(lost):,} of {len(points):,} jobs done.")


def _added(
    stores: Stores,
    request: SweepSpec,
    points: list[Point],
    tables: LocalTables,
    delivery: SweepDelivery,
    offered_share: Callable[[int], float],
) -> str:
    delivery.check()
    with display.notices.status(f"Checking {len(points):,} jobs"):
        checks = check_points(points, lambda spec: CheckedJob.of(tables.prepare(spec)))
    checks = with_offers(points, checks, offered_share)
    warnings: dict[str, dict[str, None]] = {}
    for point, checked in zip(points, checks, strict=True):
        warnings.setdefault(point.table, {}).update(dict.fromkeys(checked.warnings))
    for table, own in warnings.items():
        if own:
            more = f" Its jobs' reports have {len(own) - 1} more." * (len(own) > 1)
            display.warn([f"{table}: {next(iter(own))}{more}"])
    sweep = new_sweep(request, Origin.COMMAND, stores.settings.mlflow_destination)
    sweep.folder = delivery.folder.resolve().as_uri()
    stores.locks.take(f"sweep-{sweep.id}")
    with delivery.writing():
        folder.clear(delivery.folder)
    return stores.sweeps.add(sweep, points, checks)


def _run_in_turn(stores: Stores, command: SweepCommand, bar: SweepBar) -> None:
    from rolltune.tuners.executors.local import run_locally

    leases = stores.leases.of_sweep(command.sweep_id)
    while (job := leases.next_for(None, besides=())) and (lease := leases.take(job.id)):
        bar.reach(**vars(stores.sweeps.progress(command.sweep_id)))
        try:
            run_to_success(stores, lease, run_locally, command)
        except Exception as error:
            if isinstance(known := explained(error), StoreUnavailable | DiskFull):
                raise
            kind = "" if isinstance(known, RolltuneError) else f"{type(known).__name__}: "
            leases.fail(lease, f"{kind}{known}")
    bar.reach(**vars(stores.sweeps.progress(command.sweep_id)))


def _started_pools(settings: Settings, stack: ExitStack) -> Pools:
    stack.callback(shutil.rmtree, sockets := private_folder(), ignore_errors=True)
    pools = stack.enter_context(closing(Pools(settings, sockets)))
    start_fork_server()
    return pools


def _offered_share(
    settings: Settings, executor: str, pools: Callable[[], Pools], cpus: int
) -> float:
    if executor == "local":
        return GpuOffer(settings.default_gpus).on_this_machine()
    if not pools().is_embedded:
        pools().wait_for_view()
    return pools().offered_share(cpus)


def _run_side_by_side(
    stores: Stores, pools: Pools, command: SweepCommand, bar: SweepBar, sizes: set[Resources]
) -> None:
    """Run them as a server would, with a queue that holds only this sweep."""
    at_the_start, has_had_ray = pools.trouble, False
    with Runner(stores, pools, command) as runner:
        while first := stores.sweeps.job_ids(command.sweep_id, *UNFINISHED, limit=1):
            if not has_had_ray and (view := pools.view):
                has_had_ray = True
                for size in () if view.can_grow else sizes:
                    if shortfall := Claim(size.cpus, size.gpus).shortfall(view.nodes):
                        raise InputError(shortfall)
            elif not has_had_ray and pools.trouble != at_the_start:
                raise RolltuneError(pools.trouble)
            waiting = Waits(stores, pools, runner).reason(stores.jobs.get(first[0]))
            bar.reach(**vars(stores.sweeps.progress(command.sweep_id)), waiting=waiting)
            time.sleep(_POLL_S)
    bar.reach(**vars(stores.sweeps.progress(command.sweep_id)))
