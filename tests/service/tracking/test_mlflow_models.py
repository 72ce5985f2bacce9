import json
import os
import shutil
import signal
import subprocess

import httpx
import mlflow
import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient

from rolltune.roll import load_model
from rolltune.service.network import free_port
from rolltune.service.tracking.models import JobModels
from rolltune.tuners.results import Advice
from support.product import ROLLTUNE, answers, wait_for


@pytest.fixture
def store(local_run, tmp_path):
    """A copy of the small job's, in use."""
    uri = f"sqlite:///{shutil.copy(local_run.parent / 'home' / 'mlflow.db', tmp_path)}"
    mlflow.set_tracking_uri(uri)
    yield uri
    mlflow.set_tracking_uri(None)


@pytest.fixture
def logged(store):
    return {model.name: model for model in MlflowClient(store).search_logged_models(["1"])}


@pytest.fixture
def test_rows(local_run, payments_csv):
    """As the file's own text, with the scores that the job gave them."""
    scores = pd.read_csv(local_run / "test_scores.csv")
    rows = pd.read_csv(payments_csv, dtype=str, keep_default_na=False).drop(columns="fraud")
    return rows.iloc[scores["row"] - 1], scores


def test_each_methods_model_loads_and_scores_raw_rows(logged, local_run, test_rows):
    rows, scores = test_rows
    methods = json.loads((local_run / "result.json").read_text())["methods"]
    assert logged.keys() == methods.keys()
    numbers = rows.assign(age=pd.to_numeric(rows["age"]), amount=rows["amount"].astype(float))
    for name, found in logged.items():
        model = mlflow.pyfunc.load_model(found.model_uri)
        assert model.metadata.signature.inputs.input_names() == list(rows)
        for given in (rows, numbers[list(rows)[::-1]]):
            answer = model.predict(given)
            np.testing.assert_array_equal(answer["score"], scores[name])
            np.testing.assert_array_equal(
                answer["prediction"], scores[name] > methods[name]["threshold"]
            )


def test_a_models_params_ask_for_a_review_queue(logged, local_run, test_rows):
    (rows, scores), params = test_rows, {"probability": True, "reasons": 2, "top": 5}
    queue = mlflow.pyfunc.load_model(logged["roll"].model_uri).predict(rows, params)
    assert queue["row"].tolist() == [*scores["roll"].nlargest(5).index + 1]
    assert queue.equals(load_model(local_run / "models" / "roll").review(rows, **params))


def test_a_logged_model_monitors_its_rows(logged, test_rows):
    rows, model = test_rows[0], mlflow.pyfunc.load_model(logged["cslr"].model_uri)
    assert not model.predict(rows, params={"monitor": True})["drifted"]
    worst = model.predict(rows.assign(age="old"), params={"monitor": True})["columns"][0]
    assert (worst["name"], worst["cause"]) == ("age", "unreadable")


def test_mlflow_serves_a_model(store, logged, test_rows):
    (rows, scores), port = test_rows, free_port(0, "port")
    command = [ROLLTUNE.with_name("mlflow"), "models", "serve", "-m", logged["roll"].model_uri]
    path = f"{ROLLTUNE.parent}{os.pathsep}{os.environ['PATH']}"
    with subprocess.Popen(
        [*command, "--env-manager=local", f"--port={port}"],
        env=os.environ | {"MLFLOW_TRACKING_URI": store, "PATH": path},
        start_new_session=True,
    ) as serving:
        try:
            wait_for(lambda: answers(f"http://127.0.0.1:{port}/ping"), pause=0.3)
            records = rows.to_dict("records")
            # A gap may also come as null, and a number as a number.
            records = [r | {"age": float(r["age"]) if r["age"] else None} for r in records]
            answer = httpx.post(
                f"http://127.0.0.1:{port}/invocations",
                json={"dataframe_records": records},
                trust_env=False,
                timeout=60,
            )
        finally:
            os.killpg(serving.pid, signal.SIGKILL)
    assert answer.is_success, answer.text
    assert [row["score"] for row in answer.json()["predictions"]] == scores["roll"].tolist()


def test_a_model_is_logged_and_registered_once_and_then_outlives_its_job(store, logged, local_run):
    client, cslr = MlflowClient(store), logged["cslr"]
    for _ in range(2):
        models = JobModels(client, "1", cslr.tags["rolltune.job"])
        models.log("cslr", cslr.source_run_id, local_run / "models" / "cslr", {})
        models.register("fraud", Advice(action="deploy", method="cslr", reason="It is good."))
    models.delete()
    assert [model.model_id for model in client.search_logged_models(["1"])] == [cslr.model_id]
    assert len(client.search_model_versions("name = 'fraud'")) == 1
    registered = mlflow.pyfunc.load_model("models:/fraud@champion").get_raw_model()
    assert registered.threshold == load_model(local_run / "models" / "cslr").threshold


def test_a_model_to_register_has_its_onnx_file_or_the_reason_why_not(
    store, logged, local_run, tmp_path
):
    client, folder = MlflowClient(store), local_run / "models" / "cslr"
    assert "onnx" not in mlflow.models.Model.load(logged["cslr"].model_uri).flavors
    clashing = shutil.copytree(folder, tmp_path / "clashing")
    description = (folder / "model.json").read_text().replace('"amount"', '"score"')
    (clashing / "model.json").write_text(description)
    models, run_id = JobModels(client, "1", "another job"), logged["cslr"].source_run_id
    whole, refused = (
        client.get_logged_model(models.log(f.name, run_id, f, {}, with_onnx=True))
        for f in (folder, clashing)
    )
    expected = load_model(folder).export(tmp_path / "cslr.onnx").read_bytes()
    assert mlflow.onnx.load_model(whole.model_uri).SerializeToString() == expected
    assert "'score'" in refused.tags["rolltune.no_onnx"] and refused.status == "READY"


def test_only_the_latest_model_that_is_fit_to_deploy_is_the_champion(store, logged):
    client = MlflowClient(store)
    models, champions = JobModels(client, "1", logged["cslr"].tags["rolltune.job"]), []
    steps = [
        ("cslr", "deploy"),
        ("roll", "not_ready"),
        ("roll-linear", "deploy"),
        ("cslr", "deploy"),
    ]
    for method, action in steps:
        models.register("fraud", Advice(action=action, method=method, reason=""))
        champions.append(int(client.get_model_version_by_alias("fraud", "champion").version))
    assert champions == [1, 1, 3, 3]
    assert client.get_model_version("fraud", "2").tags == {"advice": "not_ready"}
