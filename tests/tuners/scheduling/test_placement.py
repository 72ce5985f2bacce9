"""Which tasks get a GPU by need, and how a job comes by its share."""

from dataclasses import replace

import numpy as np
import pytest

from rolltune.roll import InputError
from rolltune.tuners import cards
from rolltune.tuners.executors import open_executor
from rolltune.tuners.executors.gpu_offer import GpuOffer
from rolltune.tuners.executors.ray.giving_way import CrowdedOut
from rolltune.tuners.executors.ray.shares import Node
from rolltune.tuners.methods import METHODS
from rolltune.tuners.methods.costs import Cost
from rolltune.tuners.methods.portfolio import PORTFOLIO
from rolltune.tuners.preparation import shapes
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Resources
from rolltune.tuners.spec.merging import merged
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.tasks import OUT_OF_TIME, Failure
from support.tables import prepared

MIXED = {"methods": ["cslr", "roll", "roll-linear", "trees", "roll-blend"]}


@pytest.fixture
def deep_cslr(monkeypatch):
    monkeypatch.setitem(METHODS, "cslr", replace(METHODS["cslr"], scorer="deep"))


@pytest.mark.parametrize(
    ("training", "batch", "width", "expected"),
    [
        (10_000, 1056, 50, set()),
        (2_000_000, 1056, 100, {"cslr"}),
        (2_000_000, 1056, 401, set()),
        (2_000_000, 20_000, 200, {"cslr", "roll"}),
    ],
)
def test_a_gpu_pays_by_the_method_and_the_tables_size(
    monkeypatch, training, batch, width, expected
):
    shape = shapes.Shape(training, training // 2, batch, width, width, has_hessian=width <= 400)
    monkeypatch.setattr(shapes, "shape_of", lambda *_: shape)
    assert shapes.gaining_from_a_gpu(prepared(**MIXED).problem) == expected


def test_the_users_own_scorer_is_not_moved_unasked(monkeypatch):
    monkeypatch.setattr(shapes, "_WORTH_A_GPU_SECONDS", 0)
    problem = replace(prepared(**MIXED).problem, own_scorer=object())
    assert shapes.gaining_from_a_gpu(problem) == {"cslr", "roll-linear"}


@pytest.mark.parametrize(
    ("asked", "setting", "expected"),
    [
        ({"cpus": 2}, "", Resources(cpus=2, gpus_by_need=0.25)),
        ({}, "0.5", Resources(gpus_by_need=0.5)),
        ({}, "0", Resources()),
        ({"gpus": 0}, "0.5", Resources()),
        ({"gpus": 1}, "0.5", Resources(gpus=1)),
        ({"gpus_by_need": 0.1}, "0.5", Resources(gpus_by_need=0.1)),
    ],
)
def test_only_a_job_that_leaves_gpus_open_is_offered_one(
    monkeypatch, deep_cslr, asked, setting, expected
):
    monkeypatch.setattr(cards, "all_work", lambda: True)
    monkeypatch.setenv("ROLLTUNE_DEFAULT_GPUS", setting)
    with open_executor("local", Resources()) as execute:
        assert execute.placed(prepared(resources=asked)).spec.resources == expected


def test_no_gpu_is_looked_for_if_no_task_gains_and_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setattr(cards, "all_work", lambda: 1 / 0)
    job = prepared(**MIXED)
    with open_executor("local", Resources()) as execute:
        assert not execute.placed(job).problem.has_gpu
        monkeypatch.setenv("ROLLTUNE_DEFAULT_GPUS", "2")
        with pytest.raises(InputError, match=r"ROLLTUNE_DEFAULT_GPUS: .* less than or equal to 1"):
            execute.placed(job)


def test_only_the_setting_vouches_for_gpus_that_an_autoscaler_has_yet_to_start():
    cpu, gpu = Node("a", "", 8, 0), Node("b", "", 2, 1)
    assert GpuOffer().on_cluster([cpu, gpu], 2, can_grow=False) == 0.25
    assert GpuOffer().on_cluster([cpu, gpu], 4, can_grow=False) == 0
    assert GpuOffer().on_cluster([cpu], 1, can_grow=True) == 0
    assert GpuOffer(0.5).on_cluster([cpu], 1, can_grow=False) == 0
    assert GpuOffer(0.5).on_cluster([], 1, can_grow=True) == 0.5


def test_a_later_gpus_rules_over_an_earlier_jobs_share():
    earlier = {"resources": {"cpus": 2, "gpus": 0, "gpus_by_need": 0.25}}
    assert merged(earlier, {"resources.cpus": 1})["resources"]["gpus_by_need"] == 0.25
    assert merged(earlier, {"resources.gpus": 0}) == {"resources": {"cpus": 2, "gpus": 0}}


def test_the_ensemble_waits_for_a_member_that_no_gpu_has_taken_yet(monkeypatch):
    splines, params = PORTFOLIO["splines"]
    for name in list(PORTFOLIO):
        monkeypatch.delitem(PORTFOLIO, name)
    deep = replace(splines, scorer="deep", devices=("cpu", "cuda"))
    monkeypatch.setitem(PORTFOLIO, "splines", (deep, params))
    job = prepared(methods=["cslr", "ensemble"], trials=1, resources={"gpus_by_need": 1})
    scheduler, evaluator, order = Scheduler(job.problem), Evaluator(job.problem), []
    on_gpu = scheduler.placement.wants_gpu
    for accepts in (lambda method: not on_gpu(method), on_gpu, lambda method: not on_gpu(method)):
        order.append(set())
        while task := scheduler.next_task(accepts):
            order[-1].add(task.method)
            scheduler.record(task, evaluator.run(task))
    assert order == [{"cslr"}, {"splines"}, {"ensemble"}] and scheduler.finished


def test_room_is_asked_for_while_gpu_workers_wait_but_only_now_and_then():
    crowded = CrowdedOut()
    # (seconds, workers held, those placed)
    steps = [(0, 2, 0), (2, 2, 0), (3, 2, 1), (5, 2, 1), (99, 2, 1), (100, 2, 2), (200, 3, 2)]
    assert np.flatnonzero([crowded.after(*step) for step in steps]).tolist() == [1, 3]
    asked = [crowded.after(200 + waited, 3, 2) for waited in (30, 200, 330, 500, 3030)]
    assert asked == [True, False, True, False, True]


def slow_job(monkeypatch, **more):
    """Its rounds have 8 configurations, which take 2 s a fold each on a core."""
    cost = Cost(lambda _: 2, lambda _: 1)
    monkeypatch.setitem(METHODS, "cslr", replace(METHODS["cslr"], cost=cost))
    return prepared(methods=["cslr"], trials=24, resources={"gpus_by_need": 1}, **more)


@pytest.mark.parametrize("cause", ["lack", "failures"])
def test_a_pack_that_has_lost_its_gpu_is_cut_again_for_cpus(monkeypatch, cause):
    scheduler = Scheduler(slow_job(monkeypatch).problem)
    for _ in range(3 if cause == "failures" else 1):
        (pack,) = scheduler.next_tasks(99)
        assert len(pack.configurations) == 8
        if cause == "lack":
            scheduler.placement.lack = "No node."
        else:
            assert scheduler.placement.sends_back(pack, Failure("It broke.", device="cuda:0"))
        scheduler.put_back(pack)
    cut = [task.configurations for task in scheduler.next_tasks(99)]
    assert cut == [{number: params} for number, params in pack.configurations.items()]


def test_a_search_that_is_out_of_time_ends_when_its_last_pack_is_put_back(monkeypatch):
    scheduler = Scheduler(slow_job(monkeypatch).problem)
    scheduler.placement.lack = "No node."
    first, second = scheduler.next_tasks(2)
    scheduler.record(first, OUT_OF_TIME)
    scheduler.put_back(second)
    assert scheduler.finished


@pytest.mark.parametrize("share", [0, 1])
def test_a_refit_by_need_has_time_for_a_cpu_that_ran_none_of_its_packs(deep_cslr, share):
    job = prepared(methods=["cslr"], trials=1, time_limit_s=1e-9, resources={"gpus_by_need": share})
    scheduler = Scheduler(job.problem)
    scheduler.record(pack := scheduler.next_task(), Evaluator(job.problem).run(pack))
    # As in a pool, no pack has been charged to this limit.
    past_overtime = scheduler.time_limit.seconds_for(scheduler.next_task()) - 15
    # Four warm starts of 2,000 steps need more than a minute.
    assert past_overtime > 60 if share else past_overtime == 0
