import os
import sys
from unittest.mock import patch

import pytest
import ray

from rolltune.roll import InputError
from rolltune.tuners import tune
from rolltune.tuners.executors.ray.cluster import DRIVER_ENVIRONMENT, RayCluster
from rolltune.tuners.executors.ray.driver import connected
from rolltune.tuners.executors.ray.feed import Feed
from rolltune.tuners.scheduling import sizing
from rolltune.tuners.scheduling.scheduler import Scheduler
from support.tables import payments

pytestmark = pytest.mark.system


def tuned(**options):
    rows = payments()
    return tune(rows.drop(columns="fraud"), rows["fraud"], **{"fpr": 0.05, "trials": 3} | options)


def tuned_unnoticed(capfd, **options):
    """Checks the caller's environment and output, both during the job and after it."""
    before, seen, record = (dict(os.environ), sys.stdout), [], Scheduler.record

    def look_and_record(*arguments):
        seen.append((dict(os.environ), sys.stdout))
        record(*arguments)

    capfd.readouterr()
    with patch.object(Scheduler, "record", look_and_record):
        output = tuned(**options)
    assert seen and all(state == before for state in [*seen, (dict(os.environ), sys.stdout)])
    assert capfd.readouterr() == ("", "")
    return output


def test_it_starts_a_ray_of_its_own_each_time_and_leaves_its_caller_as_it_was(capfd):
    with pytest.raises(InputError, match="no Ray node has more than"):
        tuned(resources={"cpus": 1000})
    options = {"methods": ["cslr", "cslr-ratio", "roll-blend"]}
    assert tuned_unnoticed(capfd, **options).trials == tuned(executor="local", **options).trials
    assert not ray.is_initialized()


@pytest.mark.skipif(os.cpu_count() < 2, reason="Two workers need two CPUs.")
def test_on_the_callers_ray_both_workers_last_to_the_final_round(monkeypatch, capfd):
    complete, workers = Feed.on_trial_complete, []

    def note_the_worker(searcher, trial_id, result=None, error=False):
        if result and "outcome" in result:
            workers.append(result["pid"])
        complete(searcher, trial_id, result, error)

    monkeypatch.setattr(Feed, "on_trial_complete", note_the_worker)
    monkeypatch.setattr(sizing, "_WORTH_SHARING_SECONDS", 0)
    with (
        RayCluster() as cluster,
        patch.dict(os.environ, DRIVER_ENVIRONMENT | cluster.credentials),
        connected(cluster.wait_for_endpoint()),
    ):
        tuned_unnoticed(capfd, methods=["roll"], trials=24)
        assert ray.is_initialized()
        with pytest.raises(InputError, match="no Ray node has more than"):
            tuned(resources={"cpus": 1000})
    assert len(workers) == 6 + 1
    assert len(set(workers[-5:])) == 2
