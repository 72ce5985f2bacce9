import pytest

from support.product import SMALL_JOB, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "home") as running:
        yield running


@pytest.fixture(scope="module")
def small_job(server, payments_csv):
    return SMALL_JOB | {"dataset": server.upload(payments_csv)}
