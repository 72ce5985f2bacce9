"""Several people's jobs in one queue."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from rolltune.service.queue import runner
from rolltune.service.queue.preemption import Rank, giving_way
from rolltune.service.settings import Settings
from rolltune.service.store.errors import QueueFull
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import Origin
from rolltune.service.store.stores import open_stores
from rolltune.service.store.sweeps import new_sweep
from rolltune.service.store.tokens import Caller, Role
from rolltune.tuners.executors.ray.shares import Node
from rolltune.tuners.spec import Spec
from rolltune.tuners.sweeps.grid import SweepSpec

ANA, BEN, ROOT = Caller("ana", Role.MEMBER), Caller("ben", Role.MEMBER), Caller("root", Role.ADMIN)


def submit(stores, by, priority=0):
    spec = Spec.parse({"label": "y", "priority": priority})
    row = CheckedJob(spec, [], "t").row(Origin.SERVER, spec, "home", by)
    return stores.jobs.submit(row, spec, 99)


def submit_sweep(stores, by, jobs):
    request = SweepSpec.parse({"base": {"label": "y"}, "grid": {"seed": [*range(jobs)]}})
    points, sweep = request.points(str), new_sweep(request, Origin.SERVER, "home")
    return stores.sweeps.add(sweep, points, [CheckedJob(p.spec, [], "t") for p in points], 99, by)


def take_next(stores):
    return stores.leases.take(stores.leases.next_for(None, ()).id).job_id


def test_owners_take_turns_and_only_an_admins_priority_passes_others(stores):
    first, second, urgent = submit(stores, ANA), submit(stores, ANA), submit(stores, ANA, 9)
    patient, early, late = submit(stores, BEN, -1), submit(stores, BEN), submit(stores, BEN)
    admins = submit(stores, ROOT, 1)
    expected = [admins, urgent, early, first, late, second, patient]
    assert stores.leases.waiting() == expected
    assert [take_next(stores) for _ in expected] == expected
    assert stores.leases.places() == {"ana": 3, "ben": 3, "root": 1}


def test_owners_also_take_turns_with_a_single_place(stores):
    jobs = {by: [submit(stores, by, 5 * (by is ANA)) for _ in range(2)] for by in (BEN, ANA)}
    for pair in zip(jobs[BEN], jobs[ANA], strict=True):
        for job_id in pair:
            assert take_next(stores) == job_id
            stores.jobs.cancel(job_id)


def test_a_cap_counts_a_sweeps_jobs_and_holds_when_submissions_race(stores):
    stores.tokens.add("ana", Role.MEMBER, max_jobs=3)
    with pytest.raises(QueueFull, match="would make 4"):
        submit_sweep(stores, ANA, 4)
    stores.sweeps.cancel(sweep := submit_sweep(stores, ANA, 3))
    with ThreadPoolExecutor(8) as pool:
        tries = [pool.submit(submit, stores, ANA) for _ in range(8)]
    assert Counter(type(one.exception()) for one in tries) == {type(None): 3, QueueFull: 5}
    with pytest.raises(QueueFull):
        stores.sweeps.run_again(sweep, most_queued=99)
    for one in tries:
        if not one.exception():
            stores.jobs.cancel(one.result())
    stores.sweeps.run_again(sweep, most_queued=99)
    assert len(stores.jobs.summaries(99, None, "queued", "ana")) == 3


def test_a_lone_job_gives_way_before_a_sweep_with_many_running():
    ranks = [rank(ANA, claimant="lone"), *[rank(ANA, claimant="sweep")] * 3]
    assert giving_way(ranks, rank(BEN), Counter({"ana": 2})) == "lone"


def test_a_job_with_no_place_holds_up_no_other_owners_sweep(home, monkeypatch):
    stores = open_stores(Settings(home=home, max_running_jobs=2))
    monkeypatch.setattr(runner, "Fork", Mock())
    queue, nodes = runner.Runner(stores, Mock()), (Node("n", "", 64, 0),)
    submit(stores, BEN)
    submit_sweep(stores, ANA, 5)
    submit(stores, BEN)
    while queue._admit_one(nodes):
        pass
    running = stores.jobs.summaries(9, None, "running")
    assert Counter(job.owner for job in running) == {"ana": 5, "ben": 1}


def rank(by, priority=0, claimant="waiting"):
    return Rank(claimant, by.name, by.standing(priority), priority)


@pytest.mark.parametrize(
    ("running", "waiting", "expected"),
    [
        ([(ANA, 0), (ANA, 0), (ANA, 5)], (BEN, 0), "1"),
        ([(ANA, 0), (ANA, 0), (BEN, 0)], (BEN, 0), None),
        ([(ANA, 0)], (BEN, 99), None),
        ([(ANA, 0), (BEN, 0)], (BEN, 99), "1"),
        ([(ANA, 99)], (ROOT, 1), "0"),
        ([(ROOT, 1), (ROOT, 1)], (BEN, 0), None),
        ([(ANA, -1)], (BEN, 0), "0"),
    ],
)
def test_a_job_gives_way_to_its_owner_to_an_admin_or_for_fairness(running, waiting, expected):
    ranks = [rank(*one, claimant=str(number)) for number, one in enumerate(running)]
    assert giving_way(ranks, rank(*waiting), Counter(r.owner for r in ranks)) == expected
