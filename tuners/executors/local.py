"""The sweep in this process, a task at a time."""

import torch

from rolltune.roll.errors import InputError
from rolltune.tuners.evaluate import Evaluator
from rolltune.tuners.sweep import Sweep


def run_locally(sweep: Sweep) -> None:
    if sweep.problem.spec.resources.gpus and not torch.cuda.is_available():
        raise InputError("resources.gpus: The job asks for a GPU, and torch finds none here.")
    evaluator = Evaluator(sweep.problem)
    while task := sweep.next_task():
        sweep.record(task, evaluator.run(task))
