"""A sweep's work that takes a while: checking its jobs, and writing its answer."""

from collections.abc import Callable, Mapping

from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import UNFINISHED, JobState, Origin
from rolltune.service.store.stores import Stores
from rolltune.service.store.sweeps import new_sweep
from rolltune.service.store.tokens import NAMELESS_ADMIN, Caller
from rolltune.service.tracking.links import known_ui, wait_for_link
from rolltune.tuners.results import Result
from rolltune.tuners.scheduling.sizing import total_trials
from rolltune.tuners.spec import Resources
from rolltune.tuners.sweeps import sentences
from rolltune.tuners.sweeps.checks import check_points
from rolltune.tuners.sweeps.grid import Point, SweepSpec, naming_the_job
from rolltune.tuners.sweeps.output import write_answer
from rolltune.tuners.sweeps.result import SweepJob
from rolltune.tuners.sweeps.summary import summarise


def asked_resources(stores: Stores, request: SweepSpec) -> set[Resources]:
    return {point.spec.resources for point in _points(stores, request)}


def check_sweep(stores: Stores, request: SweepSpec) -> tuple[list[CheckedJob], set[int]]:
    """Check every job against its table. Also returns the CPUs of those that would take a GPU."""
    points, settings = _points(stores, request), stores.settings
    for point in points:
        with naming_the_job(point.number, point.name):
            settings.check_trials(total_trials(point.spec))
    checks = check_points(points, lambda spec: CheckedJob.of(stores.datasets.prepare(spec)))
    asked = zip((point.spec.resources for point in points), checks, strict=True)
    return checks, {size.cpus for size, checked in asked if checked.takes_offer(size)}


def add_sweep(
    stores: Stores,
    request: SweepSpec,
    checks: list[CheckedJob],
    shares: Mapping[int, float],
    key: str | None,
    by: Caller = NAMELESS_ADMIN,
) -> str:
    """Store a checked sweep, and return its id.

    `shares` has the share of a GPU that jobs get by need, by their workers' CPUs.
    """
    points, settings = _points(stores, request), stores.settings
    checks = with_offers(points, checks, shares.__getitem__)
    sweep = new_sweep(request, Origin.SERVER, settings.mlflow_destination)
    sweep.idempotency_key = key
    return stores.sweeps.add(sweep, points, checks, settings.max_queued_jobs, by)


def with_offers(
    points: list[Point], checks: list[CheckedJob], offered_share: Callable[[int], float]
) -> list[CheckedJob]:
    """The checks, with GPUs by need where they apply. The share is asked for by a worker's CPUs."""
    return [
        checked.with_gpus_by_need(offered_share(point.spec.resources.cpus))
        if checked.takes_offer(point.spec.resources)
        else checked
        for point, checked in zip(points, checks, strict=True)
    ]


def conclude_sweep(stores: Stores, sweep_id: str) -> None:
    """Write and store the answer of a sweep whose jobs have all ended."""
    if (sweep := stores.sweeps.get(sweep_id)) is None:
        return
    jobs = []
    for point, job in stores.sweeps.points(sweep_id):
        if job.state in UNFINISHED:
            return  # It has been run again meanwhile.
        found = job.result and Result.model_validate(job.result)
        jobs.append(SweepJob.of(point, found or None, id=job.id, state=job.state, error=job.error))
    link = wait_for_link(stores.sweeps, sweep_id, known_ui(stores.settings))
    result = summarise(sweep.name, jobs).model_copy(update={"mlflow": link})
    has_results = any(job.state == JobState.SUCCEEDED for job in jobs)
    with stores.files.stage() as folder:
        write_answer(result, folder)
        stores.sweeps.conclude(sweep, folder, sentences.headline(result), has_results=has_results)


def _points(stores: Stores, request: SweepSpec) -> list[Point]:
    return request.points(lambda dataset: stores.datasets.require(dataset, "dataset").name)
