"""Running a stored job, the same for the server and for `rolltune tune`."""

from rolltune.service.store.leases import Lease
from rolltune.service.store.stores import Stores
from rolltune.service.tracking.links import wait_for_link
from rolltune.tuners.conclude import conclude
from rolltune.tuners.executors import Executor
from rolltune.tuners.method_search import TrialListener
from rolltune.tuners.output import JobOutput
from rolltune.tuners.prepare import PreparedJob
from rolltune.tuners.results import Trial
from rolltune.tuners.sweep import Sweep


def run_stored(
    stores: Stores,
    lease: Lease,
    job: PreparedJob,
    execute: Executor,
    on_trials: TrialListener = lambda _trials: None,
) -> JobOutput:
    """Go on from wherever the record ends, and record each pack's trials."""

    def record(trials: list[Trial]) -> None:
        stores.leases.add_trials(lease, job.spec, trials, sweep.seconds_used)
        on_trials(trials)

    recorded = [Trial.model_validate_json(row.record) for row in stores.jobs.trials(lease.job_id)]
    sweep = Sweep(job.problem, record, recorded, stores.jobs.get(lease.job_id).seconds_used)
    execute(sweep)
    output = conclude(job, sweep)
    link = wait_for_link(stores.jobs, lease.job_id, stores.settings.remote_mlflow_ui)
    return output.model_copy(update={"mlflow": link})
