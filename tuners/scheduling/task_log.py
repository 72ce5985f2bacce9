"""What is logged of a task's outcome."""

import logging
import math

from rolltune.tuners.preparation.problem import DELIVERED
from rolltune.tuners.worker.best_trials import mean_measures
from rolltune.tuners.worker.tasks import DIVERGED, Failure, Outcome, Pack, Scores, Task

logger = logging.getLogger(__name__)


def log_outcome(task: Task, outcome: Outcome) -> None:
    """Failures, and the delivered models. Trials that succeed have records of their own."""
    where = f" on {outcome.node} ({outcome.device})" if outcome.node else ""
    if task.outer_fold != DELIVERED:
        where += f", in outer fold {task.outer_fold}"
    if isinstance(outcome, Scores):
        by_number = outcome.by_number.items()
        if numbers := [n for n, found in by_number if math.isnan(mean_measures(found)[0])]:
            logger.info("%s failed%s. %s", _trials(task, numbers), where, DIVERGED.error)
    elif isinstance(outcome, Failure):
        what = f"The refit of {task.method}"
        if isinstance(task, Pack):
            what = _trials(task, list(task.configurations))
        logger.info("%s failed%s. %s\n%s", what, where, outcome.error, outcome.traceback)
    elif task.outer_fold == DELIVERED:
        logger.info("The model of %s was trained%s.", task.method, where)


def _trials(task: Task, numbers: list[int]) -> str:
    return f"Trial{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))} of {task.method}"
