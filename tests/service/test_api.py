import io
import zipfile

import httpx
import pytest

from rolltune.roll import load_model
from rolltune.tuners import tune
from rolltune.tuners.results import Trial
from support.files import workbook
from support.product import answers, comparable, read_output, wait_for
from support.tables import payments


@pytest.fixture(scope="module")
def finished(server, small_job):
    job_id = server.submit(small_job)
    assert server.finish(job_id)["state"] == "succeeded"
    return job_id


def detail(answer, status):
    assert answer.status_code == status, answer.text
    assert answer.headers["content-type"] == "application/problem+json"
    return answer.json()["detail"]


def test_the_server_becomes_ready(server):
    assert server.api.get("/healthz").status_code == 200
    assert wait_for(lambda: answers(f"{server.url}/readyz"))
    assert "/v1/jobs/{job_id}/result" in server.api.get("/openapi.json").json()["paths"]


def test_the_same_bytes_give_the_same_data_set(server, small_job, payments_csv):
    again = server.api.post("/v1/datasets", files={"file": ("../x", payments_csv.read_bytes())})
    assert (again.json()["id"], again.json()["rows"]) == (small_job["dataset"], 2000)
    assert again.json()["columns"] == list(payments())
    assert server.api.get(f"/v1/datasets/{small_job['dataset']}").json() == again.json()
    assert server.api.get("/v1/datasets").json()["items"].count(again.json()) == 1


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
    assert {"key": "rolltune.job", "value": finished} in httpx.get(url, trust_env=False).json()[
        "run"
    ]["data"]["tags"]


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


def test_cancelling_keeps_finished_trials_and_lets_the_next_job_run(server, small_job, finished):
    running, queued = (server.submit(small_job | {"trials": n}) for n in (100, 5000))
    last = server.submit(small_job | {"resources": {"gpus": 1, "cpus": 1000}})
    done = wait_for(lambda: server.get(running)["trials_done"])
    assert server.get(queued)["state"] == "queued"
    assert "running" in detail(server.api.get(f"/v1/jobs/{running}/result"), 409)
    for job_id in (queued, running):
        assert server.api.post(f"/v1/jobs/{job_id}/cancel").json()["state"] == "cancelled"
    assert server.finish(last)["error"].startswith("resources: Each pack asks for")
    assert done <= len(server.get(running, "/trials")["items"]) < 300
    assert server.get(queued)["trials_done"] == 0
    assert server.api.post(f"/v1/jobs/{finished}/cancel").json()["state"] == "succeeded"
    listed = server.api.get("/v1/jobs?limit=2").json()
    older = server.api.get(f"/v1/jobs?limit=1&cursor={listed['next']}").json()
    assert [job["id"] for job in listed["items"] + older["items"]] == [last, queued, running]


def test_jobs_reuse_warm_workers_with_their_own_rows_and_outlive_the_loss_of_one(
    server, small_job, tmp_path
):
    frame = payments(seed=5)
    frame.to_csv(tmp_path / "other.csv", index=False)
    other = small_job | {"dataset": server.upload(tmp_path / "other.csv"), "early_stopping": True}
    options = {"fpr": 0.05, "trials": 6, "seed": 3, "early_stopping": True, "executor": "local"}
    expected = tune(frame.drop(columns="fraud"), frame["fraud"], **options).trials

    def trials_of(spec):
        job_id = server.submit(spec)
        assert server.finish(job_id)["state"] == "succeeded"
        return [Trial(**trial) for trial in server.get(job_id, "/trials")["items"]]

    trials_of(small_job)
    workers = server.descendants("ray::rolltune")
    assert workers and trials_of(other) == expected
    assert server.descendants("ray::rolltune") == workers
    for worker in workers:
        worker.kill()
    assert trials_of(other) == expected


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
