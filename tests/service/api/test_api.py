import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import polars as pl
import pytest
from prometheus_client.parser import text_string_to_metric_families

from rolltune.roll import InputError, load_model
from rolltune.service import Client
from rolltune.tuners.methods import METHODS
from support.files import workbook
from support.jobs import finish
from support.product import (
    HTTP,
    SMALL_JOB,
    answers,
    anywhere,
    comparable,
    detail,
    read_output,
    run,
    wait_for,
)
from support.tables import payments, prepared


def test_the_server_becomes_ready(server):
    assert server.api.get("/healthz").status_code == 200
    assert wait_for(lambda: answers(f"{server.url}/readyz"))
    assert "/v1/jobs/{job_id}/result" in server.api.get("/openapi.json").json()["paths"]


def test_the_same_bytes_give_the_same_data_set(server, small_job, payments_csv):
    again = server.api.post("/v1/datasets", files={"file": ("../x", payments_csv.read_bytes())})
    assert (again.json()["id"], again.json()["rows"]) == (small_job["dataset"], 2000)
    assert again.json()["columns"] == list(payments())
    assert again.json()["column_count"] == payments().shape[1]
    assert server.api.get(f"/v1/datasets/{small_job['dataset']}").json() == again.json()
    assert server.api.get("/v1/datasets").json()["items"].count(again.json()) == 1


def test_a_very_wide_data_set_lists_only_its_first_names(server, api, tmp_path):
    (file := tmp_path / "far.libsvm").write_text("1 199999:1\n0 1:1\n")
    wide = api.upload(file)
    assert wide["column_count"] == 200_000 and wide in api.datasets()
    assert 99_990 < len("".join(wide["columns"])) <= 100_000
    api.delete_dataset(wide["id"])


def test_a_broken_upload_is_refused_and_not_kept(server):
    before = set((server.home / "datasets").iterdir())
    answer = server.api.post("/v1/datasets", files={"file": ("bad.csv", b"a,b\n1\n")})
    assert "bad.csv, line 2" in detail(answer, 422)
    assert set((server.home / "datasets").iterdir()) == before


def test_a_job_chooses_among_an_uploaded_workbooks_sheets(server):
    content = workbook({"March": payments(300, 50), "April": payments(400, 60)})
    upload = server.api.post("/v1/datasets", files={"file": ("book", content)}).json()
    spec = {"dataset": upload["id"], "label": "fraud", "methods": ["cslr"], "trials": 1}
    assert "several sheets" in detail(server.api.post("/v1/jobs", json=spec), 422)
    job_id = server.submit(spec | {"sheet": "March"})
    server.finish(job_id)
    assert (upload["rows"], server.get(job_id, "/result")["data"]["rows"]) == (400, 300)


def test_rest_gives_the_local_executors_trials_and_result(server, finished, local_run):
    trials, result = read_output(local_run)
    served = server.get(finished, "/trials")["items"]
    assert (
        len(served) == server.get(finished)["trials_done"] == server.get(finished)["trials_total"]
    )
    for ours, theirs in zip(served, trials, strict=True):
        flat = {k: ours[k] for k in ("method", "number", "value", "state")} | ours["params"]
        assert {k: str(v) for k, v in flat.items()} == {k: v for k, v in theirs.items() if v}
    assert comparable(server.get(finished, "/result")) == result


def test_outer_folds_on_ray_give_the_local_result_and_list_only_the_delivered_trials(
    server, small_job
):
    keys = {"methods": ["cslr", "cslr-ratio"], "trials": 3, "split": {"outer_folds": 3}}
    job = server.finish(server.submit(small_job | keys))
    assert (job["trials_done"], job["outer_trials_done"], job["outer_trials_total"]) == (6, 18, 18)
    local, result = finish(prepared(**SMALL_JOB | keys)), server.get(job["id"], "/result")
    assert anywhere(server.get(job["id"], "/trials")["items"]) == anywhere(local.trials)
    for part in ("methods", "comparisons", "outer_folds"):
        assert result[part] == local.model_dump(mode="json")[part]


def test_a_downloaded_model_is_the_local_executors(server, finished, local_run):
    archive = zipfile.ZipFile(
        io.BytesIO(server.api.get(f"/v1/jobs/{finished}/models/roll").content)
    )
    expected = {path.name: path.read_bytes() for path in (local_run / "models" / "roll").iterdir()}
    assert {name: archive.read(name) for name in archive.namelist()} == expected
    assert "Did you mean 'roll'" in detail(server.api.get(f"/v1/jobs/{finished}/models/rol"), 404)


def test_a_model_is_evaluated_and_recalibrated_on_new_rows(server, finished, tmp_path):
    new, route = payments(seed=5), f"/v1/jobs/{finished}/models/cslr"
    upload = {"file": ("new.csv", new.to_csv(index=False))}
    rows = {"dataset": server.api.post("/v1/datasets", files=upload).json()["id"]}
    stricter = server.api.post(f"{route}/recalibrate", json=rows | {"fpr": 0.01})
    zipfile.ZipFile(io.BytesIO(stricter.content)).extractall(tmp_path)
    flags = load_model(tmp_path).predict(new[new["fraud"] == "no"])
    assert 0.002 < flags.mean() < 0.01

    found = server.api.post(f"{route}/evaluate", json=rows | {"by": "country"}).json()
    assert found["threshold"] == server.get(finished, "/result")["methods"]["cslr"]["threshold"]
    assert [part["value"] for part in found["by"]] == ["DE", "FR", "NA"]
    assert "no column 'x'" in detail(
        server.api.post(f"{route}/evaluate", json=rows | {"by": "x"}), 422
    )


def test_pages_join_up_to_the_whole_list(server, finished):
    pages = [server.get(finished, "/trials?limit=6")]
    while pages[-1]["next"]:
        pages.append(server.get(finished, f"/trials?limit=6&cursor={pages[-1]['next']}"))
    assert len(pages) == 3
    assert [t for page in pages for t in page["items"]] == server.get(finished, "/trials")["items"]
    assert detail(server.api.get("/v1/jobs?limit=1001"), 422).startswith("limit: ")


def test_the_result_links_to_its_run_in_the_servers_mlflow(server, finished):
    link = server.get(finished, "/result")["mlflow"]
    assert link["url"].startswith(f"{server.mlflow}/#/experiments/{link['experiment_id']}/")
    wait_for(lambda: answers(f"{server.mlflow}/health"))
    url = f"{server.mlflow}/api/2.0/mlflow/runs/get?run_id={link['run_id']}"
    tags = HTTP.get(url).json()["run"]["data"]["tags"]
    assert {"key": "rolltune.job", "value": finished} in tags


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dataset": None}, "dataset: This is required"),
        ({"dataset": "../jobs.db"}, "dataset: There is no data set"),
        ({"test_dataset": "x"}, "test_dataset: There is no data set"),
        ({"label": "frod"}, "label: payments.csv has no column 'frod'"),
        ({"label": "amount", "positive": 14.02}, "Too few positives"),
        ({"objective": {"fpr": 1.5}}, "objective.fpr: Must be between 0 and 1"),
        ({"methods": ["svm"]}, "methods.0: Unknown method 'svm'"),
        ({"resources": {"cpus": 1000}}, "resources: Each pack asks for 1000 CPU(s)"),
        ({"trials": 100_000, "methods": ["roll", "bce", "mae", "gce"]}, "trials: The methods have"),
        ({"sead": 1}, "Unknown key 'sead'. Did you mean 'seed'?"),
    ],
)
def test_a_job_that_cannot_run_is_refused_and_not_stored(server, small_job, change, message):
    before = len(server.api.get("/v1/jobs").json()["items"])
    assert detail(server.api.post("/v1/jobs", json=small_job | change), 422).startswith(message)
    assert len(server.api.get("/v1/jobs").json()["items"]) == before


def test_other_mistakes_get_problem_documents_too(server):
    as_json = {"content-type": "application/json"}
    assert "not valid JSON" in detail(
        server.api.post("/v1/jobs", content="{", headers=as_json), 422
    )
    assert "JSON object" in detail(server.api.post("/v1/jobs", data={"label": "y"}), 422)
    assert detail(server.api.post("/v1/datasets"), 422).startswith("file: ")
    assert "no job" in detail(server.api.get("/v1/jobs/nothing"), 404)


def test_a_job_starts_from_an_earlier_one_by_its_id_and_never_by_a_path(
    server, small_job, local_run
):
    spec = small_job | {"methods": ["cslr"]}
    earlier = server.finish(server.submit(spec))["id"]
    later = server.finish(server.submit(spec | {"start_from": earlier, "trials": 1}))["id"]
    best = [
        server.get(job, "/result")["methods"]["cslr"]["best_params"] for job in (earlier, later)
    ]
    assert best[0] == best[1]
    refused = server.api.post("/v1/jobs", json=spec | {"start_from": str(local_run)})
    assert refused.status_code == 422 and "No job with the id" in refused.json()["detail"]


def test_one_idempotency_key_gives_one_job_even_in_a_race(server, api, small_job):
    spec = small_job | {"name": "once", "methods": ["cslr"], "trials": 1}

    def submit(_):
        with Client(server.url) as own:
            return own.submit(spec, idempotency_key="key 1")["id"]

    with ThreadPoolExecutor(3) as pool:
        (job_id,) = set(pool.map(submit, range(3)))
    assert [job["id"] for job in api.jobs() if job["name"] == "once"] == [job_id]
    with pytest.raises(InputError, match="used for a job with another spec"):
        api.submit(spec, idempotency_key="key 1", trials=2)


def test_events_tell_each_trial_once_and_resume_anywhere(server, api, small_job):
    job_id = api.submit(small_job, methods=["cslr"])["id"]
    live = list(api.events(job_id))
    states = [event["data"]["state"] for event in live if event["event"] == "state"]
    assert states == ["queued", "running", "succeeded"]
    trials = [event["data"] for event in live if event["event"] == "trial"]
    assert sorted(trials, key=lambda trial: trial["number"]) == list(api.trials(job_id))
    for place in (0, 4, len(live) - 1):
        assert list(api.events(job_id, after=live[place]["id"])) == live[place + 1 :]


def test_predict_gives_the_commands_review_queue(
    api, small_job, finished, local_run, payments_csv, home
):
    asked = {"probability": True, "reasons": 2, "top": 20, "method": "roll"}
    queue = api.predict(finished, dataset=small_job["dataset"], **asked)
    flags = ["--probability", "--reasons", "2", "--top", "20", "--out", "queue.csv"]
    done = run(home, "predict", local_run / "models" / "roll", payments_csv, *flags)
    assert "Flagged 20 of the 20 highest rows" in done.stderr
    written = pd.read_csv(home.parent / "queue.csv", na_filter=False)
    assert list(written) == ["row", "score", "prediction", "probability", "reason_1", "reason_2"]
    rows = zip(*map(queue.get, ("rows", "scores", "predictions", "probabilities")), strict=True)
    expected = [[*row, *why, ""][:6] for row, why in zip(rows, queue["reasons"], strict=True)]
    assert written.to_numpy().tolist() == expected
    assert not api.predict(finished, payments()[:1]).keys() & {"rows", "probabilities", "reasons"}
    with pytest.raises(InputError, match="top"):
        api.predict(finished, payments()[:1], top=0)


def test_the_route_and_the_command_export_the_same_file(api, finished, local_run, home, tmp_path):
    folder = local_run / "models" / "roll"
    assert run(home, "export", folder, "--out", "command.onnx").returncode == 0
    served = api.export(finished, "roll", tmp_path / "served.onnx")
    assert served.read_bytes() == (home.parent / "command.onnx").read_bytes()
    with pytest.raises(InputError, match="no model 'rol'"):
        api.export(finished, "rol", tmp_path / "none.onnx")


def test_predict_keeps_each_model_loaded_in_one_process(server, api, finished, local_run):
    rows, processes = payments()[:3], set()
    for method in ("cslr", "roll", "cslr"):
        expected = load_model(local_run / "models" / method).decision_function(rows)
        assert api.predict(finished, rows, method=method)["scores"] == expected.tolist()
        with pytest.raises(InputError, match="lacks column"):
            api.predict(finished, [{"age": 3}], method=method)
        processes.add(frozenset(found.pid for found in server.descendants("rolltune-model")))
    assert len(processes) == 1 and processes.pop()


def test_predict_gives_the_saved_models_scores(api, small_job, finished, local_run):
    rows, best = payments(), api.result(finished)["best_method"]
    model = load_model(local_run / "models" / best)
    of_a_dataset = api.predict(finished, dataset=small_job["dataset"])
    assert of_a_dataset["scores"] == model.decision_function(rows).tolist()
    assert of_a_dataset["predictions"] == model.predict(rows).tolist()
    assert api.predict(finished, rows[:50])["scores"] == of_a_dataset["scores"][:50]
    with pytest.raises(InputError, match="amount"):
        api.predict(finished, [{"age": 3}])


@pytest.mark.filterwarnings("ignore:.*not a finite number")
def test_the_client_sends_any_kind_of_table_as_the_saved_model_reads_it(api, finished, local_run):
    model = load_model(local_run / "models" / api.result(finished)["best_method"])
    rows = payments()[:50].astype({"amount": "float32"})
    rows.loc[0, "age"], rows.loc[1, "distance"] = float("nan"), float("inf")
    for given in (rows, rows.convert_dtypes(), pl.from_pandas(rows), rows.to_dict("records")):
        assert api.predict(finished, given)["scores"] == model.decision_function(given).tolist()
    with pytest.raises(InputError, match="need column names"):
        api.predict(finished, rows.to_numpy())


def test_deleting_frees_the_disk_and_mlflow_but_spares_what_a_job_needs(server, api, tmp_path):
    payments(seed=11).to_csv(file := tmp_path / "brief.csv", index=False)
    spec = {"dataset": api.upload(file)["id"], "label": "fraud", "methods": ["cslr"], "trials": 2}
    done = api.wait(api.submit(spec)["id"])["id"]
    run_id = api.result(done)["mlflow"]["run_id"]
    unfinished = api.submit(spec, methods=["roll"], trials=50_000)["id"]
    with pytest.raises(InputError, match="Cancel it first"):
        api.delete_job(unfinished)
    with pytest.raises(InputError, match=f"Job {unfinished} needs this data set"):
        api.delete_dataset(spec["dataset"])
    api.cancel(unfinished)
    places = [server.home / "jobs" / done, server.home / "datasets" / spec["dataset"]]
    assert all(place.exists() for place in places)
    api.delete_dataset(spec["dataset"])
    assert api.predict(done, payments()[:1])["scores"]
    for job_id in (done, unfinished):
        api.delete_job(job_id)
        assert "no job" in detail(server.api.get(f"/v1/jobs/{job_id}/trials"), 404)
    with pytest.raises(InputError, match="no job"):
        api.predict(done, payments()[:1])
    assert not any(place.exists() for place in places)
    wait_for(lambda: answers(f"{server.mlflow}/health"))
    url = f"{server.mlflow}/api/2.0/mlflow/runs/get?run_id={run_id}"
    assert wait_for(lambda: '"deleted"' in HTTP.get(url).text, pause=0.3)


def test_a_listed_space_is_the_one_that_a_job_uses(api, finished):
    methods = {method["name"]: method for method in api.methods(fpr=0.05)}
    spec = api.result(finished)["spec"]
    assert list(methods) == [name for name in METHODS if name != "own-loss"]
    assert {name: m["space"] for name, m in methods.items() if m["default"]} == spec["space"]
    assert [s["name"] for s in api.searchers() if s["default"]] == [spec["searcher"]]


def test_the_cluster_and_the_metrics_agree_with_the_jobs(server, api, finished):
    (node,) = api.cluster()["nodes"]
    assert {(t["node"], t["device"]) for t in api.trials(finished)} == {(node["name"], "cpu")}
    wait_for(lambda: not [*api.jobs("queued"), *api.jobs("running")])
    families = text_string_to_metric_families(server.api.get("/metrics").text)
    samples = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert samples["rolltune_jobs", "succeeded"] == len(list(api.jobs("succeeded")))
    assert samples["rolltune_trials",] == sum(job["trials_done"] for job in api.jobs())
    assert samples["rolltune_cpus",] == node["cpus"]
    assert samples["rolltune_request_seconds_count", "GET", "/v1/jobs/{job_id}/trials", "200"]


def test_the_docs_page_needs_no_other_host(server):
    links = re.findall(r'(?:src|href)="([^"]+)"', server.api.get("/docs").text)
    assert len(links) >= 2 and all(link.startswith("/") for link in links)
    assert {server.api.get(link).status_code for link in links} == {200}
