"""Jobs that share one server."""

from support.jobs import expected_choice, undisturbed_trials
from support.product import SMALL_JOB, anywhere, detail, wait_for
from support.tables import payments, prepared

ENDLESS = {"methods": ["roll"], "trials": 50_000}


def trials_of(api, job_id):
    assert api.wait(job_id)["state"] == "succeeded"
    return anywhere(api.trials(job_id))


def test_namesakes_with_their_own_rows_finish_beside_a_job_that_fills_the_cluster(
    server, api, small_job, tmp_path
):
    small_job = small_job | {"name": "same", "methods": ["roll-linear", "cslr"]}
    (frame := payments(seed=5)).to_csv(tmp_path / "other.csv", index=False)
    other = small_job | {"dataset": server.upload(tmp_path / "other.csv"), "methods": ["cslr"]}
    expected = [undisturbed_trials(small_job), undisturbed_trials(other, frame)]
    long = api.submit(small_job | ENDLESS)["id"]
    wait_for(lambda: api.cluster()["cpus_busy"])
    first, second = (api.submit(spec)["id"] for spec in (small_job, other))
    assert [trials_of(api, job_id) for job_id in (first, second)] == expected

    done = wait_for(lambda: api.job(long)["trials_done"])
    assert "running" in detail(server.api.get(f"/v1/jobs/{long}/result"), 409)
    assert api.cancel(long)["state"] == "cancelled"
    wait_for(lambda: not (server.descendants("rolltune-job") or api.cluster()["cpus_busy"]))
    assert done <= len(list(api.trials(long))) == api.job(long)["trials_done"] < 50_000
    assert api.cancel(first)["state"] == "succeeded"
    api.delete_job(long)


def test_jobs_reuse_warm_workers_and_outlive_the_loss_of_all(server, api, small_job, finished):
    spec = small_job | {"methods": ["roll-linear", "cslr"], "early_stopping": True}
    expected, cpus = undisturbed_trials(spec), min(api.cluster()["cpus"], 8)
    wait_for(lambda: len(server.descendants("ray::rolltune")) >= cpus)
    workers = server.descendants("ray::rolltune")
    assert trials_of(api, api.submit(spec)["id"]) == expected
    assert set(workers) & set(server.descendants("ray::rolltune"))
    for worker in server.descendants("ray::rolltune"):
        worker.kill()
    assert trials_of(api, api.submit(spec)["id"]) == expected


def test_a_job_past_its_time_limit_ends_with_its_best_so_far(api, small_job):
    job_id = api.submit(small_job, methods=["cslr"], trials=50_000, time_limit_s=0.01)["id"]
    trials, result = trials_of(api, job_id), api.result(job_id)
    found, positives = result["methods"]["cslr"], prepared(**SMALL_JOB).problem.rows.positive.sum()
    assert 0 < len(trials) == found["trials"] < 50_000
    chosen = expected_choice(trials, positives)
    assert (found["validation"], found["best_params"]) == (chosen["value"], chosen["params"])
    assert any("time limit" in warning for warning in result["warnings"])
    api.delete_job(job_id)
