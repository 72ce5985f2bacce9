"""The server's life: starting, stopping, and dying."""

import signal
import socket

import pytest

from rolltune.tuners import tune
from support.product import SMALL_JOB, Server, answers, processes_of, run, wait_for
from support.tables import payments


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_a_signal_stops_the_api_ray_and_mlflow(home, stop):
    with Server(home) as server:
        wait_for(lambda: answers(f"{server.url}/readyz") and answers(f"{server.mlflow}/health"))
        assert server.descendants("raylet")
        server.process.send_signal(stop)
        assert server.process.wait(60) == 0
        assert wait_for(lambda: not processes_of(home), 5)
        assert "Traceback" not in server.printed


def test_a_job_outlives_its_worker_its_process_and_its_server(home, payments_csv):
    spec = SMALL_JOB | {"methods": ["roll"], "trials": 48}
    with Server(home) as server:
        job_id = server.submit(spec | {"dataset": server.upload(payments_csv)})

        def await_a_pack():
            done = server.get(job_id)["trials_done"]
            wait_for(lambda: server.get(job_id)["trials_done"] > done)

        await_a_pack()
        wait_for(lambda: server.descendants(".train"))[0].kill()
        await_a_pack()
        min(server.descendants("job_process"), key=lambda process: process.create_time()).kill()
        await_a_pack()
        server.process.kill()
        wait_for(lambda: not processes_of(home), 30)

    with Server(home) as server:
        assert server.get(job_id)["state"] == "running"
        assert server.finish(job_id)["state"] == "succeeded"
        trials = server.get(job_id, "/trials")["items"]
    frame = payments()
    spec["fpr"] = spec.pop("objective")["fpr"]
    del spec["label"]
    undisturbed = tune(frame.drop(columns="fraud"), frame["fraud"], executor="local", **spec)
    assert trials == [trial.model_dump() for trial in undisturbed.trials]


def test_a_dead_mirror_is_restarted_and_a_dead_ray_ends_the_server(home):
    with Server(home) as server:
        wait_for(lambda: answers(f"{server.url}/readyz"))
        (mirror,) = server.descendants("tracking.mirror")
        mirror.kill()
        assert wait_for(lambda: set(server.descendants("tracking.mirror")) - {mirror})
        server.descendants("raylet/raylet")[0].kill()
        assert server.process.wait(120) == 1
        assert "Error: The embedded Ray has stopped." in server.printed
        assert wait_for(lambda: not processes_of(home), 15)


def test_a_token_guards_all_but_health_and_a_home_has_one_server(home):
    with Server(home, ROLLTUNE_API_TOKEN="s3cret") as server:
        assert server.api.get("/healthz").status_code == 200
        for header, status in [("", 401), ("Bearer wrong", 401), ("Bearer s3cret", 200)]:
            assert (
                server.api.get("/v1/jobs", headers={"Authorization": header}).status_code == status
            )
        second = run(home, "serve", "--port", 0, "--mlflow-port", 0)
        assert second.returncode == 2 and "Another rolltune server" in second.stderr


def test_a_host_beyond_loopback_is_refused_without_a_token(home):
    # No such name can resolve, so nothing would listen even if the check were missing.
    refused = run(home, "serve", "--host", "not a host")
    assert refused.returncode == 2 and "ROLLTUNE_API_TOKEN" in refused.stderr


@pytest.mark.parametrize(
    ("busy", "free"), [("--port", "--mlflow-port"), ("--mlflow-port", "--port")]
)
def test_a_busy_port_is_named(home, busy, free):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = run(home, "serve", busy, taken.getsockname()[1], free, 0)
    assert refused.returncode == 2 and f"Choose another with {busy}." in refused.stderr
