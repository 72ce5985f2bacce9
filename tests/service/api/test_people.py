"""A team on one server, which began with no token."""

import json
import re
import shutil
from uuid import uuid4

import httpx
import pytest
from fastapi.routing import iter_route_contexts
from mlflow import MlflowClient
from playwright.sync_api import expect

from rolltune.roll import InputError
from rolltune.service import Client
from rolltune.service.settings import Settings
from rolltune.service.store.database import connect
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.schema import DatasetRow, Origin, now
from rolltune.service.store.stores import open_stores
from rolltune.service.store.sweeps import new_sweep
from rolltune.service.store.tokens import Caller, Role
from rolltune.tuners.spec import Spec
from rolltune.tuners.spec.study import StudySpec
from rolltune.tuners.sweeps.grid import SweepSpec
from support.apps import app_without_queue
from support.browser import Visit, chromium
from support.journey import harmful, take_a_file_through_the_pages
from support.product import ONE_WORKER, SMALL_JOB, Server, answers, bearer, detail, run, wait_for

ANA = harmful("ana")
ANYONE, READERS = {None, "vic", "ben", ANA, "root"}, {"vic", "ben", ANA, "root"}
MEMBERS, OWNERS = {"ben", ANA, "root"}, {ANA, "root"}
# Who may do more than read, on Ana's work. A route that is not listed fails the test.
MAY = {
    r"GET /(healthz|readyz|login)|POST /login": ANYONE,
    r"(GET|HEAD) .*|POST /logout": READERS,
    r"POST /v1/jobs/{job_id}/(predict|models/{method}/(evaluate|monitor|recalibrate))": READERS,
    r"POST (/v1/(datasets|jobs|sweeps|studies)|/datasets(/{dataset_id})?)": MEMBERS,
    r"POST (/v1)?/jobs/{job_id}/(extend|scores)": MEMBERS,
    r"(DELETE /v1/\w+/{\w+}|POST (/v1)?/\w+/{\w+}/(cancel|delete|retry|ask|tell))": OWNERS,
    r"(POST|PUT|PATCH|DELETE) /mlflow/{path:path}": set(),
}


@pytest.fixture(scope="module")
def team(tmp_path_factory, empty_mlflow):
    """The server, with `tokens` by name and its `stores`. Its `api` is the admin's."""
    (home := tmp_path_factory.mktemp("team") / "home").mkdir()
    shutil.copy(empty_mlflow, home)
    with Server(home, ROLLTUNE_MAX_RUNNING_JOBS="2", **ONE_WORKER) as server:
        assert server.api.get("/v1/jobs").is_success
        added = run(home, "tokens", "add", "ben", "--role", "member", "--max-jobs", 3)
        assert server.api.get("/v1/jobs").status_code == 401
        server.stores = open_stores(Settings(home=home))
        roles = {ANA: Role.MEMBER, "vic": Role.VIEWER, "root": Role.ADMIN}
        server.tokens = {name: server.stores.tokens.add(name, role) for name, role in roles.items()}
        server.tokens["ben"] = added.stdout.removesuffix("\n")
        server.api.headers.update(bearer(server.tokens["root"]))
        yield server


@pytest.fixture
def stranger(team):
    with httpx.Client(base_url=team.url, trust_env=False, timeout=60) as client:
        yield client


def ended_work_of_ana(team):
    """The ids of a job, a sweep, a study and a data set, with which nothing is left to do."""
    spec = Spec.parse({"label": "y", "dataset": "none"})
    job = CheckedJob(spec, [], "t").row(Origin.SERVER, spec, "none", Caller(ANA, Role.MEMBER))
    sweep = new_sweep(SweepSpec(), Origin.SERVER, "none")
    for row in (job, sweep):
        row.state, row.owner, row.error, row.mirror_error = "cancelled", ANA, "None.", "None."
    job.finished_at = now()
    dataset = DatasetRow(id=uuid4().hex, name="t", rows=0, columns=[], owner=ANA)
    with connect(team.stores.settings).begin() as session:
        session.add_all([job, sweep, dataset])
    study = team.stores.studies.add(
        StudySpec.parse({"space": {"x": {"low": 0, "high": 1}}}), owner=ANA
    )
    return {"job_id": job.id, "sweep_id": sweep.id, "dataset_id": dataset.id, "study_id": study}


def test_every_route_lets_in_only_the_roles_that_it_should(team, stranger, home):
    routes = [
        f"{method} {route.path}"
        for route in iter_route_contexts(app_without_queue(Settings(home=home)).routes)
        for method in route.methods or ["GET"]
    ]
    assert len(routes) > 70 and {"GET /docs", "POST /jobs/{job_id}/cancel"} < set(routes)
    ids, wrong = ended_work_of_ana(team), {}
    for route in [*routes, "GET /nothing"]:
        (method, path), admitted = route.split(), set()
        for name in ANYONE:
            ids = ended_work_of_ana(team) if re.search("DELETE|/delete", route) else ids
            url = re.sub(r"{(\w+).*?}", lambda found, ids=ids: ids.get(found[1], "1"), path)
            headers = bearer(team.tokens[name]) if name else {}
            body = {"data": {"token": team.tokens["vic"]}} if route == "POST /login" else {}
            if route == "GET /mlflow/{path:path}":
                url = "/mlflow/health"
            status = stranger.request(method, url, headers=headers, **body).status_code
            stranger.cookies.clear()
            assert (status == 401) == (name is None) or path in ("/login", "/healthz", "/readyz")
            admitted |= set() if status in (401, 403) else {name}
        ids = ended_work_of_ana(team) if re.search("DELETE|/delete", route) else ids
        if admitted != next((who for key, who in MAY.items() if re.fullmatch(key, route)), None):
            wrong[route] = admitted
    assert wrong == {}


def test_a_form_from_another_site_is_refused_and_logging_out_ends_the_login(team, stranger):
    elsewhere = [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Referer": "http://site.example/"},
    ]
    token, job_id = {"token": team.tokens[ANA]}, ended_work_of_ana(team)["job_id"]
    assert {stranger.post("/login", data=token, headers=h).status_code for h in elsewhere} == {403}
    stranger.post("/login", data=token)
    path = f"/jobs/{job_id}/delete"
    assert {stranger.post(path, headers=h).status_code for h in elsewhere} == {403}
    assert stranger.get(f"/jobs/{job_id}", headers=elsewhere[3]).status_code == 200
    assert stranger.post(path, headers={"Origin": team.url}).status_code == 303
    copied = dict(stranger.cookies)
    stranger.post("/logout")
    stranger.cookies = copied
    assert stranger.get("/v1/jobs").status_code == 401


def test_owners_share_the_places_and_keep_their_keys_and_caps_apart(team, payments_csv):
    with (
        Client(team.url, token=team.tokens[ANA]) as ana,
        Client(team.url, token=team.tokens["ben"]) as ben,
    ):
        small = SMALL_JOB | {"dataset": ana.upload(payments_csv)["id"], "methods": ["cslr"]}
        assert ben.upload(payments_csv)["owner"] == ANA
        endless = small | {"trials": 50_000, "priority": 100}
        anas = [ana.submit(endless, idempotency_key=key)["id"] for key in "abc"]
        wait_for(lambda: ana.job(anas[1])["state"] == "running")
        bens = ben.wait(ben.submit(small, trials=2, idempotency_key="a")["id"])
        assert (bens["state"], bens["owner"]) == ("succeeded", "ben")
        assert f"It gives its place to job {bens['id']}" in ben.logs(anas[1])
        assert [job["id"] for job in ana.jobs(owner="ben")] == [bens["id"]]
        with pytest.raises(InputError, match="Only its owner"):
            ben.cancel(anas[0])
        for job_id in anas[::-1]:
            ana.cancel(job_id)
            # MLflow would otherwise log its thousands of trials.
            ana.delete_job(job_id)
    sweep = {"base": small, "grid": {"seed": [0, 1, 2, 3]}}
    answer = team.api.post("/v1/sweeps", json=sweep, headers=bearer(team.tokens["ben"]))
    assert "may have 3 unfinished" in detail(answer, 429)
    flags = "--server", team.url
    printed = run(
        team.home, "jobs", "logs", bens["id"], *flags, ROLLTUNE_API_TOKEN=team.tokens["vic"]
    )
    assert "Submitted by ben" in printed.stdout and printed.stdout.endswith("Succeeded.\n")


def test_a_member_takes_a_file_through_the_pages_and_into_mlflow(team, tmp_path):
    with chromium() as browser:
        page = (visit := Visit(browser)).page
        page.goto(team.url)
        page.get_by_label("token").fill(team.tokens[ANA])
        page.keyboard.press("Enter")
        job_id = take_a_file_through_the_pages(visit, team.api, tmp_path)
        assert f"{ANA}, member" in visit.text

        wait_for(lambda: team.stores.jobs.get(job_id).mirrored)
        wait_for(lambda: team.api.get("/mlflow/health").is_success)
        assert not answers(f"{team.mlflow}/health")
        job = team.stores.jobs.get(job_id)
        logged = MlflowClient(team.stores.settings.mlflow_uri).get_run(job.mlflow_run_id)
        assert logged.data.tags["rolltune.owner"] == logged.info.user_id == ANA
        experiments = page.get_by_role("link", name="MLflow").get_attribute("href")
        page.get_by_role("button", name="Log out").click()
        expect(page.get_by_label("token")).to_be_visible()

        page.goto(experiments)
        page.get_by_label("token").fill(team.tokens["vic"])
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Default")).to_be_visible()
        run_page = f"/mlflow/#/experiments/{job.mlflow_experiment_id}/runs/{job.mlflow_run_id}"
        page.goto(f"{team.url}{run_page}/artifacts/report.html")
        expect(page.frame_locator("iframe").locator("h1")).to_contain_text("Deploy")
        page.goto(f"{team.url}/jobs/{job_id}")
        assert "Download cslr" in visit.text and page.get_by_role("button").count() == 1
        assert visit.hosts == {"127.0.0.1"}


def test_revoking_ends_a_stream_and_no_token_is_stored(team, stranger, payments_csv):
    token = team.stores.tokens.add("eve", Role.VIEWER)
    job_id = team.submit(SMALL_JOB | {"dataset": team.upload(payments_csv), "trials": 50_000})
    with stranger.stream("GET", f"/v1/jobs/{job_id}/events", headers=bearer(token)) as stream:
        assert run(team.home, "tokens", "revoke", "eve").returncode == 0
        assert b"event: state" in stream.read()
    assert team.api.post(f"/v1/jobs/{job_id}/cancel").json()["state"] == "cancelled"
    listed = json.loads(run(team.home, "tokens", "list", "--json").stdout)
    assert [row["name"] for row in listed if row["revoked_at"]] == ["eve"]
    stored = b"".join(file.read_bytes() for file in team.home.rglob("*") if file.is_file())
    assert not [name for name, token in team.tokens.items() if token.encode() in stored]
