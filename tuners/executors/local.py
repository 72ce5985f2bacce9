"""Runs a job's tasks in this process, one at a time."""

from rolltune.roll.errors import InputError
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.evaluate import Evaluator, has_gpu


def run_locally(scheduler: Scheduler) -> None:
    if scheduler.problem.spec.resources.gpus and not has_gpu():
        raise InputError("resources.gpus: The job asks for a GPU, and torch finds none here.")
    evaluator = Evaluator(scheduler.problem)
    while task := scheduler.next_task():
        scheduler.record(task, evaluator.run(task))
