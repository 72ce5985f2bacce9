"""Today's server and command, on the home and on the PostgreSQL database that a release left."""

import json
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from shutil import copytree

import pandas as pd
import pytest
from alembic.script import ScriptDirectory
from mlflow import MlflowClient, pyfunc
from sqlalchemy import text

from benchmarks.postgresql import postgresql_programs, running_postgresql
from benchmarks.record import Unavailable
from releases.write_fixtures import HOME, NODE
from rolltune.roll import InputError, load_model
from rolltune.service import Client
from rolltune.service.settings import Settings
from rolltune.service.store import migrations
from rolltune.service.store.database import connect
from support.product import ONE_WORKER, Server, bearer, run, wait_for


def restore_sqlite(release, home):
    copytree(release / "home", home)
    for dump in list(home.glob("*.sql")):
        with closing(sqlite3.connect(dump.with_suffix(".db"))) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.executescript(dump.read_text().replace(HOME, str(home)))
        dump.unlink()


def restore_postgresql(release, home, url):
    dump = (release / "postgresql.sql").read_text().replace(HOME, str(home))
    command = [postgresql_programs() / "psql", "--quiet", "--set=ON_ERROR_STOP=1", url]
    subprocess.run(command, input=dump, text=True, check=True, stdout=subprocess.DEVNULL)


def needs_migrating(release):
    today = ScriptDirectory(migrations.__path__[0]).get_current_head()
    return f"(version_num) FROM stdin;\n{today}\n" not in (release / "postgresql.sql").read_text()


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def upgraded(request, release, expected, tmp_path_factory):
    """A server on the release's stores, with `settings`, `theirs` and `recorded` as attributes."""
    home, settings = tmp_path_factory.mktemp("upgraded") / "home", {}
    with ExitStack() as stack:
        if request.param == "sqlite":
            restore_sqlite(release, home)
        elif not needs_migrating(release):
            pytest.skip("Its tables are today's, so PostgreSQL would only repeat SQLite's case.")
        else:
            try:
                settings["ROLLTUNE_DATABASE_URL"] = stack.enter_context(running_postgresql())
            except Unavailable as reason:
                pytest.skip(str(reason))
            restore_postgresql(release, home, *settings.values())
        recorded = stored_trials(home, settings)
        server = stack.enter_context(Server(home, **settings, **ONE_WORKER))
        server.settings, server.recorded = settings, recorded
        server.theirs = expected[request.param]
        if token := server.theirs.get("token"):
            server.api.headers.update(bearer(token))
        yield server


def stored_trials(home, settings):
    """Each job's trials, by its origin and name."""
    database = connect(Settings(home=home, database_url=settings.get("ROLLTUNE_DATABASE_URL")))
    query = "SELECT origin, name, CAST(record AS TEXT) FROM trials JOIN jobs ON job_id = jobs.id"
    found = {}
    with database() as session:
        for origin, name, record in session.execute(text(query)):
            found.setdefault(name or origin, []).append(json.loads(record))
    return found


@pytest.fixture
def client(upgraded):
    with Client(upgraded.url, token=upgraded.theirs.get("token")) as connected:
        yield connected


def holds(ours, theirs):
    """Whether today's answer has all of the release's. It may have new fields."""
    if isinstance(theirs, dict):
        return all(key in ours and holds(ours[key], value) for key, value in theirs.items())
    if isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(holds, ours, theirs))
    return ours == theirs


def test_a_finished_job_is_whole(upgraded, client, release, tmp_path):
    theirs, job_id = upgraded.theirs, upgraded.theirs["finished"]["id"]
    assert holds(list(client.datasets()), [theirs["dataset"]])
    assert holds(client.job(job_id), theirs["finished"])
    assert holds(client.result(job_id) | {"mlflow": None}, theirs["result"])
    assert holds(list(client.trials(job_id)), theirs["trials"])
    assert "Deploy" in client.report(job_id) and "Finished" in upgraded.api.get("/").text
    rows, scores = pd.read_csv(release / "dense-new.csv"), theirs["predicted"]["scores"]
    assert client.predict(job_id, rows)["scores"] == pytest.approx(scores, abs=1e-6)
    model = client.download(job_id, tmp_path) / "models" / theirs["predicted"]["method"]
    assert load_model(model).decision_function(rows) == pytest.approx(scores, abs=1e-6)


def test_a_sweep_a_log_and_a_token_are_whole(upgraded, client):
    if "sweep" not in (theirs := upgraded.theirs):
        pytest.skip("This release had none of them.")
    sweep = theirs["sweep"]
    assert holds(client.sweep(sweep["id"]), sweep) and "Swept" in client.sweep_report(sweep["id"])
    assert holds(client.sweep_result(sweep["id"]) | {"mlflow": None}, theirs["sweep_result"])
    assert client.logs(theirs["finished"]["id"]) == theirs["log"]
    assert upgraded.api.get("/v1/jobs", headers=bearer("wrong")).status_code == 401


def test_an_idempotency_key_still_names_its_job_and_its_study(upgraded, client):
    theirs = upgraded.theirs
    assert client.submit(theirs["request"], idempotency_key="job")["id"] == theirs["finished"]["id"]
    with pytest.raises(InputError, match="another spec"):
        client.submit(theirs["request"], seed=1, idempotency_key="job")
    headers = {"Idempotency-Key": "study"}
    study = upgraded.api.post("/v1/studies", json=theirs["study_request"], headers=headers)
    assert study.json()["id"] == theirs["study"]["id"]


def test_a_study_is_whole_and_goes_on(upgraded, client):
    study, tried = upgraded.theirs["study"], upgraded.theirs["study_trials"]
    assert holds(client.study(study["id"]), study)
    assert holds(list(client.study_trials(study["id"])), tried)
    (trial,) = client.ask(study["id"])
    assert trial["number"] == len(tried) and trial["params"] not in [t["params"] for t in tried]


def test_an_interrupted_command_resumes_and_repeats_no_trial(upgraded, release, expected):
    flags = *expected["command"], "--executor=local", "--out=out"
    done = run(upgraded.home, "tune", release / "dense.csv", *flags, **upgraded.settings)
    recorded = upgraded.recorded["command"]
    assert done.returncode == 0 and f"Resuming, with {len(recorded)} trials" in done.stderr
    trials = stored_trials(upgraded.home, upgraded.settings)["command"]
    assert len(trials) == 24 and [t for t in trials if t["node"] == NODE] == recorded


def test_an_unfinished_job_finishes_with_the_trials_that_it_had(upgraded, client):
    job_id, recorded = upgraded.theirs["unfinished"], upgraded.recorded["Unfinished"]
    assert client.wait(job_id)["state"] == "succeeded"
    trials = list(client.trials(job_id))
    assert 0 < len(recorded) < len(trials) == 24
    assert all(any(holds(trial, theirs) for trial in trials) for theirs in recorded)


def test_the_registered_model_gives_the_same_scores_and_mlflow_catches_up(upgraded, release):
    if upgraded.settings:
        pytest.skip("A dump of the job database does not hold MLflow's store.")
    mlflow = MlflowClient(uri := f"sqlite:///{upgraded.home / 'mlflow.db'}", registry_uri=uri)
    model = pyfunc.load_model(mlflow.get_model_version_download_uri("fraud", "1"))
    scores = model.predict(pd.read_csv(release / "dense-new.csv"))["score"]
    assert scores.tolist() == pytest.approx(upgraded.theirs["predicted"]["scores"], abs=1e-6)
    wait_for(lambda: "rolltune_mlflow_backlog 0" in upgraded.api.get("/metrics").text)
    runs = mlflow.search_runs(["1"], f"tags.`rolltune.job` = '{upgraded.theirs['unfinished']}'")
    assert [run.info.status for run in runs] == ["FINISHED"] * (1 + 2 + 24)


def test_a_finished_job_can_be_extended(upgraded, client):
    theirs = upgraded.theirs
    job = client.extend(theirs["finished"]["id"], theirs["result"]["spec"]["trials"] + 1)
    assert client.wait(job["id"])["state"] == "succeeded"
    inherited = [trial for trial in client.trials(job["id"]) if trial["inherited"]]
    marked = {"node": inherited[0]["node"], "inherited": True}
    assert holds(inherited, [trial | marked for trial in theirs["trials"]])
