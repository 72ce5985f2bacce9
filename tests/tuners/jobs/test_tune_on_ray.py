import ctypes
import math
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import patch

import psutil
import pytest
import ray
import sklearn  # noqa: F401 (its import sets a variable, which must not be blamed on `tune`)

from rolltune.roll import InputError, RolltuneError
from rolltune.roll.data.columns.features import Features
from rolltune.roll.training.deadline import check_deadline
from rolltune.tuners import tune
from rolltune.tuners.executors import open_executor
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.executors.ray import fair_queue, feed, interruptions, liveness
from rolltune.tuners.executors.ray.cluster import DRIVER_ENVIRONMENT, RayCluster
from rolltune.tuners.executors.ray.driver import connected
from rolltune.tuners.executors.ray.feed import Feed
from rolltune.tuners.executors.ray.worker import Worker
from rolltune.tuners.methods import METHODS
from rolltune.tuners.scheduling import sizing
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.scheduling.time_limit import TimeLimit
from rolltune.tuners.spec import Resources
from rolltune.tuners.worker.gpu import Gpu
from rolltune.tuners.worker.tasks import OUT_OF_TIME, Refit
from support.product import ONE_SPLIT, wait_for
from support.tables import payments, prepared

pytestmark = pytest.mark.system


def tuned(**options):
    rows, usual = payments(), {"fpr": 0.05, "trials": 3} | ONE_SPLIT
    return tune(rows.drop(columns="fraud"), rows["fraud"], **usual | options)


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


def test_it_starts_its_own_ray_each_time_and_leaves_its_caller_as_it_was(capfd, brief_training):
    with pytest.raises(InputError, match="no Ray node has more than"):
        tuned(resources={"cpus": 1000})
    options = {"methods": ["cslr", "cslr-ratio", "roll-blend", "ensemble"]}
    options["split"] = {"outer_folds": 2, "folds": 2}
    assert tuned_unnoticed(capfd, **options).trials == tuned(executor="local", **options).trials
    assert not ray.is_initialized()


@pytest.fixture(scope="module")
def callers_ray():
    with (
        patch.dict(os.environ, RAY_OVERRIDE_RESOURCES='{"GPU": 1}'),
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
    tuned_unnoticed(capfd, methods=["roll"], trials=24)
    assert ray.is_initialized()
    with pytest.raises(InputError, match="no Ray node has more than"):
        tuned(resources={"cpus": 1000})
    assert len(workers) == 6 + 1
    assert len(set(workers[-5:])) == 2


def test_jobs_in_threads_share_a_table_until_they_end_and_a_stuck_task_is_overdue_but_not_silent(
    callers_ray, monkeypatch, caplog
):
    size = {"cpus": int(ray.cluster_resources()["CPU"])}
    job = {"methods": ["cslr"], "trials": 1, "resources": size}
    problems = [prepared(**job, seed=seed, split={"outer_folds": 2}).problem for seed in (1, 2)]
    stuck = Scheduler(prepared(**job, **ONE_SPLIT, time_limit_s=1e-9).problem)
    put, run, stored = ray.put, Worker._run, {}

    def note_what_is_put(value):
        stored[(reference := put(value)).hex()] = type(value)
        return reference

    def hang_with_the_gil(worker, work):
        return run(worker, work) if work.seconds == math.inf else ctypes.PyDLL(None).pause()

    monkeypatch.setattr(ray, "put", note_what_is_put)
    monkeypatch.setattr(Worker, "_run", hang_with_the_gil)
    monkeypatch.setattr(TimeLimit, "seconds_for", lambda *_: 0)
    monkeypatch.setattr(interruptions, "_OVERDUE_S", 3)
    monkeypatch.setattr(liveness, "PROBE_EVERY_S", 0.1)
    with open_executor("ray", Resources(**size)) as execute, ThreadPoolExecutor() as threads:
        list(threads.map(execute, on_ray := [*map(Scheduler, problems)]))
        assert list(stored.values()).count(Features) == 1
        # Ray counts a reference for as long as any process holds the object.
        counts = ray._private.worker.global_worker.core_worker.get_all_reference_counts
        wait_for(lambda: stored.keys().isdisjoint(counts()))
        execute(stuck)
    assert stuck.delivered.searches["cslr"].ending == OUT_OF_TIME
    assert "is being replaced" not in caplog.text
    monkeypatch.undo()
    for there in on_ray:
        run_locally(here := Scheduler(there.problem))
        assert here.outer[2].best_trials() == there.outer[2].best_trials()
        assert here.delivered.best_trials() == there.delivered.best_trials()


@pytest.mark.skipif(os.cpu_count() < 2, reason="Two workers need two CPUs.")
@pytest.mark.parametrize("heeds", [True, False])
def test_a_newcomer_takes_a_busy_worker_which_is_killed_only_if_its_task_does_not_stop(
    callers_ray, monkeypatch, tmp_path, heeds
):
    size = {"cpus": int(ray.cluster_resources()["CPU"]) // 2}
    job = {"trials": 1, "resources": size} | ONE_SPLIT
    long = Scheduler(prepared(**job, methods=["cslr", "cslr-ratio"], seed=1).problem)
    small = Scheduler(prepared(**job, methods=["cslr"], seed=2).problem)
    run, add, released = Worker._run, fair_queue.FairQueue.add, tmp_path / "released"

    def run_slowly(worker, work):
        from rolltune.tuners.worker.evaluate import train

        def train_once_released(name, rows, context, configurations):
            (tmp_path / f"{context.seed}-{os.getpid()}").touch()
            while context.seed == 1 and not released.exists():
                if heeds:
                    check_deadline()
                time.sleep(0.01)
            return train(name, rows, context, configurations)

        with patch("rolltune.tuners.worker.evaluate.train", train_once_released):
            return run(worker, work)

    def workers_of(seed):
        return {file.name.partition("-")[2] for file in tmp_path.glob(f"{seed}-*")}

    monkeypatch.setattr(Worker, "_run", run_slowly)
    # An executor's jobs would otherwise count as one.
    monkeypatch.setattr(fair_queue.FairQueue, "add", lambda queue, job, *_: add(queue, job))
    if not heeds:
        monkeypatch.setitem(interruptions._GRACE_S, interruptions.Cause.PREEMPTED, 0.5)
    with open_executor("ray", Resources(**size)) as execute, ThreadPoolExecutor() as threads:
        try:
            held = threads.submit(execute, long)
            wait_for(lambda: len(workers_of(1)) == 2)
            before = workers_of(1)
            execute(small)
        finally:
            released.touch()
        held.result()
    assert len(workers_of(2)) == 1 and (workers_of(2) <= before) == heeds
    run_locally(here := Scheduler(long.problem))
    assert len(here.delivered.best_trials()) == 2
    assert here.delivered.best_trials() == long.delivered.best_trials()


def test_a_fault_of_the_callers_driver_reaches_the_job(callers_ray, monkeypatch):
    monkeypatch.setattr(Feed, "plan_step", lambda *_: 1 / 0)
    with pytest.raises(RolltuneError, match=r"driver has stopped\. division by zero"):
        tuned(methods=["cslr"], trials=1, **ONE_SPLIT)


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


def pretend_cuda(monkeypatch, folder, breaks=lambda _task: False):
    """CSLR gains from a GPU, and workers that Ray gives one pretend to use it, with no torch.

    Returns a function that lists each task begun, as (method, process, whether it had a GPU).
    """
    run, journal = Worker._run, folder / "tasks"

    class Pretended(Gpu):
        is_present = True

        def room_beside(self, rows):
            return 1 << 40

        def check(self):
            self.is_broken = True

    def run_pretending(worker, work):
        from rolltune.tuners.worker.evaluate import train

        def train_on_the_cpu(name, rows, context, configurations):
            if context.device == "cuda" and breaks(work.task):
                raise RuntimeError("CUDA error: an illegal memory access was encountered")
            return train(name, rows, replace(context, device="cpu"), configurations)

        with journal.open("a") as file:
            print(work.task.method, os.getpid(), int(bool(ray.get_gpu_ids())), file=file)
        with (
            patch("rolltune.tuners.worker.gpu.Gpu", Pretended),
            patch("rolltune.tuners.worker.evaluate.train", train_on_the_cpu),
        ):
            return run(worker, work)

    monkeypatch.setattr(Worker, "_run", run_pretending)
    monkeypatch.setitem(METHODS, "cslr", replace(METHODS["cslr"], scorer="deep"))
    return lambda: [(m, pid, gpu == "1") for m, pid, gpu in map(str.split, journal.open())]


def test_one_job_has_workers_of_two_sizes_and_replaces_one_whose_cuda_fails(
    callers_ray, monkeypatch, tmp_path, caplog
):
    job = {"methods": ["cslr", "cslr-ratio"]} | ONE_SPLIT
    expected = tuned(**job, executor="local")
    monkeypatch.setattr(fair_queue, "_ATTEMPTS_THAT_BREAK", 2)
    begun = pretend_cuda(monkeypatch, tmp_path, lambda task: isinstance(task, Refit))
    output = tuned(**job)
    assert output.spec.resources == Resources(gpus_by_need=0.25)
    assert output.trials == expected.trials
    assert {(t.method, t.device) for t in output.trials} == {
        ("cslr", "cuda:0"),
        ("cslr-ratio", "cpu"),
    }
    assert not any(has_gpu for method, _, has_gpu in begun() if method == "cslr-ratio")
    # The refit broke two workers, and was then given to a CPU.
    *_, first, second, third = (rest for method, *rest in begun() if method == "cslr")
    assert [first[1], second[1], third[1]] == [True, True, False] and first[0] != second[0]
    wait_for(lambda: not any(psutil.pid_exists(int(pid)) for pid, _ in (first, second)))
    assert output.methods["cslr"] == expected.methods["cslr"]
    assert caplog.text.count("so its worker is replaced") == 2
    assert "It failed on a GPU. RuntimeError: CUDA error: an illegal" in output.warnings[0]


def test_a_job_does_without_a_gpu_that_another_program_holds(callers_ray, monkeypatch, tmp_path):
    begun = pretend_cuda(monkeypatch, tmp_path)
    monkeypatch.setattr(feed, "_STUCK_AFTER_S", 1)
    monkeypatch.setattr(feed, "_FOR_ROOM_S", 0)
    wait_for(lambda: ray.available_resources().get("GPU") == 1)
    (held := ray.util.placement_group([{"GPU": 1}])).wait()
    try:
        output = tuned(methods=["cslr"], **ONE_SPLIT)
    finally:
        ray.util.remove_placement_group(held)
    assert len(output.trials) == 3 and not any(has_gpu for *_, has_gpu in begun())
    assert output.warnings[0].endswith("It could get no GPU. Other work holds the cluster.")
