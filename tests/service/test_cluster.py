"""Two API replicas on PostgreSQL, with a remote MLflow and a Ray cluster of several nodes."""

import subprocess
from importlib.metadata import version

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from benchmarks.deployment import Deployment, postgresql_programs
from benchmarks.faults import ordeal
from benchmarks.record import Unavailable
from rolltune.service import Client
from rolltune.service.settings import Settings
from rolltune.service.store.database import connect
from rolltune.service.store.schema import Base
from rolltune.service.store.stores import open_stores
from support.product import SMALL_JOB, anywhere, run, wait_for
from support.sweeps import undisturbed_trials
from support.tables import payments


@pytest.fixture(scope="module")
def site():
    try:
        deployment = Deployment()
    except Unavailable as reason:
        pytest.skip(str(reason))
    with deployment:
        yield deployment


@pytest.fixture(scope="module")
def urls(site):
    found = [site.add_api("api1"), site.add_api("api2", ROLLTUNE_DEFAULT_GPUS="0.5")]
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
def add_node(site, first):
    """Returns the node's name. It leaves after the test."""

    def names():
        return {node["name"] for node in first.cluster()["nodes"]}

    def add(name, **options):
        before = names()
        site.add_worker(name, **options)
        return wait_for(lambda: names() - before, pause=0.2).pop()

    yield add
    for name in [name for name in site.services if name.startswith("worker")]:
        site.remove(name)
    wait_for(lambda: not names(), pause=0.2)


def test_the_migrations_build_the_same_tables_in_postgresql(site, urls):
    with connect(Settings(database_url=site.database_url))() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Base.metadata) == []


def test_a_job_waits_for_nodes_uses_both_and_outlives_one(site, first, second, spec, add_node):
    spec |= {"methods": ["roll", "bce"], "trials": 64}
    job_id = first.submit(spec, idempotency_key="k")["id"]
    assert second.submit(spec, idempotency_key="k")["id"] == job_id
    assert "has no worker node" in second.job(job_id)["waiting"]
    nodes = {add_node("worker1"), add_node("worker2")}
    wait_for(lambda: {trial["node"] for trial in first.trials(job_id)} == nodes, pause=0.2)
    site.remove("worker1")
    assert first.job(job_id)["state"] == "running"
    assert second.wait(job_id)["state"] == "succeeded"
    assert anywhere(second.trials(job_id)) == undisturbed_trials(spec)
    rows = payments()[:20]
    assert first.predict(job_id, rows) == second.predict(job_id, rows)
    second.delete_job(job_id)
    assert job_id not in [job["id"] for job in first.jobs()]


def test_packs_share_a_gpu_and_a_node_with_another_version_is_named(
    first, second, spec, add_node, tmp_path
):
    (other := tmp_path / "rolltune-9.9.dist-info").mkdir()
    (other / "METADATA").write_text("Name: rolltune\nVersion: 9.9\n")
    stranger = add_node("worker3", cpus=3, PYTHONPATH=str(tmp_path))
    too_big = first.submit(spec, resources={"cpus": 3})["id"]
    with_gpu = add_node("worker4", cpus=2, gpus=1)
    by_default = second.submit(spec, methods=["roll", "bce"])["id"]
    wait_for(lambda: first.cluster()["gpus_busy"] == 1)
    assert first.wait(by_default)["state"] == "succeeded"
    assert first.result(by_default)["spec"]["resources"] == {"cpus": 1, "gpus": 0.5}
    assert {trial["node"] for trial in first.trials(by_default)} == {with_gpu}

    reason = f"{stranger} is not used: it has rolltune 9.9, not rolltune {version('rolltune')}"
    wait_for(lambda: reason in (first.job(too_big)["waiting"] or ""), pause=0.2)
    assert wait_for(lambda: any(reason in str(n["problem"]) for n in second.cluster()["nodes"]))
    assert first.cancel(too_big)["trials_done"] == 0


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


def test_no_job_is_the_worse_for_kills(site, urls):
    site.add_worker("worker", cpus=2)
    victims, specs = ["job", "mlflow", "postgresql", "all"], [{"methods": ["roll"], "trials": 8}]
    found = ordeal(site, urls[:1], victims, specs, seed=0)
    assert found.pop("jobs") >= 3 and found.pop("kills") == 4 and found.pop("pauses")
    assert set(found.values()) == {0}, found
    site.stop()
    assert wait_for(lambda: not site.processes(), 20)
