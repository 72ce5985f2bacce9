"""One job in MLflow: a run for the job, under it one per method, and one per configuration."""

import itertools
import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunTag, ViewType
from mlflow.exceptions import MlflowException

from rolltune.service.store.schema import JobRow, JobState
from rolltune.service.tracking.views import JOB_TAG, LEVEL_TAG, comparison_view
from rolltune.tuners.results import MethodResult, Result, Trial
from rolltune.tuners.spec import Spec

_KEY_TAG = "rolltune.key"
_JOB_KEY = "job"
# Without it, the UI takes the experiment for one on language models.
_EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}
_STATUSES: dict[str, str] = {
    JobState.SUCCEEDED: "FINISHED",
    JobState.FAILED: "FAILED",
    JobState.CANCELLED: "KILLED",
    "stopped": "KILLED",
}


class JobRuns:
    """Each run carries a key, by which it is found again, so writing twice doubles nothing.

    The runs of the job and of its methods are opened again, since an ended job may have resumed.
    """

    def __init__(self, client: MlflowClient, job: JobRow, artifact_location: str | None) -> None:
        self._client = client
        self._job_id = job.id
        self._spec = Spec.model_validate(job.spec)
        self.experiment_id = job.mlflow_experiment_id or self._experiment(job, artifact_location)
        self._run_ids: dict[str, str] = {}
        self._ended: set[str] = set()
        self._find_existing()
        name = self._spec.name or f"{job.dataset_name}, {self._spec.objective.title}"
        self.run_id = self._run(_JOB_KEY, "job", name, job.created_at, {})
        metric, created = self._spec.objective.metric, _milliseconds(job.created_at)
        view = comparison_view(job.id, metric, created)
        client.set_experiment_tag(self.experiment_id, *view)
        for method in self._spec.methods:
            self._run(method, "method", method, job.created_at, self._child_tags(method, _JOB_KEY))

    def add_trial(self, row: Any) -> None:
        trial = Trial.model_validate_json(row.record)
        key = f"{trial.method} {trial.number}"
        place = {"rolltune.node": trial.node, "rolltune.device": trial.device}
        tags = self._child_tags(trial.method, trial.method) | {k: v for k, v in place.items() if v}
        self._run(key, "configuration", key, row.created_at, tags)
        self._end(
            key,
            _STATUSES[trial.state],
            row.created_at,
            params=trial.params,
            metrics={"validation": trial.value, "validation_auc": trial.auc, "nearby": trial.nearby}
            | {f"fold_{n}": value for n, value in enumerate(trial.fold_values or (), start=1)},
            note=trial.error,
        )

    def end(self, job: JobRow) -> None:
        """Write the result, and end the runs of the methods and of the job."""
        assert job.finished_at is not None
        result = Result.model_validate(job.result) if job.result else None
        status = _STATUSES[job.state]
        for method in self._spec.methods:
            if result and (found := result.methods.get(method)):
                metrics = _method_metrics(found) | _comparison_metrics(result, method)
                self._end(method, status, job.finished_at, found.best_params, metrics)
            else:
                self._end(method, "FAILED" if result else status, job.finished_at, {}, {})
        params = {
            key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for key, value in job.spec.items()
            if value is not None
        }
        if result is None:
            self._end(_JOB_KEY, status, job.finished_at, params, {}, job.error)
            return
        if _JOB_KEY not in self._ended:
            self._client.log_text(self.run_id, result.model_dump_json(indent=2), "result.json")
        self._end(
            _JOB_KEY,
            status,
            job.finished_at,
            params | {"best_method": result.best_method},
            _method_metrics(result.methods[result.best_method]),
            "\n\n".join([result.choice(), *result.verdicts()]),
        )

    def _experiment(self, job: JobRow, artifact_location: str | None) -> str:
        """One experiment for each data set, so that its jobs can be compared."""
        base = f"{job.dataset_name[:200]} ({(self._spec.dataset or '')[:8]})"
        names = itertools.chain([base], (f"{base} {number}" for number in itertools.count(2)))
        while True:
            name = next(names)
            found = self._client.get_experiment_by_name(name)
            if found is None:
                try:
                    return self._client.create_experiment(name, artifact_location, _EXPERIMENT_TAGS)
                except MlflowException:
                    # A replica's mirror may just have made it.
                    if (found := self._client.get_experiment_by_name(name)) is None:
                        raise
            # A deleted experiment keeps its name.
            if found.lifecycle_stage == "active":
                return found.experiment_id

    def _find_existing(self) -> None:
        token = None
        while True:
            page = self._client.search_runs(
                [self.experiment_id],
                _of_job(self._job_id),
                run_view_type=ViewType.ALL,
                page_token=token,
            )
            for run in page:
                key = run.data.tags[_KEY_TAG]
                self._run_ids[key] = run.info.run_id
                has_ended = run.info.status != "RUNNING"
                is_a_trial = run.data.tags[LEVEL_TAG] == "configuration"
                if run.info.lifecycle_stage != "active" or (has_ended and is_a_trial):
                    self._ended.add(key)
                elif has_ended:
                    self._client.update_run(run.info.run_id, status="RUNNING")
            if not (token := page.token):
                return

    def _child_tags(self, method: str, parent_key: str) -> dict[str, str]:
        return {"rolltune.method": method, "mlflow.parentRunId": self._run_ids[parent_key]}

    def _run(self, key: str, level: str, name: str, at: datetime, tags: dict[str, str]) -> str:
        if key not in self._run_ids:
            tags = tags | {JOB_TAG: self._job_id, LEVEL_TAG: level, _KEY_TAG: key}
            run = self._client.create_run(self.experiment_id, _milliseconds(at), tags, name[:250])
            self._run_ids[key] = run.info.run_id
        return self._run_ids[key]

    def _end(
        self,
        key: str,
        status: str,
        at: datetime,
        params: Mapping[str, Any],
        metrics: Mapping[str, float | None],
        note: str | None = None,
    ) -> None:
        if key in self._ended:
            return
        run_id, time = self._run_ids[key], _milliseconds(at)
        self._client.log_batch(
            run_id,
            metrics=[Metric(k, v, time, 0) for k, v in metrics.items() if v is not None],
            params=[Param(k, str(v)[:6000]) for k, v in params.items()],
            tags=[RunTag("mlflow.note.content", note[:5000])] if note else [],
        )
        self._client.set_terminated(run_id, status, time)
        self._ended.add(key)


def delete_some_runs(client: MlflowClient, job: JobRow, most: int) -> bool:
    """Whether there were any."""
    if job.mlflow_experiment_id is None:
        return False
    runs = client.search_runs([job.mlflow_experiment_id], _of_job(job.id), max_results=most)
    for run in runs:
        client.delete_run(run.info.run_id)
    return bool(runs)


def _of_job(job_id: str) -> str:
    return f"tags.`{JOB_TAG}` = '{job_id}'"


def _method_metrics(method: MethodResult) -> dict[str, float]:
    test = {f"test_{name}": value for name, value in method.test.items()}
    return {"validation": method.validation, "threshold": method.threshold} | test


def _comparison_metrics(result: Result, method: str) -> dict[str, float]:
    return {
        f"vs_{comparison.baseline}_{part}": getattr(comparison, part)
        for comparison in result.comparisons
        if comparison.method == method
        for part in ("difference", "low", "high")
    }


def _milliseconds(at: datetime) -> int:
    return int(at.timestamp() * 1000)
