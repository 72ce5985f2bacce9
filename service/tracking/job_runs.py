"""One job in MLflow: a run for the job, under it one per method, and one per configuration."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from rolltune.service.store.schema import JobRow
from rolltune.service.tracking import charts, contents, views
from rolltune.service.tracking.contents import Contents
from rolltune.service.tracking.experiments import experiment_for, linked_experiment
from rolltune.service.tracking.models import JobModels
from rolltune.service.tracking.parts import Parts
from rolltune.service.tracking.run_tree import PARENT_TAG, STATUSES, RunTree
from rolltune.service.tracking.tags import (
    COLOUR_TAG,
    JOB_TAG,
    METHOD_TAG,
    SWEEP_TAG,
    of_job,
    owned_by,
)
from rolltune.tuners.results import Result, Trial
from rolltune.tuners.results.advice import advise
from rolltune.tuners.results.curves import best_by_trial
from rolltune.tuners.results.output_folder import MODELS, REPORT, RESULT, TEST_SCORES
from rolltune.tuners.results.record import ScoredRows
from rolltune.tuners.spec import Spec

_JOB = "job"


class JobRuns:
    """Writes one job to MLflow. Every write is idempotent, so it can be retried.

    A failure to write a run is raised at once. Any other part's waits until `end`, so that it holds
    up nothing else.
    """

    def __init__(self, client: MlflowClient, job: JobRow, artifact_location: str | None) -> None:
        self._client = client
        self._spec = spec = Spec.stored(job.spec)
        self._name = spec.name or f"{job.id[:6]}, {spec.objective.title}"
        self._parts = Parts()
        self.experiment_id = experiment_for(client, job, artifact_location)
        self._runs = runs = RunTree(client, self.experiment_id, JOB_TAG, job.id)
        sweep = {SWEEP_TAG: job.sweep_id} if job.sweep_id else {}
        runs.open(_JOB, "job", self._name, job.created_at, sweep | owned_by(job.owner))
        self.run_id = runs.ids[_JOB]
        for method in spec.methods:
            tags = self._under(_JOB, method) | owned_by(job.owner)
            if colour := charts.METHOD_COLOURS.get(method):
                tags[COLOUR_TAG] = colour
            runs.open(method, "method", method, job.created_at, tags)
        with self._parts.attempt("the spec"):
            runs.write(_JOB, contents.of_spec(job.spec), job.created_at)
        self._show_methods(job)
        if not job.sweep_id:
            with self._parts.attempt("the view of the configurations"):
                name = self._name[:200]
                self._show(views.configurations_view(job.id, name, job.created_at, spec))

    def reopen(self) -> None:
        self._runs.reopen([_JOB, *self._spec.methods])

    def has_all_runs(self, job: JobRow) -> bool:
        """Whether an earlier attempt got as far as `end`, and so logged every trial."""
        end = job.finished_at
        return bool(end and all(self._runs.ended_at(k, end) for k in (_JOB, *self._spec.methods)))

    def add_trial(self, row: Any) -> bool:
        """Log a trial, and return whether MLflow lacked it."""
        trial = Trial.model_validate_json(row.record)
        key = f"{trial.method} {trial.number}"
        place = {"rolltune.node": trial.node, "rolltune.device": trial.device}
        tags = self._under(trial.method, trial.method) | {k: v for k, v in place.items() if v}
        self._runs.open(key, "configuration", key, row.created_at, tags)
        is_new = key not in self._runs.closed
        self._runs.write(key, contents.of_trial(trial), row.created_at)
        self._runs.close(key, STATUSES[trial.state], row.created_at)
        return is_new

    def add_progress(self, job: JobRow, trials: Iterable[Trial]) -> None:
        by_method: dict[str, list[Trial]] = {method: [] for method in self._spec.methods}
        for trial in trials:
            by_method[trial.method].append(trial)
        for method, own in by_method.items():
            curves = {"best_validation": best_by_trial(own, self._spec.objective)}
            self._runs.write(method, Contents(curves=curves), job.created_at)

    def add_outcome(self, job: JobRow, folder: Path | None) -> None:
        """Log an ended job's figures and views, and then its files and models.

        `folder` is the job's output, or None if the job did not succeed.
        """
        end = job.finished_at
        assert end is not None
        if folder is None:
            with self._parts.attempt("the job's error"):
                self._runs.write(
                    _JOB, Contents(description=job.error and contents.as_code(job.error)), end
                )
            self._show_methods(job)
            return
        result = Result.model_validate(job.result)
        with self._parts.attempt("the methods' figures"):
            test = ScoredRows.read(folder / TEST_SCORES)
            for method in result.methods:
                self._runs.write(method, contents.of_method(result, method, test), end)
        with self._parts.attempt("the verdict"):
            self._runs.write(_JOB, contents.of_result(result), end)
        self._show_methods(job)
        if _JOB not in self._runs.closed:
            with self._parts.attempt(RESULT):
                self._client.log_text(self.run_id, result.model_dump_json(indent=2), RESULT)
            with self._parts.attempt(REPORT):
                self._client.log_artifact(self.run_id, folder / REPORT)
        for method in result.methods:
            self._add_model(job, result, method, folder / MODELS / method)

    def end(self, job: JobRow) -> None:
        """Close the job's runs, and then raise `Incomplete` if any part is missing."""
        assert job.finished_at is not None
        for method in self._spec.methods:
            has_no_model = job.result and method not in job.result["methods"]
            status = "FAILED" if has_no_model else STATUSES[job.state]
            self._runs.close(method, status, job.finished_at)
        self._runs.close(_JOB, STATUSES[job.state], job.finished_at)
        self._parts.require_all()

    def _add_model(self, job: JobRow, result: Result, method: str, folder: Path) -> None:
        name = self._spec.register_as if method == result.best_method else None
        if method in self._runs.closed and not name:
            return
        with self._parts.attempt(f"the model {method}"):
            models = JobModels(self._client, self.experiment_id, job.id)
            params = result.methods[method].best_params
            models.log(method, self._runs.ids[method], folder, params, with_onnx=bool(name))
            if name:
                with self._parts.attempt("the registered version"):
                    models.register(name, advise(result))

    def _show_methods(self, job: JobRow) -> None:
        result = Result.model_validate(job.result) if job.result else None
        name, at = self._name[:200], job.created_at
        with self._parts.attempt("the view of the methods"):
            self._show(views.comparison_view(job.id, name, at, self._spec, result, job.state))

    def _show(self, view: views.View) -> None:
        self._client.set_experiment_tag(self.experiment_id, *view)

    def _under(self, parent_key: str, method: str) -> dict[str, str]:
        return {METHOD_TAG: method, PARENT_TAG: self._runs.ids[parent_key]}


def delete_some_runs(client: MlflowClient, job: JobRow, most: int) -> bool:
    """Delete up to `most` of a job's runs, and return whether there were any.

    Once no run is left, delete the job's models and views.
    """
    if (experiment := linked_experiment(client, job)) is None:
        return False
    experiment_id = experiment.experiment_id
    runs = client.search_runs([experiment_id], of_job(job.id), max_results=most)
    for run in runs:
        client.delete_run(run.info.run_id)
    if not runs:
        JobModels(client, experiment_id, job.id).delete()
        for tag in views.view_tags(job.id):
            # It may be gone already.
            with suppress(MlflowException):
                client.delete_experiment_tag(experiment_id, tag)
    return bool(runs)
