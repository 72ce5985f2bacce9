"""Runs a job's tasks in this process, one at a time."""

import time

from rolltune.roll.errors import InputError
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.evaluate import Evaluator, has_gpu


def run_locally(scheduler: Scheduler) -> None:
    if scheduler.problem.spec.resources.gpus and not has_gpu():
        raise InputError("resources.gpus: The job asks for a GPU, and torch finds none here.")
    evaluator = Evaluator(scheduler.problem)
    while task := scheduler.next_task():
        started = time.monotonic()
        outcome = evaluator.run(task, scheduler.time_limit.seconds_for(task))
        scheduler.time_limit.charge(task, time.monotonic() - started, outcome)
        scheduler.record(task, outcome)
