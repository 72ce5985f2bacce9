from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.scheduling.scheduler import Scheduler
from support.product import anywhere
from support.tables import prepared
from support.training import training_briefly


def finish(job, **options):
    scheduler = Scheduler(job.problem, **options)
    run_locally(scheduler)
    return conclude(job, scheduler)


def collecting(packs):
    """An `on_trials` that adds each pack's trials to a list."""
    return lambda _outer_fold, trials: packs.append(trials)


def undisturbed_trials(spec, frame=None):
    """What a server's job must give, on the payments table or another."""
    split = {"outer_folds": None} | spec.get("split", {})
    with training_briefly():
        return anywhere(finish(prepared(frame, **spec | {"dataset": None, "split": split})).trials)


def expected_choice(trials, positives):
    """The manual's rule: of the trials within half a standard error of the best TPR, the one with
    the largest area near the target. `positives` counts the tuning rows'."""
    best = max(trial["value"] for trial in trials)
    rate = (best * positives + 1) / (positives + 2)
    error = (rate * (1 - rate) / (positives + 2)) ** 0.5
    close = [trial for trial in trials if trial["value"] >= best - error / 2]
    return max(close, key=lambda t: (t["nearby"], t["value"], t["auc"], -t["number"]))
