"""The job database behind PgBouncer, which lends a server's connection for one transaction."""

import gc
from contextlib import ExitStack

import pytest
from sqlalchemy import text

from benchmarks.postgresql import running_pooler, running_postgresql
from benchmarks.record import Unavailable
from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.stores import open_stores
from support.product import wait_for

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def pooled_url():
    with ExitStack() as stack:
        try:
            yield stack.enter_context(running_pooler(stack.enter_context(running_postgresql())))
        except Unavailable as reason:
            pytest.skip(str(reason))


@pytest.fixture
def settings(home, pooled_url):
    return Settings(home=home, database_url=pooled_url)


def test_clients_that_share_a_connection_repeat_their_queries(settings):
    for database in (open_database(settings), open_database(settings)):
        with database.begin() as session:
            for _ in range(10):
                limit = text("SELECT current_setting('idle_in_transaction_session_timeout')")
                assert session.scalar(limit) == "1min"


@pytest.mark.parametrize("ending", ["release", "release_all", "vanish"])
def test_a_lock_has_one_holder_and_ends_with_it(settings, ending):
    first, second = (open_stores(settings).locks for _ in range(2))
    assert first.take("a") and second.take("b")
    assert not (second.take("a") or first.take("b"))
    second.release("b")
    with open_database(settings)() as session:
        holders = "SELECT backend_xmin FROM pg_stat_activity JOIN pg_locks USING (pid)"
        blocks_vacuum = session.scalars(text(f"{holders} WHERE locktype = 'advisory'")).all()
    assert blocks_vacuum == [None]

    if ending == "vanish":
        del first
        gc.collect()
    else:
        first.release("a") if ending == "release" else first.release_all()
    # This keeps the first's connection, should the pooler have got it back, from the second.
    with open_database(settings).begin() as session:
        session.execute(text("SELECT 1"))
        wait_for(lambda: second.take("a"), 10)
    second.release("a")
