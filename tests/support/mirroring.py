"""The job "j" of tests/service/tracking/conftest.py, and what MLflow should hold of it."""

from collections import Counter

from mlflow import MlflowClient

from rolltune.service.store.stores import open_stores
from rolltune.service.tracking.mirror import Mirror


def runs_by_name(uri, experiment_id):
    runs = MlflowClient(uri).search_runs([experiment_id])
    assert set(Counter(run.info.run_name for run in runs).values()) == {1}
    return {run.info.run_name: run for run in runs}


def catch_up(settings):
    """Mirror until nothing is due, or MLflow fails, and return the job's row."""
    stores = open_stores(settings)
    mirror = Mirror(stores)
    for _ in range(20):
        mirror.step()
    stores.locks.release_all()
    return stores.jobs.find("j")


def assert_whole(settings, job):
    assert job.mirrored and job.mirror_error is None
    client = MlflowClient(settings.mlflow_uri)
    runs = runs_by_name(settings.mlflow_uri, job.mlflow_experiment_id)
    assert len(runs) == 5 and "RUNNING" not in {run.info.status for run in runs.values()}
    assert runs["cslr"].data.tags["mlflow.parentRunId"] == job.mlflow_run_id
    assert runs["cslr 0"].data.tags["mlflow.parentRunId"] == runs["cslr"].info.run_id
    files = {artifact.path for artifact in client.list_artifacts(job.mlflow_run_id)}
    assert files == {"report.html", "result.json"}
    versions = client.search_model_versions("name = 'mirrored'")
    assert [version.run_id for version in versions] == [runs["cslr"].info.run_id]
