import pytest

from rolltune.service import Client
from support.product import SMALL_JOB, Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "home") as running:
        yield running


@pytest.fixture
def api(server):
    with Client(server.url) as connected:
        yield connected


@pytest.fixture(scope="session")
def small_job(server, payments_csv):
    return SMALL_JOB | {"dataset": server.upload(payments_csv)}


@pytest.fixture(scope="session")
def finished(server, small_job):
    job_id = server.submit(small_job)
    assert server.finish(job_id)["state"] == "succeeded"
    return job_id
