"""The server's life: starting, stopping, and dying."""

import signal
import socket

import pytest

from rolltune.service.network import LOOPBACK, listen
from support.gate import NO_WARM_WORKERS, Gate
from support.jobs import undisturbed_trials
from support.product import (
    ONE_WORKER,
    SMALL_JOB,
    Server,
    answers,
    anywhere,
    processes_of,
    run,
    wait_for,
)


def test_a_home_has_one_server(server):
    second = run(server.home, "serve", "--port", 0, "--mlflow-port", 0)
    assert second.returncode == 2 and "Another rolltune server" in second.stderr


@pytest.mark.system
@pytest.mark.usefixtures("used_home")
def test_a_job_outlives_each_of_its_processes_and_runs_no_stored_trial_again(home, payments_csv):
    # It has six packs of eight. Its workers need no torch, which a warm one would import.
    spec, gate = SMALL_JOB | {"methods": ["cslr"], "trials": 48}, Gate(home.parent / "gate")
    variables = ONE_WORKER | NO_WARM_WORKERS | gate.environment
    gate.let_through(0)
    with Server(home, **variables) as server:
        job_id = server.submit(spec | {"dataset": server.upload(payments_csv)})

        def await_a_pack():
            done = server.get(job_id)["trials_done"]
            gate.let_through(done + 1)
            wait_for(lambda: server.get(job_id)["trials_done"] > done)

        (mirror,) = server.descendants("tracking.mirror")
        for victim in ("tracking.mirror", ".train", "rolltune-job", "raylet/raylet"):
            await_a_pack()
            wait_for(lambda victim=victim: server.descendants(victim))[0].kill()
        wait_for(lambda: set(server.descendants("tracking.mirror")) - {mirror})
        await_a_pack()
        before = server.get(job_id, "/trials")["items"]
        assert server.get(job_id)["state"] == "running"
        server.process.kill()
        wait_for(lambda: not processes_of(home), 30)

    with Server(home, **variables) as server:
        assert server.get(job_id)["state"] == "running"
        gate.let_through()
        assert server.finish(job_id)["state"] == "succeeded"
        trials = server.get(job_id, "/trials")["items"]
        wait_for(lambda: answers(f"{server.mlflow}/health"))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0 and "Traceback" not in server.printed
    assert wait_for(lambda: not processes_of(home), 5)
    assert anywhere(trials) == undisturbed_trials(spec)
    # Each start of Ray has another node.
    assert all(trial in trials for trial in before) and before[-1]["node"] != trials[-1]["node"]


def test_connections_do_not_hold_back_short_answers():
    with (
        listen(LOOPBACK, 0, "--port") as listener,
        socket.create_connection(listener.getsockname()),
    ):
        accepted, _ = listener.accept()
    with accepted:
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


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
