import ctypes
import math
import os
import signal
import sys
import time
from unittest.mock import patch

import psutil
import pytest
import ray

from rolltune.roll import InputError, RolltuneError
from rolltune.tuners import tune
from rolltune.tuners.executors.ray import interruptions, liveness
from rolltune.tuners.executors.ray.cluster import DRIVER_ENVIRONMENT, RayCluster
from rolltune.tuners.executors.ray.driver import _LocalJob, connected, run_queue
from rolltune.tuners.executors.ray.fair_queue import FairQueue
from rolltune.tuners.executors.ray.feed import Feed
from rolltune.tuners.executors.ray.worker import Worker
from rolltune.tuners.scheduling import sizing
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Resources
from rolltune.tuners.worker.tasks import OUT_OF_TIME, Fitted
from support.product import ONE_SPLIT, wait_for
from support.tables import payments, prepared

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
    options = {"methods": ["cslr", "cslr-ratio", "roll-blend", "ensemble"]}
    assert tuned_unnoticed(capfd, **options).trials == tuned(executor="local", **options).trials
    assert not ray.is_initialized()


@pytest.fixture(scope="module")
def callers_ray():
    with (
        RayCluster() as cluster,
        patch.dict(os.environ, DRIVER_ENVIRONMENT | cluster.credentials),
        connected(cluster.wait_for_endpoint()),
    ):
        yield


@pytest.mark.skipif(os.cpu_count() < 2, reason="Two workers need two CPUs.")
def test_on_the_callers_ray_both_workers_last_to_the_final_round(callers_ray, monkeypatch, capfd):
    complete, workers = Feed.on_trial_complete, []

    def note_the_worker(searcher, trial_id, result=None, error=False):
        if result and "outcome" in result:
            workers.append(result["pid"])
        complete(searcher, trial_id, result, error)

    monkeypatch.setattr(Feed, "on_trial_complete", note_the_worker)
    monkeypatch.setattr(sizing, "_WORTH_SHARING_SECONDS", 0)
    tuned_unnoticed(capfd, methods=["roll"], trials=24, **ONE_SPLIT)
    assert ray.is_initialized()
    with pytest.raises(InputError, match="no Ray node has more than"):
        tuned(resources={"cpus": 1000})
    assert len(workers) == 6 + 1
    assert len(set(workers[-5:])) == 2


def test_an_ended_jobs_rows_are_freed_and_a_stuck_task_is_overdue_but_not_silent(
    callers_ray, monkeypatch
):
    size = {"cpus": int(ray.cluster_resources()["CPU"])}
    short, stuck = (
        Scheduler(prepared(methods=["cslr"], trials=1, resources=size, **keys).problem)
        for keys in ({}, {"time_limit_s": 1e-9})
    )
    queue, waits, run = FairQueue(is_endless=False), [], Worker._run
    queue.add(job := _LocalJob(short))
    rows = job.problem.hex()
    del job

    class Stuck(_LocalJob):
        def take(self, count):
            # Ray counts a reference for as long as any process holds the object.
            counts = ray._private.worker.global_worker.core_worker.get_all_reference_counts()
            assert time.monotonic() < patience, "The ended job's rows are still held."
            return [] if rows in counts else super().take(count)

        def explain_wait(self, waiting):
            waits.append(waiting.reason)

    def hang_with_the_gil(worker, work):
        return run(worker, work) if work.seconds == math.inf else ctypes.PyDLL(None).pause()

    monkeypatch.setattr(Worker, "_run", hang_with_the_gil)
    monkeypatch.setattr(stuck.time_limit, "seconds_for", lambda _task: 0)
    monkeypatch.setattr(interruptions, "_OVERDUE_S", 3)
    monkeypatch.setattr(liveness, "PROBE_EVERY_S", 0.1)
    queue.add(Stuck(stuck), stuck.time_limit)
    patience = time.monotonic() + 120
    run_queue(queue, Resources(**size))
    assert isinstance(short.delivered.searches["cslr"].ending, Fitted)
    assert stuck.delivered.searches["cslr"].ending == OUT_OF_TIME
    assert not any("is being replaced" in str(reason) for reason in waits)


def test_a_stopped_worker_is_named_and_replaced(callers_ray, monkeypatch, caplog, tmp_path):
    marker, run = tmp_path / "stopped", Worker._run

    def stop_once(worker, work):
        if not marker.exists():
            marker.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGSTOP)
        return run(worker, work)

    monkeypatch.setattr(Worker, "_run", stop_once)
    monkeypatch.setattr(liveness, "PROBE_EVERY_S", 0.1)
    job = {"methods": ["cslr"], "trials": 1}
    assert tuned(**job).methods["cslr"].test == tuned(**job, executor="local").methods["cslr"].test
    assert "The job waits. A worker on 127.0.0.1 does not answer. It is being" in caplog.text
    wait_for(lambda: not psutil.pid_exists(int(marker.read_text())))


def test_a_failed_tasks_traceback_is_logged_where_its_job_runs(callers_ray, monkeypatch, caplog):
    run = Worker._run

    def fail_to_train(worker, work):
        with patch("rolltune.tuners.worker.evaluate.train", lambda *_: 1 / 0):
            return run(worker, work)

    monkeypatch.setattr(Worker, "_run", fail_to_train)
    with caplog.at_level("DEBUG", "rolltune"), pytest.raises(RolltuneError, match="ZeroDivision"):
        tuned(methods=["cslr"], trials=1)
    assert "Traceback" in caplog.text and "in _validate" in caplog.text
