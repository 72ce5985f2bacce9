from rolltune.tuners.conclude import conclude
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.sweep import Sweep


def finish(job, **options):
    sweep = Sweep(job.problem, **options)
    run_locally(sweep)
    return conclude(job, sweep)
