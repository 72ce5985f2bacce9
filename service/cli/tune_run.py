"""`rolltune tune`: check everything, and run the job in this process."""

from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from rolltune.roll.data.readers import read_table
from rolltune.roll.errors import RolltuneError
from rolltune.service.cli import display
from rolltune.service.cli.delivery import Delivery
from rolltune.service.cli.progress import Progress, shown
from rolltune.service.settings import Settings
from rolltune.service.store.errors import explained
from rolltune.service.store.jobs import CheckedJob
from rolltune.service.store.leases import Lease
from rolltune.service.store.schema import JobState, Origin
from rolltune.service.store.stores import Stores, open_stores
from rolltune.service.tracking.processes import start_mirror
from rolltune.service.work.execution import run_stored
from rolltune.tuners.executors import Executor, check_executor, open_executor
from rolltune.tuners.executors.gpu_offer import with_resources
from rolltune.tuners.jobs.extension import Inherited, prepare_extension
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.preparation.prepare import PreparedJob, prepare_job, read_tables
from rolltune.tuners.results import Trial
from rolltune.tuners.results.output_folder import copy_output
from rolltune.tuners.results.record import JobRecord
from rolltune.tuners.spec import Spec


def tune_here(
    executor: str,
    spec: Spec,
    file: Path,
    test: Path | None,
    delivery: Delivery,
    earlier: JobRecord | None = None,
) -> None:
    """Run a job, or resume it. `earlier` is the job that the spec extends, if any."""
    check_executor(executor)
    read_test = partial(read_table, test) if test else None
    tables = read_tables(spec, partial(read_table, file), read_test)
    if earlier:
        job, inherited = prepare_extension(earlier, spec, *tables, file.name)
    else:
        job, inherited = prepare_job(spec, *tables, file.name), {}
    request = _request(spec, job.spec)
    display.introduce(file.name, job.data, job.warnings)

    stores = open_stores(Settings())
    with ExitStack() as stack:
        stack.callback(stores.locks.release_all)
        running = stack.enter_context(ExitStack())
        execute = running.enter_context(open_executor(executor, job.spec.resources))
        lease = stores.leases.take_over(
            _interrupted(stores, request) or _added(stores, execute.placed(job), request, inherited)
        )
        begun = Spec.stored(stores.jobs.get(lease.job_id).spec)
        if begun.split != job.spec.split:
            # Another version began the job. Its trials hold only for the rows that it chose.
            job = prepare_job(spec.model_copy(update={"split": begun.split}), *tables, file.name)
        job = with_resources(job, begun.resources)
        del tables
        mirror = stack.enter_context(start_mirror(stores.settings, "command"))
        try:
            with running:
                output = _run(stores, lease, job, execute)
            # The MLflow mirror reads a copy in the home, since the user may move or edit --out.
            with stores.files.stage() as folder:
                output.save(folder)
                with delivery.writing():
                    copy_output(folder, delivery.folder, overwrite=delivery.overwrite)
                stores.leases.succeed(lease, output, folder)
        except KeyboardInterrupt:
            # The next mirror process to start will close the job's MLflow runs.
            stores.jobs.cancel(lease.job_id)
            display.notices.print("Stopped. The same command will go on from here.")
            raise
        except Exception as error:
            with suppress(RolltuneError):
                stores.leases.fail(lease, str(explained(error)))
            raise
        display.warn(output.warnings[len(job.warnings) :])
        display.await_mlflow(stores.jobs, lease.job_id, mirror)
    delivery.announce(output)


def _run(stores: Stores, lease: Lease, job: PreparedJob, execute: Executor) -> JobOutput:
    row = stores.jobs.get(lease.job_id)
    limit = job.spec.time_limit_s and job.spec.time_limit_s - row.seconds_used
    progress = Progress(
        row.trials_total,
        row.trials_done,
        limit,
        outer_total=row.outer_trials_total,
        outer_done=row.outer_trials_done,
    )
    with shown(progress):
        return run_stored(stores, lease, job, execute, progress.reach)


def _request(given: Spec, filled_in: Spec) -> Spec:
    """What identifies a run: its full spec, less what each version chooses for the split itself."""
    chosen = given.split.model_dump(
        include={"test_fraction", "calibration_fraction", "outer_folds"}
    )
    return filled_in.model_copy(update={"split": filled_in.split.model_copy(update=chosen)})


def _interrupted(stores: Stores, request: Spec) -> str | None:
    """Find and lock an interrupted run of the same job, and return its id, or None."""
    for job_id in stores.jobs.interrupted_commands(request, stores.settings.mlflow_destination):
        row = stores.jobs.get(job_id)
        trials = (Trial.model_validate_json(t.record) for t in stores.jobs.trials(job_id))
        # If no trial succeeded, start afresh: resuming would replay failures that may be fixed.
        has_gained = any(t.state == "succeeded" and not t.inherited for t in trials)
        if row.state == JobState.FAILED and not has_gained:
            continue
        # `--gpus 0` has the hash of a request that leaves GPUs open, but asks for another job.
        asked = request.resources
        if not asked.leaves_gpus_open and Spec.stored(row.spec).resources != asked:
            continue
        if stores.locks.take(f"job-{job_id}"):
            outer = f", and {row.outer_trials_done:,} in outer folds" * bool(row.outer_trials_done)
            display.notices.print(f"Resuming, with {row.trials_done:,} trials already done{outer}.")
            return job_id
    return None


def _added(stores: Stores, job: PreparedJob, request: Spec, inherited: Inherited) -> str:
    row = CheckedJob.of(job).row(Origin.COMMAND, request, stores.settings.mlflow_destination)
    stores.locks.take(f"job-{row.id}")
    stores.jobs.add(row, inherited)
    return row.id
