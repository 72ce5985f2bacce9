from datetime import timedelta

import pytest

from rolltune.service.settings import Settings
from rolltune.service.store import leases
from rolltune.service.store.errors import LeaseLost
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import Origin
from rolltune.service.store.stores import open_stores
from rolltune.tuners.executors.ray.shares import Node
from rolltune.tuners.results import Trial
from rolltune.tuners.spec import Spec

SPEC = Spec.parse({"label": "y", "methods": ["cslr"]})
TRIAL = Trial(method="cslr", number=0, params={}, state="failed")


@pytest.fixture
def stores(home):
    return open_stores(Settings(home=home))


def queue(stores, **keys):
    spec = Spec.parse({"label": "y"} | keys)
    stores.jobs.add(row := CheckedJob(spec, [], "a.csv").row(Origin.SERVER, spec, "home"))
    return row.id


def test_jobs_are_taken_by_priority_and_age_but_one_that_cannot_fit_blocks_none(stores):
    old, new = queue(stores), queue(stores)
    urgent, on_gpu = queue(stores, priority=1), queue(stores, priority=9, resources={"gpus": 1})
    assert stores.leases.waiting() == [on_gpu, urgent, old, new]
    assert stores.leases.next_for([Node("n", "", 2, 0)], besides=[]).id == urgent


@pytest.mark.parametrize("ending", ["cancel", "fail"])
def test_out_of_fold_scores_are_kept_with_the_trials_until_the_job_ends(stores, ending):
    lease = stores.leases.take(job_id := queue(stores))
    first, second, other = ("cslr", 0), ("cslr", 1), ("roll", 1)
    stores.leases.add_trials(lease, SPEC, [TRIAL], 0, scores={first: b"a", second: b"b"})
    stores.leases.add_trials(lease, SPEC, [], 0, scores={first: None, second: b"c", other: b"d"})
    assert stores.jobs.scores(job_id) == {second: b"c", other: b"d"}
    stores.jobs.cancel(job_id) if ending == "cancel" else stores.leases.fail(lease, "No.")
    with pytest.raises(LeaseLost):
        stores.leases.add_trials(lease, SPEC, [], 0, scores={first: b"e"})
    assert stores.jobs.scores(job_id) == {}


def test_a_run_whose_lease_has_passed_to_another_records_nothing(stores, monkeypatch):
    job_id = queue(stores)
    with monkeypatch.context() as patch:
        patch.setattr(leases, "_TERM", timedelta(seconds=-1))
        stale = stores.leases.take(job_id)
    fresh = stores.leases.take(job_id)
    assert fresh and stores.leases.take(job_id) is None
    with pytest.raises(LeaseLost):
        stores.leases.add_trials(stale, SPEC, [TRIAL], 0)
    stores.leases.fail(stale, "Too late.")
    job = stores.jobs.get(job_id)
    assert (job.state, job.trials_done, stores.jobs.trials(job_id)) == ("running", 0, [])


def test_a_job_fails_only_if_it_keeps_crashing_with_no_trial_in_between(stores):
    job_id = queue(stores)

    def crash(times):
        for _ in range(times):
            stores.leases.note_crash(stores.leases.take(job_id), "It died.")
        return stores.jobs.get(job_id)

    crash(4)
    stores.leases.add_trials(lease := stores.leases.take(job_id), SPEC, [TRIAL], 0)
    stores.leases.release(lease)
    assert crash(4).state == "running"
    assert crash(1).error == "The job was interrupted 5 times in a row. It died."
