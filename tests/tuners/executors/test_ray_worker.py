import weakref

from rolltune.tuners.executors.ray.worker import Worker
from rolltune.tuners.preparation.problem import DELIVERED
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.worker.evaluate import Evaluator
from support.tables import prepared


def trained(problem):
    evaluator = Evaluator(problem)
    evaluator.run(Scheduler(problem).next_tasks(1)[0])
    return evaluator


def test_a_worker_frees_the_folds_of_jobs_that_have_ended():
    problem, worker = prepared(methods=["roll-linear"], trials=2).problem, Worker.__new__(Worker)
    worker._evaluators = {job: trained(problem) for job in ("ended", "live")}
    ended, live = (
        weakref.ref(evaluator._folds[DELIVERED][None].validation(0).training)
        for evaluator in worker._evaluators.values()
    )
    worker.keep_only(frozenset({"live"}))
    assert ended() is None and live() is not None
