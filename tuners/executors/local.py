"""The sweep in this process, a task at a time."""

from rolltune.roll.errors import InputError
from rolltune.tuners.evaluate import Evaluator
from rolltune.tuners.folds import has_gpu
from rolltune.tuners.sweep import Sweep


def run_locally(sweep: Sweep) -> None:
    if sweep.problem.spec.resources.gpus and not has_gpu():
        raise InputError("resources.gpus: The job asks for a GPU, and torch finds none here.")
    evaluator = Evaluator(sweep.problem)
    while task := sweep.next_task():
        sweep.record(task, evaluator.run(task))
