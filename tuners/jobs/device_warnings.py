"""The warnings about work that was meant for a GPU, and ran on a CPU."""

from rolltune.tuners.preparation.shapes import trains_on_a_gpu
from rolltune.tuners.results import Trial
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.tasks import Fitted


def device_warnings(scheduler: Scheduler) -> list[str]:
    if not scheduler.problem.has_gpu:
        return []
    done: dict[str, list[Trial | Fitted]] = {}
    for tuning in (scheduler.delivered, *scheduler.outer.values()):
        for trial in (trial for trial in tuning.trials if not trial.inherited):
            done.setdefault(trial.method, []).append(trial)
        for name, fitted in tuning.fitted().items():
            done.setdefault(name, []).append(fitted)
    notes = []
    for name, records in done.items():
        on_cpu = [record for record in records if record.device == "cpu"]
        if on_cpu and trains_on_a_gpu(scheduler.problem, name):
            nodes = ", ".join(sorted({str(record.node) for record in on_cpu}))
            partly = "partly " * (len(on_cpu) < len(records))
            cause = scheduler.placement.setbacks.get(name, "No GPU could be used there.")
            notes.append(f"{name} ran {partly}on the CPU of {nodes}. {cause}")
    return notes
