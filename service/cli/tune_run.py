"""`rolltune tune`: check everything, run the job in this process, and say how it went."""

from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from rolltune.roll.data.readers import read_table
from rolltune.roll.errors import InputError
from rolltune.service.cli import display, summary
from rolltune.service.execution import recording_failure, stored_sweep
from rolltune.service.settings import Settings
from rolltune.service.store.database import open_database
from rolltune.service.store.jobs import JobStore, new_job_id
from rolltune.service.store.schema import Origin
from rolltune.service.tracking.processes import start_mirror
from rolltune.tuners.executors import check_executor, open_executor
from rolltune.tuners.output_folder import MODELS, check_usable
from rolltune.tuners.prepare import PreparedJob, prepare_job
from rolltune.tuners.results import Result
from rolltune.tuners.sizing import total_trials
from rolltune.tuners.spec import Spec


def run_tune(
    spec: Spec, file: Path, test: Path | None, *, executor: str, out: Path | None, as_json: bool
) -> None:
    job_id = new_job_id()
    stem = file.name.partition(".")[0]
    out = out or Path("rolltune-results", f"{stem}-{datetime.now():%Y%m%d-%H%M}-{job_id[:4]}")
    check_executor(executor)
    check_usable(out)
    job = _prepare(spec, file, test)
    display.introduce(file.name, job.data, job.warnings)

    settings = Settings()
    store = JobStore(open_database(settings))
    with ExitStack() as stack:
        stack.enter_context(settings.job_lock(job_id))
        store.add(
            job_id,
            job,
            origin=Origin.COMMAND,
            dataset_name=file.name,
            mlflow_destination=settings.mlflow_destination,
        )
        # Leaving with the job unfinished means an interruption. The next mirror closes its runs.
        stack.callback(store.cancel, job_id)
        store.start(job_id)
        mirror = stack.enter_context(start_mirror(settings))
        with (
            recording_failure(store, job_id),
            display.progress_bar(total_trials(job.spec)) as bar,
            open_executor(executor) as execute,
            stored_sweep(
                store,
                job_id,
                job,
                out,
                mlflow_ui=settings.remote_mlflow_ui,
                on_trials=lambda trials: bar.advance(len(trials)),
            ) as sweep,
        ):
            execute(sweep)
        result = Result.model_validate(store.get(job_id).result)
        display.warn(result.warnings[len(job.warnings) :])
        display.await_mlflow(store, job_id, mirror)

    if as_json:
        print(result.model_dump_json(indent=2))
    else:
        summary.summarise(result)
        display.next_steps(out, out / MODELS / result.best_method)


def _prepare(spec: Spec, file: Path, test: Path | None) -> PreparedJob:
    if spec.test_dataset and test is None:
        raise InputError("test_dataset: The spec has its own test rows. Give them with --test.")
    table = read_table(file, options=spec.read_options, expected=[spec.label])
    if test is None:
        return prepare_job(spec, table)
    test_table = read_table(
        test, options=spec.test_read_options, expected=table.columns, any_sheet=not spec.test_sheet
    )
    return prepare_job(spec, table, test_table)
