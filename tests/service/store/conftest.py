import psycopg
import pytest

from benchmarks.postgresql import running_postgresql
from benchmarks.record import Unavailable
from rolltune.service.settings import Settings
from rolltune.service.store.stores import open_stores


@pytest.fixture(scope="module")
def postgresql():
    try:
        with running_postgresql() as url:
            yield url
    except Unavailable as reason:
        pytest.skip(str(reason))


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.system)])
def stores(request, home):
    if request.param == "sqlite":
        return open_stores(Settings(home=home))
    url = request.getfixturevalue("postgresql")
    with psycopg.connect(url) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return open_stores(Settings(home=home, database_url=url))
