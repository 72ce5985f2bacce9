"""One sweep in MLflow: an experiment with the sweep's run, its dashboard, and a row for each job.

The jobs' own runs are in their data sets' experiments.
"""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from pathlib import Path

from mlflow import MlflowClient

from rolltune.service.store.schema import UNFINISHED, JobState, SweepRow
from rolltune.service.tracking import charts, sweep_contents, sweep_views
from rolltune.service.tracking.contents import Contents
from rolltune.service.tracking.experiments import experiment_of_sweep, find_sweep
from rolltune.service.tracking.parts import Parts
from rolltune.service.tracking.run_tree import STATUSES, RunTree
from rolltune.service.tracking.sweep_figures import SweepFigures
from rolltune.service.tracking.tags import ATTEMPT_TAG, COLOUR_TAG, SWEEP_TAG, having, owned_by
from rolltune.tuners.sweeps.charts import grouped
from rolltune.tuners.sweeps.folder import ANSWER, SWEEP
from rolltune.tuners.sweeps.result import SweepResult

_SWEEP = "sweep"
_TICK = timedelta(milliseconds=1)


class SweepRuns:
    """Writes a sweep as its row stands. Every write is idempotent, so it can be retried.

    The methods that write many runs are generators, which yield after each run. `folder` holds the
    sweep's answer, if it has one.
    """

    def __init__(
        self, client: MlflowClient, sweep: SweepRow, folder: Path | None, artifacts: str | None
    ) -> None:
        self._client, self._sweep, self._folder, self._parts = client, sweep, folder, Parts()
        answer = (folder / SWEEP).read_bytes() if folder else None
        self._result = result = SweepResult.model_validate_json(answer) if answer else None
        self._figures = figures = SweepFigures(result) if result else None
        self._wanted = {_SWEEP}
        self.experiment_id = experiment_of_sweep(client, sweep, artifacts)
        self._runs = runs = RunTree(client, self.experiment_id, SWEEP_TAG, sweep.id)
        self._attempt = {ATTEMPT_TAG: str(sweep.attempt)}
        tags = {COLOUR_TAG: "#ffffff"} | owned_by(sweep.owner)
        runs.open(_SWEEP, "sweep", "Verdict and report", sweep.created_at, tags)
        self.run_id = runs.ids[_SWEEP]
        note = sweep_contents.of_sweep(sweep, result, self.experiment_id).description
        runs.write(_SWEEP, Contents(tags=self._attempt, description=note), sweep.created_at)
        with self._parts.attempt("the views"):
            verdict = sweep_views.verdict_view(sweep, figures.sections if figures else None)
            for view in (verdict, sweep_views.jobs_view(sweep, result)):
                client.set_experiment_tag(self.experiment_id, *view)

    def add_answer(self) -> Iterator[None]:
        """Log the sweep's files, and the runs that its charts draw."""
        if not (self._folder and self._figures):
            return
        if _SWEEP not in self._runs.closed:
            for name in ANSWER:
                with self._parts.attempt(name):
                    self._client.log_artifact(self.run_id, self._folder / name)
        runs = self._figures.runs
        for place, run in enumerate(runs):
            # The view lists the latest start first.
            at = self._sweep.created_at + (len(runs) - place) * _TICK
            tags = self._attempt | {COLOUR_TAG: run.colour}
            contents = Contents(run.params, curves=run.curves)
            yield from self._add(self._key(place), "summary", run.name, at, tags, contents)

    def add_jobs(self, experiments: Mapping[str | None, str]) -> Iterator[None]:
        """Log a row for each job that ran to its end, and link each table's run to its jobs."""
        if not (self._result and self._figures):
            return
        jobs = [job for job in self._result.jobs if job.state != JobState.CANCELLED]
        by_table = grouped(jobs, lambda job: job.table)
        for place, run in enumerate(self._figures.runs):
            if "table" in run.params:
                links = sweep_contents.links_to(by_table[run.params["table"]], experiments)
                self._runs.write(self._key(place), Contents(description=links), self._started(0))
                yield
        for job in jobs:
            row = self._figures.rows[job.table]
            contents = sweep_contents.of_job(job, row, experiments)
            at, tags = self._started(job.number), {COLOUR_TAG: charts.colour(row - 1)}
            yield from self._add(
                f"job {job.id}", sweep_views.JOB_LEVEL, job.name, at, tags, contents, job.state
            )

    def delete_the_rest(self) -> Iterator[None]:
        """Delete what earlier attempts left. Until there is an answer, the jobs' rows stay."""
        for key in self._runs.ids.keys() - self._wanted - self._runs.closed:
            if self._result or not key.startswith("job "):
                self._client.delete_run(self._runs.ids[key])
                yield

    def end(self) -> None:
        """Give the sweep's run its status, and then raise `Incomplete` if any part is missing."""
        if (sweep := self._sweep).state in UNFINISHED:
            self._runs.reopen([_SWEEP])
        else:
            assert sweep.finished_at is not None
            self._runs.close(_SWEEP, STATUSES[sweep.state], sweep.finished_at)
        self._parts.require_all()

    def _key(self, place: int) -> str:
        # MLflow cannot take a metric back, so each attempt has runs of its own.
        return f"summary {self._sweep.attempt}.{place}"

    def _started(self, number: int) -> datetime:
        return self._sweep.created_at + number * _TICK

    def _add(
        self,
        key: str,
        level: str,
        name: str,
        at: datetime,
        tags: Mapping[str, str],
        contents: Contents,
        state: str = JobState.SUCCEEDED,
    ) -> Iterator[None]:
        self._wanted.add(key)
        if key not in self._runs.closed and not self._runs.ended_at(key, at):
            self._runs.open(key, level, name, at, tags)
            self._runs.write(key, contents, at)
            self._runs.close(key, STATUSES[state], at)
            yield


def delete_sweep(client: MlflowClient, sweep_id: str) -> Iterator[None]:
    """Delete a sweep's runs, and then its experiment, unless a user has put runs there."""
    if (experiment_id := find_sweep(client, sweep_id)) is None:
        return
    while runs := client.search_runs([experiment_id], having(SWEEP_TAG, sweep_id), max_results=100):
        for run in runs:
            client.delete_run(run.info.run_id)
            yield
    if not client.search_runs([experiment_id], max_results=1):
        client.delete_experiment(experiment_id)
