from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.scheduling.scheduler import Scheduler
from support.product import anywhere
from support.tables import prepared


def finish(job, **options):
    scheduler = Scheduler(job.problem, **options)
    run_locally(scheduler)
    return conclude(job, scheduler)


def undisturbed_trials(spec, frame=None):
    """What a server's job must give, on the payments table or another."""
    return anywhere(finish(prepared(frame, **spec | {"dataset": None})).trials)
