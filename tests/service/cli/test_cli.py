import json
import signal

import httpx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

from rolltune.roll import InputError
from rolltune.service.cli.spec_file import build_spec
from rolltune.service.settings import Settings
from rolltune.service.store.stores import open_stores
from support.gate import Gate
from support.jobs import finish, undisturbed_trials
from support.product import (
    ONE_SPLIT,
    ONE_WORKER,
    SMALL_JOB_FLAGS,
    Command,
    processes_of,
    read_output,
    run,
    wait_for,
)
from support.tables import payments, prepared, public_data
from support.training import FULL_TRAINING


def assert_predict_reproduces(out, data, home):
    result = json.loads((out / "result.json").read_text())
    test = pd.read_csv(out / "test_scores.csv")
    for name, method in result["methods"].items():
        done = run(home, "predict", out / "models" / name, data, "--out", "scores.csv")
        assert done.returncode == 0, done.stderr
        predicted = pd.read_csv(home.parent / "scores.csv")
        assert (list(predicted), len(predicted)) == (
            ["score", "prediction"],
            result["data"]["rows"],
        )
        predicted = predicted.iloc[test["row"] - 1]
        np.testing.assert_array_equal(predicted["score"], test[name])
        fprs, tprs, _ = roc_curve(test["label"], predicted["score"], drop_intermediate=False)
        flagged = predicted["prediction"].groupby(test["label"].to_numpy()).mean()
        expected = {
            "tpr_at_fpr": tprs[fprs <= result["spec"]["objective"]["fpr"]].max(),
            "auc": roc_auc_score(test["label"], predicted["score"]),
            "tpr": flagged[1],
            "fpr": flagged[0],
        }
        assert {key: method["test"][key] for key in expected} == pytest.approx(expected)


def test_predict_reproduces_the_results_figures(local_run, payments_csv, home):
    assert_predict_reproduces(local_run, payments_csv, home)


@pytest.mark.parametrize(
    ("name", "summary"), [("mammography", (11183, 6, 260)), ("thyroid", (3772, 29, 291))]
)
@pytest.mark.system
@pytest.mark.usefixtures("used_home")
def test_public_tables_tune_and_predict(home, name, summary):
    flags = ["--label", "label", "--methods", "roll,cslr", "--trials", 6, "--executor", "local"]
    # Only a single split's test scores come from the delivered models.
    flags += ["--outer-folds", 1]
    done = run(home, "tune", public_data(name), *flags, "--out", "out", "--json", **FULL_TRAINING)
    result = json.loads(done.stdout)
    assert tuple(result["data"][key] for key in ("rows", "features", "positives")) == summary
    assert result["methods"]["roll"]["test"]["tpr_at_fpr"] > 0.5
    assert_predict_reproduces(home.parent / "out", public_data(name), home)


def test_the_closing_table_has_the_results_figures(local_run):
    printed, (_, result) = (local_run.parent / "printed.txt").read_text(), read_output(local_run)
    for name, method in result["methods"].items():
        line = next(line for line in printed.splitlines() if line.split()[:1] == [name])
        assert line.split()[1:3] == [
            f"{method['validation']:.3f}",
            f"{method['test']['tpr_at_fpr']:.3f}",
        ]
    assert "interval {low:+.3f} to {high:+.3f}".format(**result["comparisons"][0]) in printed
    assert "rolltune dashboard" in printed


@pytest.mark.usefixtures("used_home")
def test_ray_with_a_stored_spec_gives_the_local_executors_output(local_run, payments_csv, home):
    spec = home.parent / "spec.json"
    spec.write_text(json.dumps(read_output(local_run)[1]["spec"]))
    done = run(home, "tune", payments_csv, "--spec", spec, "--out", "out", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == json.loads((home.parent / "out" / "result.json").read_text())
    assert read_output(home.parent / "out") == read_output(local_run)
    _summary, *progress = done.stderr.splitlines()
    assert progress and all(" of 18 trials" in line for line in progress), done.stderr
    assert sorted(path.name for path in home.parent.iterdir()) == ["home", "out", "spec.json"]
    assert wait_for(lambda: not processes_of(home), 5)


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        (None, [], "Cannot read rows.csv: No such file"),
        (payments(), ["--label", "frod"], "no column 'frod'"),
        (payments(positives=0), [], "only one class"),
        (payments(positives=3), [], "Too few positives: the table has 3, and at least 10"),
        (payments(), ["--fpr", "1"], "objective.fpr: Must be between 0 and 1"),
        (payments(), ["--methods", "roll,svm"], "Unknown method 'svm'"),
        (payments(), ["--executor", "dask"], "Unknown executor 'dask'"),
        (payments(), ["--out", "rows.csv/out"], "is a file, not a folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_nothing_is_written(home, rows, flags, message):
    if rows is not None:
        rows.to_csv(home.parent / "rows.csv", index=False)
    done = run(home, "tune", "rows.csv", "--label", "fraud", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and "Traceback" not in done.stderr
    assert {path.name for path in home.parent.iterdir()} <= {"rows.csv"}


def test_nothing_of_the_users_is_overwritten(local_run, payments_csv, home):
    done = run(home, "tune", payments_csv, *SMALL_JOB_FLAGS, "--out", local_run)
    assert done.returncode == 2 and "already holds" in done.stderr
    done = run(home, "predict", local_run / "models" / "cslr", payments_csv, "--out", payments_csv)
    assert done.returncode == 2 and "is the input file" in done.stderr


@pytest.mark.system
@pytest.mark.usefixtures("used_home")
def test_ctrl_c_leaves_no_output_and_no_process_and_the_same_command_resumes(payments_csv, home):
    flags = ["--label", "fraud", "--fpr", 0.05, "--methods", "roll", "--trials", 32, "--out", "out"]
    flags += ["--outer-folds", 1]
    jobs = open_stores(Settings(home=home)).mirroring
    (gate := Gate(home.parent / "gate")).let_through(1)
    with Command(home, "tune", payments_csv, *flags, **ONE_WORKER, **gate.environment) as command:
        wait_for(lambda: (job := jobs.newest_linked()) and job.trials_done)
        command.process.send_signal(signal.SIGINT)
        assert command.process.wait(60) == 130
        assert "Traceback" not in command.printed
    assert not (home.parent / "out").exists()
    assert wait_for(lambda: not processes_of(home), 5)

    stopped = jobs.newest_linked()
    done = run(home, "tune", payments_csv, *flags, "--executor", "local")
    assert f"Resuming, with {stopped.trials_done} trials" in done.stderr
    assert (jobs.newest_linked().id, jobs.newest_linked().state) == (stopped.id, "succeeded")
    expected = undisturbed_trials({"methods": ["roll"], "trials": 32} | ONE_SPLIT)
    values = [float(trial["value"]) for trial in read_output(home.parent / "out")[0]]
    assert values == [trial["value"] for trial in expected]


@pytest.mark.system
@pytest.mark.usefixtures("used_home")
def test_a_job_killed_between_outer_folds_resumes_to_the_same_result(payments_csv, home):
    flags = ["--label", "fraud", "--fpr", 0.05, "--methods", "roll-linear,cslr", "--trials", 4]
    flags += ["--outer-folds", 4, "--executor", "local", "--out", "out"]
    stores = open_stores(Settings(home=home))
    # Brief training could end before the kill.
    with Command(home, "tune", payments_csv, *flags, **FULL_TRAINING) as command:
        job = wait_for(stores.mirroring.newest_linked)
        wait_for(lambda: stores.jobs.get(job.id).outer_trials_done >= 2 * 4, pause=0.02)
        command.process.kill()
    killed = stores.jobs.get(job.id)
    assert killed.outer_trials_done < killed.outer_trials_total == 4 * 2 * 4

    done = run(home, "tune", payments_csv, *flags, **FULL_TRAINING)
    assert f"and {killed.outer_trials_done} in outer folds" in done.stderr
    whole = finish(prepared(methods=["roll-linear", "cslr"], trials=4, split={"outer_folds": 4}))
    expected, result = whole.model_dump(mode="json"), read_output(home.parent / "out")[1]
    for part in ("methods", "comparisons", "outer_folds", "operating_points", "advice"):
        assert result[part] == expected[part]
    assert stores.jobs.outer_trials(job.id) == {}


def test_jobs_lists_shows_fetches_cancels_and_deletes(server, small_job, finished, local_run, home):
    def jobs(*words):
        return run(home, "jobs", *words, "--server", server.url)

    endless = small_job | {"methods": ["roll-linear"], "trials": 50_000}
    job_id = server.submit(endless | {"name": "[red]\x1b[2J"})
    listed = jobs("list").stdout
    assert job_id in listed and "[red]" in listed and "\x1b" not in listed
    assert "cancelled" in jobs("cancel", job_id).stdout
    assert jobs("watch", job_id).returncode == 1
    assert jobs("delete", job_id).returncode == 0 and "no job" in jobs("show", job_id).stderr
    shown = json.loads(jobs("show", finished, "--json").stdout)
    assert shown["result"] == server.get(finished, "/result")
    assert jobs("download", finished, "--out", "out").returncode == 0
    assert read_output(home.parent / "out") == read_output(local_run)
    assert "already holds" in jobs("download", finished, "--out", "out").stderr
    assert jobs("download", finished, "--out", "out", "--overwrite").returncode == 0


def test_the_dashboard_opens_on_the_latest_job(local_run):
    link = json.loads((local_run / "result.json").read_text())["mlflow"]
    with Command(local_run.parent / "home", "dashboard", "--port", 0) as command:
        address = command.wait_to_print(rf"(http\S+)/#/experiments/{link['experiment_id']}/runs")
        artifact = f"{address}/get-artifact?run_id={link['run_id']}&path=result.json"
        assert httpx.get(artifact, trust_env=False, timeout=60).json()["mlflow"] == link
    assert wait_for(lambda: not processes_of(local_run.parent / "home"), 5)


def test_flags_override_a_yaml_spec_that_reads_as_it_looks(tmp_path):
    file = tmp_path / "spec.yaml"
    file.write_text(
        "name: 2026-03-01\nlabel: y\npositive: yes\ntrials: 9\nearly_stopping: false\n"
        "objective: {metric: pauc, fpr: 0.1}\nspace: {cslr: {l2: 1e-3}}\n"
        "threshold: {require_guarantee: no}"
    )
    spec = build_spec(file, {"trials": 5, "seed": None}, {"fpr": 0.2})
    assert (spec.name, spec.positive, spec.trials) == ("2026-03-01", "yes", 5)
    assert (spec.objective.metric, spec.objective.fpr) == ("pauc", 0.2)
    assert spec.space == {"cslr": {"l2": 0.001}} and not spec.threshold.require_guarantee
    assert build_spec(file, {}, {"tpr": 0.7}).objective.metric == "fpr_at_tpr"
    file.write_text("label: [")
    with pytest.raises(InputError, match="not valid JSON or YAML"):
        build_spec(file, {}, {})


def test_a_new_target_renews_the_ranges_that_followed_from_the_stored_one(local_run, tmp_path):
    stored = read_output(local_run)[1]["spec"]
    stored["space"]["roll"]["lr"]["high"] = 0.01
    file = tmp_path / "spec.json"
    file.write_text(json.dumps(stored))
    domains = build_spec(file, {}, {"fpr": 0.001}).domains("roll")
    assert (domains["train_fpr"].low, domains["lr"].high) == (0.00025, 0.01)
    assert "train_fpr" not in build_spec(file, {}, {"tpr": 0.9}).domains("roll")
