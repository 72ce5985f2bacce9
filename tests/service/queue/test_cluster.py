"""Two API replicas on PostgreSQL, with a remote MLflow and a Ray cluster of several nodes."""

import subprocess
from importlib.metadata import version

import httpx
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from benchmarks.deployment import Deployment
from benchmarks.faults import ordeal
from benchmarks.postgresql import postgresql_programs
from benchmarks.record import Unavailable
from rolltune.service import Client
from rolltune.service.settings import Settings
from rolltune.service.store.database import connect
from rolltune.service.store.schema import Base
from rolltune.service.store.stores import open_stores
from rolltune.service.store.tokens import Role
from support.gate import Gate, with_constants
from support.jobs import undisturbed_trials
from support.product import HTTP, SMALL_JOB, anywhere, bearer, run, wait_for
from support.tables import payments

# These methods spare the workers the import of torch.
METHODS = ["cslr", "cslr-ratio", "lr-undersample"]


@pytest.fixture(scope="module")
def site():
    try:
        deployment = Deployment()
    except Unavailable as reason:
        pytest.skip(str(reason))
    # The head then takes 2 s, not 15, to notice that a node refuses connections.
    quick = {"RAY_health_check_period_ms": "400", "RAY_health_check_initial_delay_ms": "1000"}
    deployment.ray_environment |= quick
    with deployment:
        yield deployment


@pytest.fixture(scope="module")
def worker1s_gate(site):
    return Gate(site.folder / "gate1")


@pytest.fixture
def gate(worker1s_gate):
    yield worker1s_gate
    worker1s_gate.let_through()


@pytest.fixture(scope="module")
def urls(site, worker1s_gate):
    """To these servers even a small CSLR gains from a GPU, and only the second offers any."""
    gains = with_constants({"rolltune.tuners.preparation.shapes": {"_WORTH_A_GPU_SECONDS": 0}})
    shares = {"api1": "0", "api2": "0.5"}
    found = [site.add_api(api, ROLLTUNE_DEFAULT_GPUS=shares[api], **gains) for api in shares]
    site.add_worker("worker1", cpus=2, gpus=1, **worker1s_gate.environment)
    site.wait_for_pages(*(f"{url}/readyz" for url in found))
    return found


@pytest.fixture
def first(site, urls):
    with Client(urls[0], token=site.token) as api:
        yield api


@pytest.fixture
def second(site, urls):
    with Client(urls[1], token=site.token) as api:
        yield api


@pytest.fixture
def spec(first, payments_csv):
    return SMALL_JOB | {"dataset": first.upload(payments_csv)["id"]}


@pytest.fixture
def gpu_node(first):
    return wait_for(lambda: [n["name"] for n in first.cluster()["nodes"] if n["gpus"]])[0]


def test_the_migrations_build_the_same_tables_in_postgresql(site, urls):
    with connect(Settings(database_url=site.database_url))() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Base.metadata) == []


def test_packs_share_a_gpu_by_the_operators_default(
    site, urls, first, second, spec, gpu_node, gate
):
    gate.let_through(0)
    job_id = second.submit(spec, methods=METHODS[:2], trials=1, register_as="fraud")["id"]
    wait_for(lambda: first.cluster()["gpus_busy"] == 1)
    gate.let_through()
    assert first.wait(job_id)["state"] == "succeeded"
    result = first.result(job_id)
    assert result["spec"]["resources"] == {"cpus": 1, "gpus": 0, "gpus_by_need": 0.5}
    assert {trial["node"] for trial in first.trials(job_id)} == {gpu_node}
    # The GPU is only a logical one.
    assert result["methods"]["cslr"]["device"] == "cpu"
    assert f"cslr ran on the CPU of {gpu_node}. No GPU could be used there." in result["warnings"]
    rows = payments()[:20]
    assert first.predict(job_id, rows) == second.predict(job_id, rows)
    versions = f"{site.mlflow_url}/api/2.0/mlflow/model-versions/search"
    assert wait_for(lambda: "fraud" in HTTP.get(versions).text, pause=0.5)
    assert f"The model of cslr was trained on {gpu_node}" in first.logs(job_id)
    assert first.logs(job_id) == second.logs(job_id)
    run_at = "{experiment_id}/{run_id}".format(**first.result(job_id)["mlflow"])
    report = (
        f"{urls[0]}/mlflow/ajax-api/2.0/mlflow-artifacts/artifacts/{run_at}/artifacts/report.html"
    )
    assert "rolltune report" in HTTP.get(report, headers=bearer(site.token)).text
    second.delete_job(job_id)
    assert job_id not in [job["id"] for job in first.jobs()]


def test_a_job_takes_up_a_node_that_joins_and_outlives_its_loss(
    site, first, second, spec, gpu_node, gate
):
    spec |= {"methods": METHODS, "trials": 3}
    gate.let_through(1)
    job_id = first.submit(spec, idempotency_key="k")["id"]
    assert second.submit(spec, idempotency_key="k")["id"] == job_id
    wait_for(lambda: first.job(job_id)["trials_done"])
    # Two methods hold the first node's workers. The third goes on here, until its last pack.
    (others := Gate(site.folder / "gate2")).let_through(2)
    site.add_worker("worker2", **others.environment)
    wait_for(lambda: any(t["number"] == 1 for t in first.trials(job_id)))
    assert len({trial["node"] for trial in first.trials(job_id)}) == 2
    site.remove("worker2")
    assert first.job(job_id)["state"] == "running"
    gate.let_through()
    assert second.wait(job_id)["state"] == "succeeded"
    assert anywhere(second.trials(job_id)) == undisturbed_trials(spec)


def test_a_job_that_fits_no_node_says_why_and_another_version_is_named(
    site, first, second, spec, gpu_node, tmp_path
):
    job_id = first.submit(spec, resources={"cpus": 3})["id"]
    assert "no Ray node has more than 2 CPU(s)" in second.job(job_id)["waiting"]
    (other := tmp_path / "rolltune-9.9.dist-info").mkdir()
    (other / "METADATA").write_text("Name: rolltune\nVersion: 9.9\n")
    site.add_worker("stranger", cpus=3, PYTHONPATH=str(tmp_path))
    reason = f"is not used: it has rolltune 9.9, not rolltune {version('rolltune')}"
    wait_for(lambda: reason in (first.job(job_id)["waiting"] or ""), pause=0.3)
    assert wait_for(lambda: any(reason in str(n["problem"]) for n in second.cluster()["nodes"]))
    assert first.cancel(job_id)["trials_done"] == 0
    site.remove("stranger")


def test_a_token_and_a_login_begin_and_end_on_every_replica_at_once(site, urls, home):
    tokens = open_stores(Settings(home=home, database_url=site.database_url)).tokens
    token = tokens.add("ana", Role.VIEWER)
    cookie = httpx.post(f"{urls[0]}/login", data={"token": token}, trust_env=False).cookies
    ways = bearer(token), {"Cookie": "=".join(*cookie.items())}

    def statuses():
        return {HTTP.get(f"{url}/v1/jobs", headers=way).status_code for url in urls for way in ways}

    assert statuses() == {200}
    tokens.revoke("ana")
    assert statuses() == {401}
    tokens.add("ana", Role.VIEWER)
    assert statuses() == {401}


def test_a_dump_of_the_database_is_a_whole_backup(site, spec, home, payments_csv):
    programs, copy = postgresql_programs(), site.database_url.removesuffix("postgres") + "copy"
    dump = subprocess.check_output([programs / "pg_dump", "-Fc", site.database_url])
    subprocess.check_output([programs / "psql", site.database_url, "-c", "CREATE DATABASE copy"])
    subprocess.check_output([programs / "pg_restore", "-d", copy], input=dump)
    stores = open_stores(Settings(home=home, database_url=copy))
    stored = stores.files.path(f"datasets/{spec['dataset']}")
    assert stored.read_bytes() == payments_csv.read_bytes()


def test_the_command_names_a_wrong_ray_token(site, urls, home, payments_csv):
    wrong = site.ray_environment | {"RAY_AUTH_TOKEN": "wrong"}
    refused = run(home, "tune", payments_csv, "--label", "fraud", **wrong)
    assert refused.returncode == 1 and "RAY_AUTH_TOKEN" in refused.stderr


def test_no_job_is_the_worse_for_kills(site, urls, gate):
    gate.let_through(pause_s=1)
    victims, specs = ["postgresql", "all"], [{"methods": ["cslr"], "trials": 3}]
    found = ordeal(site, urls[:1], victims, specs, seed=0)
    assert found.pop("jobs") >= 2 and found.pop("kills") == 2 and found.pop("pauses")
    assert set(found.values()) == {0}, found
    site.stop()
    assert wait_for(lambda: not site.processes(), 20)
