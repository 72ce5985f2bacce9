"""Running a stored job, the same for the server and for `rolltune tune`."""

from collections.abc import Callable, Iterable

from rolltune.service.store.leases import Lease
from rolltune.service.store.stores import Stores
from rolltune.service.tracking.links import known_ui, wait_for_link
from rolltune.tuners.executors import Executor
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.results import BestSoFar, Trial
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.scheduling.score_store import ScoreStore
from rolltune.tuners.spec import Objective


def run_stored(
    stores: Stores,
    lease: Lease,
    job: PreparedJob,
    execute: Executor,
    on_progress: Callable[[int, BestSoFar | None], None] = lambda _trials, _best: None,
) -> JobOutput:
    """Run a job, or resume it from its stored trials, and store each pack's trials as they come."""
    recorded = [Trial.model_validate_json(row.record) for row in stores.jobs.trials(lease.job_id)]
    done, best = len(recorded), _best(None, recorded, job.spec.objective)
    scores = ScoreStore(job.problem, stores.jobs.scores(lease.job_id))

    def record(trials: list[Trial]) -> None:
        nonlocal done, best
        done, best = done + len(trials), _best(best, trials, job.spec.objective)
        changes = scores.take_changes()
        stores.leases.add_trials(lease, job.spec, trials, scheduler.seconds_used, best, changes)
        on_progress(done, best)

    seconds_used = stores.jobs.get(lease.job_id).seconds_used
    scheduler = Scheduler(job.problem, record, recorded, seconds_used, scores)
    execute(scheduler)
    output = conclude(job, scheduler)
    link = wait_for_link(stores.jobs, lease.job_id, known_ui(stores.settings))
    return output.model_copy(update={"mlflow": link})


def _best(
    so_far: BestSoFar | None, trials: Iterable[Trial], objective: Objective
) -> BestSoFar | None:
    for trial in trials:
        if trial.value is None:
            continue
        if so_far is None or objective.as_loss(trial.value - so_far.value) < 0:
            so_far = BestSoFar(method=trial.method, value=trial.value)
    return so_far
