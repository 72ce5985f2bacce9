import gc
import os
import shutil
import signal
from contextlib import nullcontext
from unittest.mock import patch

import pytest
from hypothesis import settings

from rolltune.roll.data.readers import read_table
from rolltune.service.settings import Settings
from rolltune.tuners.preparation.prepare import prepare_job
from rolltune.tuners.spec import Spec
from support.folders import made_once
from support.jobs import finish
from support.order import arrange
from support.product import SMALL_JOB, SMALL_JOB_FLAGS, isolate_environment, run
from support.system_tests import (
    is_system,
    mark_if_system,
    refusing_system_programs,
)
from support.tables import payments
from support.training import BRIEF_TRAINING, training_briefly

isolate_environment()

# Two test processes share two cores, where threads that spin would only hold each other up.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# As in the product's own processes. The default has the collector scan every import, often.
gc.set_threshold(100_000)

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("quick", max_examples=100, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        mark_if_system(item)
    arrange(items)
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    with nullcontext() if is_system(item) else refusing_system_programs():
        return (yield)


# The same holds for the test's fixtures, whatever their scope.
pytest_runtest_setup = pytest_runtest_call


@pytest.fixture(scope="session", autouse=True)
def brief_training_in_child_processes():
    # Set on import, it would also reach the test processes, which inherit this one's environment.
    with patch.dict(os.environ, BRIEF_TRAINING):
        yield


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def brief_training():
    with training_briefly():
        yield


@pytest.fixture(scope="session")
def empty_mlflow(tmp_path_factory):
    """An MLflow store to copy, since creating one takes seconds.

    `local_run`, the shared server and the demo start with no home, and create their own.
    """

    def fill(home):
        # MLflow reads its settings on import, which must come after `isolate_environment`.
        from rolltune.service.tracking.mlflow_store import open_mlflow

        open_mlflow(Settings(home=home))

    return made_once(tmp_path_factory, "mlflow", fill) / "mlflow.db"


@pytest.fixture
def used_home(home, empty_mlflow):
    """`home`, with an MLflow store in it."""
    home.mkdir()
    shutil.copy(empty_mlflow, home)
    return home


@pytest.fixture(scope="session")
def payments_csv(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "payments.csv"
    payments().to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def small_output(tmp_path_factory, payments_csv):
    """The output folder of the small job, run in a test process, with no MLflow."""

    def fill(folder):
        with training_briefly():
            finish(prepare_job(Spec.parse(SMALL_JOB), read_table(payments_csv))).save(folder)

    return made_once(tmp_path_factory, "small", fill)


@pytest.fixture(scope="session")
def local_run(tmp_path_factory, payments_csv):
    """The same job's folder, from the command with the local executor. Its home is beside it."""

    def fill(folder):
        flags = [*SMALL_JOB_FLAGS, "--executor", "local", "--out", "out"]
        done = run(folder / "home", "tune", payments_csv, *flags)
        assert done.returncode == 0, done.stderr
        (folder / "printed.txt").write_text(done.stdout)

    return made_once(tmp_path_factory, "local", fill) / "out"
