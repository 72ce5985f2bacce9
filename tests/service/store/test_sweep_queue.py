"""Sweeps in the job store, with no server."""

import psycopg
import pytest

from rolltune.service.queue.side_by_side import Load, has_room
from rolltune.service.settings import Settings
from rolltune.service.store.errors import QueueFull
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import JobState, Origin
from rolltune.service.store.stores import open_stores
from rolltune.service.store.sweeps import new_sweep
from rolltune.service.tracking import links
from rolltune.service.work.sweeps import conclude_sweep
from rolltune.tuners.results import Result, Trial
from rolltune.tuners.spec import Spec
from rolltune.tuners.sweeps.grid import SweepSpec
from support.product import wait_for

SPEC = {"label": "y", "methods": ["cslr"], "trials": 4}


def add_sweep(stores, jobs, origin=Origin.SERVER, rows=None):
    request = SweepSpec.parse({"base": SPEC, "grid": {"seed": [*range(jobs)]}})
    points = request.points(str)
    sizes = rows or [0] * jobs
    checks = [CheckedJob(p.spec, [], "t", 0, n) for p, n in zip(points, sizes, strict=True)]
    return stores.sweeps.add(new_sweep(request, origin, "home"), points, checks, 2)


def add_job(stores):
    spec = Spec.parse(SPEC)
    return stores.jobs.submit(CheckedJob(spec, [], "t").row(Origin.SERVER, spec, "home"), spec, 2)


def take_next(leases):
    return leases.take(leases.next_for(None, ()).id)


def test_a_sweep_is_one_entry_of_the_queue_and_takes_turns(stores):
    sweep, job = add_sweep(stores, 50), add_job(stores)
    assert stores.leases.waiting() == [sweep, job]
    with pytest.raises(QueueFull):
        add_sweep(stores, 1)
    assert len(stores.sweeps.newest(9, None, None)) == 1
    first, second = stores.sweeps.job_ids(sweep)[:2]
    assert [take_next(stores.leases).job_id for _ in range(2)] == [first, job]
    later = add_job(stores)
    assert [take_next(stores.leases).job_id for _ in range(2)] == [second, later]
    assert stores.leases.next_for(None, besides=[sweep]) is None
    assert stores.leases.running_width(sweep) == 2
    for most, workers in [(100, [48]), (7, [5]), (2, [])]:
        assert [*stores.leases.backlog(8, lambda _bytes, most=most: most).values()] == workers


def test_a_server_and_a_command_leave_each_others_jobs_alone(stores):
    sweep, job = add_sweep(stores, 1, Origin.COMMAND), add_job(stores)
    assert stores.leases.waiting() == [job]
    assert [len(stores.leases.backlog(slots, lambda _bytes: 9)) for slots in (0, 1)] == [0, 1]
    assert stores.leases.of_sweep(sweep).waiting() == [sweep]
    assert stores.sweeps.submitted(sweep) is None


def test_a_job_that_is_run_again_keeps_its_trials_unless_they_all_failed(stores):
    sweep, spec = add_sweep(stores, 3), Spec.parse(SPEC)
    for state in ("succeeded", "failed"):
        lease = take_next(stores.leases)
        trial = Trial(method="cslr", number=0, params={"l2": 1}, state=state)
        stores.leases.add_trials(lease, spec, [trial], 1)
        stores.leases.add_trials(lease, spec, [trial], 1, outer_fold=1)
        stores.leases.fail(lease, "No luck.")
    before = stores.sweeps.job_ids(sweep)
    for _ in range(2):
        stores.sweeps.run_again(sweep)
    after = stores.sweeps.job_ids(sweep)
    assert [old == new for old, new in zip(before, after, strict=True)] == [False, False, True]
    assert [stores.jobs.get(job).trials_done for job in after] == [1, 0, 0]
    assert [len(stores.jobs.trials(job)) for job in after] == [1, 0, 0]
    assert [len(stores.jobs.outer_trials(job)) for job in after] == [1, 0, 0]
    assert stores.sweeps.progress(sweep).counts[JobState.QUEUED] == 3
    assert stores.jobs.summary(before[0]) is None and stores.sweeps.get(sweep).attempt == 2


def test_the_time_left_weighs_the_tables_and_counts_the_jobs_that_run(stores, small_output):
    sweep = add_sweep(stores, 4, rows=[5000, 5000, 5000, 35_000])
    assert stores.sweeps.progress(sweep).seconds_left is None
    first, *_ = (take_next(stores.leases) for _ in range(3))
    result = Result.model_validate_json((small_output / "result.json").read_text())
    with stores.files.stage() as folder:
        folder.mkdir()
        stores.leases.succeed(first, result, folder, seconds_used=10)
    # The last job counts as four. Two run at a time, and each takes 10 s.
    progress = stores.sweeps.progress(sweep)
    assert (progress.share_done, progress.seconds_left) == pytest.approx((1 / 7, 30))


def test_an_answer_is_dropped_if_the_sweep_was_run_again_meanwhile(stores, monkeypatch):
    # No mirror runs here, so no link to MLflow will come.
    monkeypatch.setattr(links, "_PATIENCE_S", 0)
    sweep = add_sweep(stores, 1)
    stores.sweeps.cancel(sweep)
    (read,) = stores.sweeps.to_conclude()
    stores.sweeps.run_again(sweep)
    stores.sweeps.cancel(sweep)
    with stores.files.stage() as folder:
        folder.mkdir()
        stores.sweeps.conclude(read, folder, "Stale.", has_results=False)
    assert stores.sweeps.get(sweep).headline is None
    conclude_sweep(stores, sweep)
    answered = stores.sweeps.get(sweep)
    assert (answered.state, answered.headline) == ("cancelled", "No job of this sweep succeeded.")
    report = stores.sweeps.folder(answered) / "report.html"
    assert report.exists()
    stores.sweeps.delete(sweep)
    assert not report.exists() and not stores.jobs.summaries(9, None, None)


@pytest.mark.parametrize(
    ("load", "workers", "jobs"),
    [
        (Load(12, 0, False), 2, 4),
        (Load(12, 0, False), 256, 43),
        (Load(1, 0, False), 256, 128),
        (Load(12, 0, True), 2, 1),
        (Load(12, 0, True), 40, 3),
        (Load(12, 1 << 50, False), 256, 1),
    ],
)
def test_a_sweep_runs_as_many_jobs_as_the_workers_need_and_memory_allows(load, workers, jobs):
    assert next(n for n in range(200) if not has_room([load] * n, load, workers)) == jobs


def test_jobs_with_a_time_limit_leave_room_for_those_on_other_replicas():
    assert [has_room([], Load(12, 0, True), 30, width) for width in (12, 24)] == [True, False]


@pytest.mark.system
def test_a_sweeps_job_holds_no_connection_between_its_writes(home, postgresql):
    stores = open_stores(Settings(home=home, database_url=postgresql + "?application_name=job"))
    stores.keep_no_connections()
    assert [stores.jobs.find("none"), stores.jobs.find("none")] == [None, None]
    held = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'job'"
    with psycopg.connect(postgresql, autocommit=True) as connection:
        wait_for(lambda: not connection.execute(held).fetchall(), seconds=20)
