"""Runs a job's tasks in this process, one at a time."""

import time

from rolltune.roll.errors import InputError
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.gpu import Gpu
from rolltune.tuners.worker.tasks import Pack

_NO_GPU = "No GPU could be used there."


def run_locally(scheduler: Scheduler) -> None:
    gpu = Gpu()
    if scheduler.problem.spec.resources.gpus and not gpu.is_present:
        raise InputError("resources.gpus: The job asks for a GPU, and torch finds none here.")
    _run(scheduler, gpu)
    gpu.release_unused()


def _run(scheduler: Scheduler, gpu: Gpu) -> None:
    evaluator, placement = Evaluator(scheduler.problem), scheduler.placement
    limit, is_asked_for = scheduler.time_limit, bool(scheduler.problem.spec.resources.gpus)
    if placement.gaining and not gpu.is_present:
        placement.lack = _NO_GPU
    while task := scheduler.next_task():
        started = time.monotonic()
        is_by_need = placement.wants_gpu(task.method)
        given = gpu if is_asked_for or is_by_need else None
        outcome = evaluator.run(task, limit.seconds_for(task), given)
        if gpu.is_broken:
            placement.lack = _NO_GPU
        if is_by_need and placement.sends_back(task, outcome):
            if isinstance(task, Pack):
                limit.charge(task, time.monotonic() - started, None)
                scheduler.put_back(task)
                continue
            outcome = evaluator.run(task, limit.seconds_for(task))
        limit.charge(task, time.monotonic() - started, outcome)
        scheduler.record(task, outcome)
