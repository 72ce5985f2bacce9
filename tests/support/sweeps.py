from rolltune.tuners.conclude import conclude
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.sweep import Sweep
from support.product import anywhere
from support.tables import prepared


def finish(job, **options):
    sweep = Sweep(job.problem, **options)
    run_locally(sweep)
    return conclude(job, sweep)


def undisturbed_trials(spec, frame=None):
    """What a server's job must give, on the payments table or another."""
    return anywhere(finish(prepared(frame, **spec | {"dataset": None})).trials)
