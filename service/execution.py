"""Running a stored job, the same for the server and for `rolltune tune`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rolltune.roll.errors import RolltuneError
from rolltune.service.store.jobs import JobStore
from rolltune.service.tracking.links import wait_for_link
from rolltune.tuners.conclude import conclude
from rolltune.tuners.method_search import TrialListener
from rolltune.tuners.prepare import PreparedJob
from rolltune.tuners.results import Trial
from rolltune.tuners.sweep import Sweep


@contextmanager
def stored_sweep(
    store: JobStore,
    job_id: str,
    job: PreparedJob,
    folder: Path,
    *,
    mlflow_ui: str | None = None,
    on_trials: TrialListener | None = None,
) -> Iterator[Sweep]:
    """A sweep from wherever the record ends, for an executor to finish.

    On leaving, the output is written to `folder`, and the job's success is recorded.
    """

    def record(trials: list[Trial]) -> None:
        store.add_trials(job_id, job.spec, trials)
        if on_trials:
            on_trials(trials)

    recorded = [Trial.model_validate(row.record) for row in store.trials(job_id)]
    sweep = Sweep(job.problem, record, recorded)
    yield sweep
    output = conclude(job, sweep)
    output = output.model_copy(update={"mlflow": wait_for_link(store, job_id, mlflow_ui)})
    output.save(folder)
    store.succeed(job_id, output)


@contextmanager
def recording_failure(store: JobStore, job_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        explained = isinstance(error, RolltuneError)
        store.fail(job_id, str(error) if explained else f"{type(error).__name__}: {error}")
        raise
