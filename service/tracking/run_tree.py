"""A job's nested MLflow runs. Each is tagged with a key, so that none is created twice."""

from collections.abc import Mapping
from datetime import datetime

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunTag, ViewType

from rolltune.service.tracking.contents import Contents
from rolltune.service.tracking.tags import JOB_TAG, KEY_TAG, LEVEL_TAG, of_job


class RunTree:
    """Creates, writes and closes one job's runs, by key.

    Existing runs of the job and of its methods are reopened, since the job may have resumed.
    `closed` holds the keys of runs that have ended or been deleted. Writes to those are skipped.
    """

    def __init__(self, client: MlflowClient, experiment_id: str, job_id: str) -> None:
        self.ids: dict[str, str] = {}
        self.closed: set[str] = set()
        self._client, self._experiment_id, self._job_id = client, experiment_id, job_id
        self._find_existing()

    def open(self, key: str, level: str, name: str, at: datetime, tags: Mapping[str, str]) -> str:
        if key not in self.ids:
            tags = {**tags, JOB_TAG: self._job_id, LEVEL_TAG: level, KEY_TAG: key}
            run = self._client.create_run(self._experiment_id, _milliseconds(at), tags, name[:250])
            self.ids[key] = run.info.run_id
        return self.ids[key]

    def write(self, key: str, contents: Contents, at: datetime) -> None:
        """Log to a run. Repeating this is safe: MLflow ignores a repeated value and timestamp."""
        if key in self.closed:
            return
        curves = {name: {0: v} for name, v in contents.metrics.items() if v is not None}
        tags, time = dict(contents.tags), _milliseconds(at)
        if contents.description:
            tags["mlflow.note.content"] = contents.description[:5000]
        self._client.log_batch(
            self.ids[key],
            metrics=[
                Metric(name, value, time, step)
                for name, curve in {**curves, **contents.curves}.items()
                for step, value in curve.items()
            ],
            params=[Param(name, str(value)[:6000]) for name, value in contents.params.items()],
            tags=[RunTag(name, value) for name, value in tags.items()],
        )

    def close(self, key: str, status: str, at: datetime) -> None:
        if key not in self.closed:
            self._client.set_terminated(self.ids[key], status, _milliseconds(at))
            self.closed.add(key)

    def _find_existing(self) -> None:
        token = None
        while True:
            page = self._client.search_runs(
                [self._experiment_id], of_job(self._job_id), ViewType.ALL, page_token=token
            )
            for run in page:
                key = run.data.tags[KEY_TAG]
                self.ids[key] = run.info.run_id
                has_ended = run.info.status != "RUNNING"
                is_a_trial = run.data.tags[LEVEL_TAG] == "configuration"
                if run.info.lifecycle_stage != "active" or (has_ended and is_a_trial):
                    self.closed.add(key)
                elif has_ended:
                    self._client.update_run(run.info.run_id, status="RUNNING")
            if not (token := page.token):
                return


def _milliseconds(at: datetime) -> int:
    return int(at.timestamp() * 1000)
