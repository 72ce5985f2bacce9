"""The home's MLflow store when the home moves, and any store when MLflow's schema changes."""

import shutil
import sqlite3
from contextlib import closing

import mlflow.db
import pytest
from alembic import command
from mlflow import MlflowClient, pyfunc
from mlflow.store.db.utils import _get_alembic_config

from releases.test_home import restore_sqlite
from rolltune.roll import RolltuneError
from rolltune.service.settings import Settings
from rolltune.service.store.stores import open_stores
from rolltune.service.tracking.mlflow_store import open_mlflow
from rolltune.service.tracking.model_code import mend_old_models
from support.mirroring import assert_whole, catch_up
from support.tables import CHECKOUT

RELEASE = CHECKOUT / "tests" / "releases" / "0.1.0"


def dump(file):
    with closing(sqlite3.connect(file)) as store:
        return "\n".join(store.iterdump())


def test_a_releases_home_works_elsewhere_and_its_models_stop_requiring_rolltune(tmp_path):
    restore_sqlite(RELEASE, tmp_path / "old")
    settings = Settings(home=(tmp_path / "old").rename(tmp_path / "new home"))
    open_stores(settings)
    assert str(tmp_path / "old") not in dump(settings.mlflow_file)
    mend_old_models(settings.mlflow_artifacts)

    client = MlflowClient(settings.mlflow_uri)
    job = client.search_runs(["1"], "run_name = 'Finished'")[0]
    assert len(client.list_artifacts(job.info.run_id)) == 2
    model = pyfunc.load_model(client.get_model_version_download_uri("fraud", "1"))
    assert model.get_raw_model().method == "cslr"
    for logged in client.search_logged_models(["1"]):
        folder = settings.mlflow_artifacts / "models" / logged.model_id / "artifacts"
        assert logged.artifact_location == folder.as_uri()
        for listed in ((folder / name).read_text() for name in ("requirements.txt", "conda.yaml")):
            assert "rolltune" not in listed and "numpy==" in listed
    assert model.metadata.flavors["python_function"]["code"] == "code"


def test_a_copy_of_a_home_writes_nothing_to_the_original(settings, succeed, tmp_path):
    with settings.lock("job-j"):
        assert catch_up(settings).mlflow_run_id
    theirs = MlflowClient(settings.mlflow_uri).create_experiment(
        "Own", "file:///a/mlflow-artifacts"
    )
    succeed()
    copy = Settings(home=shutil.copytree(settings.home, tmp_path / "copy"))
    assert_whole(copy, catch_up(copy))
    assert not settings.mlflow_artifacts.exists()
    experiments = MlflowClient(copy.mlflow_uri).search_experiments()
    places = {e.experiment_id: e.artifact_location for e in experiments}
    assert places.pop(theirs) == "file:///a/mlflow-artifacts"
    assert sorted(places.values()) == [here := copy.mlflow_artifacts.as_uri(), f"{here}/0"]


@pytest.fixture
def outdated(settings):
    """The home's store, with an experiment, as an MLflow of two revisions ago left it."""
    with closing(sqlite3.connect(settings.mlflow_file)) as store, store:
        store.execute("UPDATE experiments SET name = 'Kept'")
    open_stores(settings)
    command.downgrade(_get_alembic_config(settings.mlflow_uri), "-2")
    return dump(settings.mlflow_file)


def test_the_homes_store_is_upgraded_and_a_failure_changes_nothing(settings, outdated, monkeypatch):
    def fail_half_way(url):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as store:
            store.execute("DROP TABLE runs")
        raise MemoryError

    with monkeypatch.context() as patched, pytest.raises(MemoryError):
        patched.setattr(mlflow.db.upgrade, "callback", fail_half_way)
        open_mlflow(settings)
    assert dump(settings.mlflow_file) == outdated
    assert open_mlflow(settings).get_experiment("0").name == "Kept"


def test_a_users_store_is_never_upgraded_nor_is_a_newer_one_opened(settings, outdated, tmp_path):
    other = Settings(home=tmp_path / "other", MLFLOW_TRACKING_URI=settings.mlflow_uri)
    with pytest.raises(RolltuneError, match="run: mlflow db upgrade"):
        open_mlflow(other)
    assert dump(settings.mlflow_file) == outdated
    with closing(sqlite3.connect(settings.mlflow_file)) as store, store:
        store.execute("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(RolltuneError, match="written by a newer MLflow"):
        open_mlflow(settings)
