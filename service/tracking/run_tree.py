"""A job's or a sweep's MLflow runs. Each is tagged with a key, so that none is created twice."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, RunTag, ViewType

from rolltune.service.store.schema import JobState
from rolltune.service.tracking.contents import LONGEST_NOTE, Contents
from rolltune.service.tracking.tags import KEY_TAG, LEVEL_TAG, having

PARENT_TAG = "mlflow.parentRunId"
STATUSES: dict[str, str] = {
    JobState.SUCCEEDED: "FINISHED",
    JobState.FAILED: "FAILED",
    JobState.CANCELLED: "KILLED",
    "stopped": "KILLED",
}
_TRIAL = "configuration"


class RunTree:
    """Creates, writes and closes the runs whose `tag` is `value`, by key.

    `closed` holds the keys of runs that have been deleted, and of configurations' runs that have
    ended. Writes to those are skipped. A run that is gone for good is created again.
    """

    def __init__(self, client: MlflowClient, experiment_id: str, tag: str, value: str) -> None:
        self.ids: dict[str, str] = {}
        self.closed: set[str] = set()
        self._client, self._experiment_id = client, experiment_id
        self._tag, self._value = tag, value
        self._ends: dict[str, int] = {}
        self._parents: dict[str, str | None] = {}
        # There may be very many configurations' runs, so they are read only when one is needed.
        self._knows_trials = False
        self._trials: set[str] = set()
        self._read_existing("!=")

    def open(self, key: str, level: str, name: str, at: datetime, tags: Mapping[str, str]) -> None:
        if level == _TRIAL and not self._knows_trials:
            self._read_existing("=")
            self._knows_trials = True
        if level == _TRIAL:
            self._trials.add(key)
        if key not in self.ids:
            tags = {**tags, self._tag: self._value, LEVEL_TAG: level, KEY_TAG: key}
            run = self._client.create_run(self._experiment_id, _milliseconds(at), tags, name[:250])
            self.ids[key] = run.info.run_id
        elif (parent := tags.get(PARENT_TAG)) and self._parents.pop(key, parent) != parent:
            self._client.set_tag(self.ids[key], PARENT_TAG, parent)

    def reopen(self, keys: Iterable[str]) -> None:
        """Mark these runs as running again, if they were found to have ended."""
        for key in self._ends.keys() & keys:
            self._client.update_run(self.ids[key], status="RUNNING")
            del self._ends[key]

    def ended_at(self, key: str, at: datetime) -> bool:
        """Whether a run other than a configuration's was found to have ended at that time."""
        return self._ends.get(key) == _milliseconds(at)

    def write(self, key: str, contents: Contents, at: datetime) -> None:
        """Log to a run. Repeating this is safe: MLflow ignores a repeated value and timestamp."""
        if key in self.closed:
            return
        curves = {name: {0: v} for name, v in contents.metrics.items() if v is not None}
        tags, time = dict(contents.tags), _milliseconds(at)
        if contents.description:
            tags["mlflow.note.content"] = contents.description[:LONGEST_NOTE]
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
        if key in self._trials:
            self.closed.add(key)

    def _read_existing(self, comparison: str) -> None:
        for run in self._search(f"tags.`{LEVEL_TAG}` {comparison} '{_TRIAL}'"):
            tags, info = run.data.tags, run.info
            key = tags.get(KEY_TAG, info.run_id)
            self.ids[key] = info.run_id
            if info.lifecycle_stage != "active":
                self.closed.add(key)
                continue
            self._parents[key] = tags.get(PARENT_TAG)
            if info.status != "RUNNING" and tags[LEVEL_TAG] == _TRIAL:
                self.closed.add(key)
            elif info.status != "RUNNING":
                self._ends[key] = info.end_time

    def _search(self, condition: str) -> Iterator[Run]:
        wanted, token = f"{having(self._tag, self._value)} and {condition}", None
        while True:
            page = self._client.search_runs(
                [self._experiment_id], wanted, ViewType.ALL, page_token=token
            )
            yield from page
            if not (token := page.token):
                return


def _milliseconds(at: datetime) -> int:
    return int(at.timestamp() * 1000)
