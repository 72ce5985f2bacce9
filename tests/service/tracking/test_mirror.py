import json
import shutil
import socket

import mlflow
import pytest
from mlflow import MlflowClient
from mlflow import cli as mlflow_cli

from rolltune.service.cli.jobs_run import tabulate
from rolltune.service.settings import Settings
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import Origin
from rolltune.service.store.stores import open_stores
from rolltune.service.tracking import job_copy
from rolltune.service.tracking import mirror as mirror_module
from rolltune.service.tracking.mirror import Mirror
from support.mirroring import assert_whole, catch_up, runs_by_name
from support.product import SMALL_JOB_FLAGS, Command, read_output, run, wait_for
from support.tables import prepared


def test_mlflow_holds_a_run_per_job_method_and_configuration(local_run):
    trials, result = read_output(local_run)
    link = json.loads((local_run / "result.json").read_text())["mlflow"]
    runs = runs_by_name(f"sqlite:///{local_run.parent}/home/mlflow.db", link["experiment_id"])
    assert len(runs) == 1 + 3 + len(trials)
    client = MlflowClient(f"sqlite:///{local_run.parent}/home/mlflow.db")
    tags = client.get_experiment(link["experiment_id"]).tags
    job = client.get_run(link["run_id"]).data.tags
    assert "logistic regression" in job["mlflow.note.content"]
    assert job["version.torch"] == result["versions"]["torch"]
    view = json.loads(tags[f"mlflow.sharedViewState.{job['rolltune.job']}"])
    shown = client.search_runs([link["experiment_id"]], json.loads(view["state"])["searchFilter"])
    assert {run.info.run_name for run in shown} == set(result["methods"])
    assert {run.info.status for run in runs.values()} == {"FINISHED"}
    for name, method in result["methods"].items():
        assert runs[name].data.tags["mlflow.parentRunId"] == link["run_id"]
        assert runs[name].data.metrics["test_tpr_at_fpr"] == method["test"]["tpr_at_fpr"]
    for trial in trials:
        data = runs[f"{trial['method']} {trial['number']}"].data
        assert data.tags["mlflow.parentRunId"] == runs[trial["method"]].info.run_id
        assert data.metrics["validation"] == float(trial["value"])
        assert data.params == {k: v for k, v in list(trial.items())[4:] if v}


def test_failed_uploads_hold_up_no_run_are_named_and_are_made_later(settings, succeed):
    succeed()
    settings.mlflow_artifacts.write_text("A file, where the folder should be.")
    job = catch_up(settings)
    assert (
        not job.mirrored and "all but result.json, report.html, the model cslr" in job.mirror_error
    )
    runs = runs_by_name(settings.mlflow_uri, job.mlflow_experiment_id)
    assert len(runs) == 5 and runs["cslr"].info.status == "FINISHED"
    assert "test_tpr_at_fpr" in runs["cslr"].data.metrics
    settings.mlflow_artifacts.unlink()
    assert_whole(settings, catch_up(settings))


def test_an_older_view_of_a_data_set_gains_the_methods_side_by_side(settings, store):
    client, job, tag = (
        MlflowClient(settings.mlflow_uri),
        store.get("j"),
        "mlflow.sharedViewState.jobs",
    )
    name = f"{job.dataset_name} ()"
    older = client.create_experiment(name, settings.mlflow_artifacts.as_uri(), {tag: "{}"})
    assert catch_up(settings).mlflow_experiment_id == older
    assert "cslr_test" in client.get_experiment(older).tags[tag]


def test_failing_jobs_take_turns(settings, store, monkeypatch):
    stores, job, tried = open_stores(settings), prepared(methods=["cslr"]), set()
    for _ in range(12):
        stores.jobs.add(row := CheckedJob.of(job).row(Origin.SERVER, job.spec, "home"))
        stores.jobs.cancel(row.id)
        stores.mirroring.note_error(row.id, "An earlier failure.")

    def refuse(_client, job, _artifacts):
        tried.add(job.id)
        raise ConnectionError

    monkeypatch.setattr(job_copy, "JobRuns", refuse)
    catch_up(settings)
    assert len(tried) == 13


@pytest.mark.parametrize("loss", ["experiment", "experiment for good", "runs for good"])
def test_what_is_deleted_under_a_running_job_is_logged_afresh(settings, store, succeed, loss):
    mirror, client = Mirror(open_stores(settings)), MlflowClient(settings.mlflow_uri)
    with settings.lock("job-j"):
        assert mirror.step() or mirror.step()
    first = store.get("j")
    if loss == "runs for good":
        for name in (first.name, "cslr"):
            runs = runs_by_name(settings.mlflow_uri, first.mlflow_experiment_id)
            client.delete_run(runs[name].info.run_id)
    else:
        client.delete_experiment(first.mlflow_experiment_id)
    if loss.endswith("for good"):
        collect_garbage(settings)
        others = client.create_experiment("Another data set, which may get the freed id")
    succeed()
    while not store.get("j").mirrored:
        mirror.step()
        assert store.get("j").mirror_error is None
    assert_whole(settings, store.get("j"))
    assert not (loss.endswith("for good") and client.search_runs([others]))


def collect_garbage(settings):
    options = [f"--{name}={settings.mlflow_uri}" for name in ("backend-store-uri", "tracking-uri")]
    try:
        mlflow_cli.gc(options, standalone_mode=False)
    finally:
        mlflow.set_tracking_uri(None)


def test_a_job_is_deleted_though_its_experiment_is_gone(settings, store):
    store.cancel("j")
    MlflowClient(settings.mlflow_uri).delete_experiment(catch_up(settings).mlflow_experiment_id)
    collect_garbage(settings)
    store.delete("j")
    assert catch_up(settings) is None


@pytest.mark.parametrize("call", ["create_run", "log_batch", "set_terminated"])
def test_a_write_whose_answer_is_lost_is_not_doubled(settings, store, monkeypatch, call):
    real, lost = getattr(MlflowClient, call), []

    def lose_the_first_answer_for_each_run(client, *arguments, **options):
        answer = real(client, *arguments, **options)
        if arguments not in lost:
            lost.append(arguments)
            raise ConnectionError("lost")
        return answer

    monkeypatch.setattr(MlflowClient, call, lose_the_first_answer_for_each_run)
    monkeypatch.setattr(mirror_module, "_RETRY_S", 0)
    store.cancel("j")
    mirror = Mirror(open_stores(settings))
    error = wait_for(lambda: not mirror.step() and store.get("j").mirror_error, 10)
    assert error == "ConnectionError: lost"
    wait_for(lambda: not mirror.step() and store.get("j").mirrored)
    runs = runs_by_name(settings.mlflow_uri, store.get("j").mlflow_experiment_id)
    assert {name: run.info.status for name, run in runs.items()} == {
        "a @ (b) = 100%": "KILLED",
        "cslr": "KILLED",
        "cslr 0": "FINISHED",
        "cslr 1": "FAILED",
        "cslr 2": "KILLED",
    }
    assert len(lost) >= len(runs) and runs["cslr 2"].data.metrics == {"fold_1": 0.4}
    history = MlflowClient(settings.mlflow_uri).get_metric_history(
        runs["cslr 0"].info.run_id, "validation"
    )
    assert [metric.value for metric in history] == [0.5]


def test_the_runs_of_a_killed_command_are_closed_but_not_those_of_a_live_one(settings, store):
    mirror, second = Mirror(open_stores(settings)), Mirror(open_stores(settings))
    with settings.lock("job-j"):
        assert mirror.step() or mirror.step()
        assert not (second.step() or second.step()), "It must leave the job alone."
        assert store.get("j").error is None
    wait_for(lambda: not mirror.step() and store.get("j").mirrored)
    assert (
        MlflowClient(settings.mlflow_uri).get_run(store.get("j").mlflow_run_id).info.status
        == "FAILED"
    )


@pytest.mark.system
def test_a_job_succeeds_while_mlflow_is_down_and_it_catches_up(home, payments_csv, empty_mlflow):
    (elsewhere := home.with_name("elsewhere")).mkdir()
    shutil.copy(empty_mlflow, elsewhere)
    flags = [*SMALL_JOB_FLAGS, "--methods", "cslr", "--executor", "local", "--json"]
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        uri = f"http://127.0.0.1:{port}"
        done = run(home, "tune", payments_csv, *flags, MLFLOW_TRACKING_URI=uri)
    assert done.returncode == 0 and "MLflow does not hold this job yet" in done.stderr
    assert json.loads(done.stdout)["mlflow"] is None

    record = open_stores(Settings(home=home, MLFLOW_TRACKING_URI=uri)).mirroring
    with (
        Command(elsewhere, "dashboard", "--port", port),
        Command(home, "dashboard", MLFLOW_TRACKING_URI=uri),
    ):
        wait_for(lambda: not record.backlog())
        assert len(runs_by_name(uri, record.newest_linked().mlflow_experiment_id)) == 1 + 1 + 6


def test_every_door_says_why_mlflow_is_behind(server, finished, capsys):
    stores = open_stores(Settings(home=server.home))
    wait_for(lambda: stores.jobs.get(finished).mirrored)
    assert server.get(finished)["mlflow_error"] is None
    stores.mirroring.note_error(finished, "No answer from https://me:secret@host/api")
    try:
        job, page = server.get(finished), server.api.get("/").text
    finally:
        stores.mirroring.note_error(finished, None)
    tabulate([job])
    for shown in (job["mlflow_error"], page, capsys.readouterr().out):
        assert "No answer from https://host/api" in shown
