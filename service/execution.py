"""Running a stored job, the same for the server and for `rolltune tune`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rolltune.roll.errors import RolltuneError
from rolltune.service.store.jobs import JobStore
from rolltune.service.tracking.links import wait_for_link
from rolltune.tuners.executors import Executor
from rolltune.tuners.prepare import PreparedJob
from rolltune.tuners.results import Result, Trial
from rolltune.tuners.sweep import Sweep, TrialListener


def execute_job(
    store: JobStore,
    job_id: str,
    job: PreparedJob,
    executor: Executor,
    folder: Path,
    *,
    mlflow_ui: str | None = None,
    on_trials: TrialListener | None = None,
) -> Result:
    """Sweep from wherever the record ends, write the output to `folder`, and record success."""
    # This imports torch, which the executor's own start should not have to wait for.
    from rolltune.tuners.conclude import conclude

    def record(trials: list[Trial]) -> None:
        store.add_trials(job_id, job.spec, trials)
        if on_trials:
            on_trials(trials)

    recorded = [Trial.model_validate(row.record) for row in store.trials(job_id)]
    sweep = Sweep(job.problem, record, recorded)
    executor(sweep)
    output = conclude(job, sweep)
    output = output.model_copy(update={"mlflow": wait_for_link(store, job_id, mlflow_ui)})
    output.save(folder)
    store.succeed(job_id, output)
    return output


@contextmanager
def recording_failure(store: JobStore, job_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        explained = isinstance(error, RolltuneError)
        store.fail(job_id, str(error) if explained else f"{type(error).__name__}: {error}")
        raise
