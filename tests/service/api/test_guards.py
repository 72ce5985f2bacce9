"""Who may ask, and for how much."""

import shutil

import httpx
import pytest

from rolltune.roll import InputError
from rolltune.service import Client
from support.disks import fill, small_disk
from support.product import ONE_WORKER, SMALL_JOB, Server, answers, detail, wait_for
from support.tables import payments

TOKEN = "s3cret-token"
LIMITS = {"UPLOAD_BYTES": 100_000, "BODY_BYTES": 5000, "RUNNING_JOBS": 1, "QUEUED_JOBS": 2}
AS_JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory, empty_mlflow):
    """A server with a token, low limits and a small disk."""
    limits = {f"ROLLTUNE_MAX_{name}": str(value) for name, value in LIMITS.items()}
    (home := tmp_path_factory.mktemp("guarded") / "home").mkdir()
    with small_disk(home):
        shutil.copy(empty_mlflow, home)
        with Server(home, ROLLTUNE_API_TOKEN=TOKEN, **limits, **ONE_WORKER) as running:
            running.api.headers["Authorization"] = f"Bearer {TOKEN}"
            yield running


@pytest.fixture
def stranger(guarded):
    with httpx.Client(base_url=guarded.url, trust_env=False, timeout=60) as client:
        yield client


def test_with_no_token_a_page_from_elsewhere_is_refused(server):
    assert "Host" in detail(server.api.get("/v1/jobs", headers={"Host": "site.example"}), 403)
    for origin in ("http://site.example", "null", "http://127.0.0.1:1"):
        assert "Origin" in detail(server.api.post("/v1/jobs", headers={"Origin": origin}), 403)
    assert server.api.get("/v1/jobs", headers={"Origin": server.url}).status_code == 200


def test_a_browser_exchanges_the_token_for_a_cookie(guarded, stranger):
    login = stranger.get("/v1/jobs", headers={"Accept": "text/html"}).headers["Location"]
    assert 'type="password"' in stranger.get(login).text
    assert stranger.post(login, data={"token": "wrong"}).status_code == 401
    assert not stranger.cookies
    answer = stranger.post(login, data={"token": TOKEN})
    cookie = answer.headers["Set-Cookie"]
    assert "SameSite" in cookie and "HttpOnly" in cookie and TOKEN not in cookie
    assert stranger.get(answer.headers["Location"]).json()["items"] is not None
    assert "Origin" in detail(
        stranger.post("/v1/jobs", headers={"Origin": "http://a.example"}), 403
    )
    away = stranger.post("/login?next=//site.example", data={"token": TOKEN})
    assert away.headers["Location"] == "/"


def test_mlflow_is_behind_the_token_has_no_port_and_can_only_be_read(guarded):
    assert guarded.mlflow == f"{guarded.url}/mlflow"
    wait_for(lambda: guarded.api.get("/mlflow/health").is_success, pause=0.3)
    experiments = "/mlflow/ajax-api/2.0/mlflow/experiments"
    assert guarded.api.post(f"{experiments}/search", json={"max_results": 1}).json()["experiments"]
    assert "only be read" in detail(guarded.api.post(f"{experiments}/create", json={}), 403)
    assert detail(guarded.api.get(f"{experiments}/%2e%2e/gateway-proxy"), 403)
    processes = guarded.descendants("mlflow")
    assert processes and not [c for process in processes for c in process.net_connections("tcp")]


def test_bodies_are_limited_in_size_and_nesting(guarded):
    big = {"file": ("big.csv", b"a,b\n" + b"1,2\n" * 30_000)}
    assert "MAX_UPLOAD_BYTES" in detail(guarded.api.post("/v1/datasets", files=big), 413)
    with_no_length = iter([b" " * 3000] * 2)
    answer = guarded.api.post("/v1/jobs", content=with_no_length, headers=AS_JSON)
    assert "MAX_BODY_BYTES" in detail(answer, 413)
    answer = guarded.api.post("/v1/jobs", content="[" * 2000 + "]" * 2000, headers=AS_JSON)
    assert "nested" in detail(answer, 422)
    in_a_string = guarded.api.post("/v1/jobs", json={"label": '\\"' + "[" * 100})
    assert detail(in_a_string, 422).startswith("dataset: ")
    assert "NUL" in detail(guarded.api.post("/v1/jobs", json={"label": "a\0"}), 422)


def test_the_queue_has_a_length_gives_reasons_and_lets_urgent_jobs_pass(guarded, payments_csv):
    wait_for(lambda: answers(f"{guarded.url}/readyz"))
    with Client(guarded.url, token=TOKEN) as api:
        small = SMALL_JOB | {"dataset": api.upload(payments_csv)["id"], "methods": ["cslr"]}
        long = api.submit(small, methods=["roll-linear"], trials=50_000)["id"]
        wait_for(lambda: api.job(long)["state"] == "running")
        first, second = (api.submit(small)["id"] for _ in range(2))
        assert "with 1 job(s) ahead" in api.job(second)["waiting"]
        with pytest.raises(InputError, match="queue is full"):
            api.submit(small)
        api.cancel(second)
        assert api.wait(api.submit(small, priority=1)["id"])["state"] == "succeeded"
        assert [api.job(job)["state"] for job in (long, first)] == ["running", "queued"]
        api.cancel(long)
        api.delete_job(long)
        assert api.wait(first)["state"] == "succeeded" and not api.job(second)["trials_done"]


def test_the_token_is_written_nowhere(guarded):
    files = [path for path in guarded.home.rglob("*") if path.is_file()]
    assert files and not [path for path in files if TOKEN.encode() in path.read_bytes()]
    assert TOKEN not in guarded.printed


def test_a_full_disk_fails_the_job_clearly_and_harms_nothing(guarded, payments_csv):
    if not guarded.home.is_mount():
        pytest.skip("Mounting a small disk needs root.")
    spec = SMALL_JOB | {"dataset": guarded.upload(payments_csv), "methods": ["cslr"]}
    earlier = guarded.finish(guarded.submit(spec))["id"]

    def stored():
        parts = ("/result", "/trials", "/models/cslr")
        return [guarded.api.get(f"/v1/jobs/{earlier}{part}").content for part in parts]

    before, victim = stored(), guarded.submit(spec | {"trials": 50_000})
    done = wait_for(lambda: guarded.get(victim)["trials_done"])
    ballast = guarded.home / "ballast"
    # Whatever filled the disk goes on writing, and takes any space that is freed.
    wait_for(lambda: fill(ballast) or guarded.get(victim)["state"] == "failed")
    assert "The disk is full" in guarded.get(victim)["error"]
    fill(ballast)
    upload = {"file": ("new.csv", payments(seed=1).to_csv(index=False))}
    assert "The disk is full" in detail(guarded.api.post("/v1/datasets", files=upload), 507)
    assert stored() == before and guarded.get(victim)["trials_done"] >= done

    ballast.unlink()
    guarded.api.delete(f"/v1/jobs/{victim}").raise_for_status()
    again = guarded.finish(guarded.submit(spec))["id"]
    assert guarded.get(again, "/result")["methods"] == guarded.get(earlier, "/result")["methods"]


def test_every_route_refuses_a_query_parameter_that_it_does_not_take(server):
    paths = server.api.get("/openapi.json").json()["paths"]
    for path in (path for path in paths if path.startswith("/v1/")):
        for method in paths[path]:
            answer = server.api.request(method, path, params={"stat": "failed"})
            assert "Unknown query parameter 'stat'" in detail(answer, 422)
    assert "Did you mean 'state'?" in detail(server.api.get("/v1/jobs?stat=failed"), 422)
    assert "one value" in detail(server.api.get("/v1/jobs?state=failed&state=queued"), 422)
    assert server.api.get("/v1/jobs?state=failed&limit=1&cursor=9").is_success


@pytest.mark.parametrize(("zeros", "cause"), [(400, "space.cslr.l2: This is a"), (5000, "digits")])
def test_a_huge_number_is_refused(server, zeros, cause):
    body = '{"label": "y", "space": {"cslr": {"l2": 1' + "0" * zeros + "}}}"
    assert cause in detail(server.api.post("/v1/jobs", content=body, headers=AS_JSON), 422)
