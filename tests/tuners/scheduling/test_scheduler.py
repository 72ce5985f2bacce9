import random

import pytest

from rolltune.roll import RolltuneError
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.preparation.problem import DELIVERED
from rolltune.tuners.scheduling import sizing
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.searchers import SEARCHERS
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.tasks import Failure, Pack
from support.jobs import collecting, expected_choice, finish
from support.tables import payments, prepared

QUICK = {"methods": ["cslr"], "trials": 18}


@pytest.fixture
def small_packs(monkeypatch):
    monkeypatch.setattr(sizing, "_LARGEST_PACK", 2)


@pytest.fixture(params=["plain", "overlapping", "halving, overlapping"])
def schedule(request, monkeypatch):
    if "overlapping" in request.param:
        monkeypatch.setattr(sizing, "_OVERLAPPING_FROM", 1)
    return {"early_stopping": "halving" in request.param}


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_the_order_in_which_packs_finish_changes_nothing(small_packs, schedule, searcher):
    job = prepared(searcher=searcher, **QUICK, **schedule)
    scheduler, evaluator, rng, running = (
        Scheduler(job.problem),
        Evaluator(job.problem),
        random.Random(0),
        [],
    )
    while not scheduler.finished:
        running += iter(scheduler.next_task, None)
        task = running.pop(rng.randrange(len(running)))
        scheduler.record(task, evaluator.run(task))
    assert conclude(job, scheduler).trials == finish(job).trials


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_a_replay_runs_only_the_rest_and_ends_the_same(small_packs, schedule, searcher):
    job, packs = prepared(searcher=searcher, **QUICK, **schedule), []
    whole = finish(job, on_trials=collecting(packs))
    for packs_done in (1, 4, 9):
        recorded, rerun = [trial for pack in packs[:packs_done] for trial in pack], []
        resumed = finish(job, recorded={DELIVERED: recorded}, on_trials=collecting(rerun))
        assert rerun == packs[packs_done:]
        assert (resumed.trials, resumed.model_dump()) == (whole.trials, whole.model_dump())


def test_a_resumed_job_says_so_if_its_searcher_no_longer_proposes_the_recorded_trials():
    job, others = prepared(**QUICK), finish(prepared(seed=1, searcher="random", **QUICK)).trials
    resumed = finish(job, recorded={DELIVERED: others[:4]})
    assert resumed.trials == finish(job).trials
    assert any("4 earlier trial(s) of cslr could not be used" in w for w in resumed.warnings)


def test_the_test_rows_change_no_choice(brief_training):
    test = payments(seed=1)
    altered = test.assign(fraud=test["fraud"].sample(frac=1, random_state=0).to_numpy())
    altered.loc[::2, ["amount", "country"]] = 1e6, "XX"
    first, second = (finish(prepared(test=rows, trials=3)) for rows in (test, altered))
    assert (first.trials, first.best_method) == (second.trials, second.best_method)
    for name, method in first.methods.items():
        other = second.methods[name]
        assert (method.best_params, method.threshold) == (other.best_params, other.threshold)
        assert method.test["auc"] > 0.75 > other.test["auc"]


@pytest.mark.parametrize("method", ["roll", "roll-linear"])
def test_a_configuration_that_diverges_fails_alone(method, brief_training):
    space = {method: {"lr": {"choices": [0.01, 1e300]}}}
    output = finish(prepared(methods=[method], space=space, searcher="random", seed=1))
    states = {(trial.params["lr"], trial.state) for trial in output.trials}
    assert states == {(0.01, "succeeded"), (1e300, "failed")}
    result = output.methods[method]
    assert result.best_params["lr"] == 0.01
    assert f"{result.failed_trials} of the 6 trials of {method} failed" in output.warnings[0]


def test_a_method_whose_trials_all_fail_is_left_out_and_a_job_of_such_fails(brief_training):
    spec = {"space": {"roll-linear": {"lr": 1e300}}, "trials": 2}
    output = finish(prepared(methods=["roll-linear", "cslr"], **spec))
    assert list(output.methods) == ["cslr"] and "roll-linear has no model" in output.warnings[0]
    with pytest.raises(RolltuneError, match=r"All 2 of its trials failed\. Training diverged"):
        finish(prepared(methods=["roll-linear"], **spec))


def test_a_lost_pack_fails_its_own_trials_only():
    job = prepared(**QUICK)
    scheduler = Scheduler(job.problem)
    lost = scheduler.next_task()
    assert isinstance(lost, Pack)
    scheduler.record(lost, Failure("gone"))
    run_locally(scheduler)
    assert [t.number for t in conclude(job, scheduler).trials if t.error] == list(
        lost.configurations
    )


def test_a_small_space_is_tried_whole_and_the_result_says_so():
    space = {"cslr": {"c_pos": {"choices": [1, 5]}, "l2": {"low": 0.1, "high": 0.3, "step": 0.1}}}
    output = finish(prepared(methods=["cslr"], space=space, trials=20))
    tried = sorted((trial.params["c_pos"], trial.params["l2"]) for trial in output.trials)
    assert tried == [(c, l2) for c in (1, 5) for l2 in (0.1, 0.2, 0.3)]
    assert "only 6 configuration" in output.warnings[0]


def test_a_time_limit_ends_with_the_best_so_far():
    output = finish(job := prepared(time_limit_s=1e-9, **QUICK))
    chosen = expected_choice(list(map(dict, output.trials)), job.problem.rows.positive.sum())
    found = output.methods["cslr"]
    assert (found.validation, found.best_params) == (chosen["value"], chosen["params"])
    assert "stopped cslr after 6 of 18 trials" in output.warnings[0]


@pytest.mark.parametrize(("objective", "outlier"), [({"fpr": 0.005}, 1e4), ({"tpr": 0.9}, -1e4)])
def test_a_threshold_that_one_outlier_has_set_gets_a_warning(objective, outlier):
    frame = payments()
    frame["amount"] += 200 * (frame["fraud"] == "yes")
    spec = {"methods": ["cslr"], "trials": 3, "objective": objective}
    job = prepared(frame, **spec)
    assert not any("costly" in warning for warning in finish(job).warnings)
    frame.loc[job.calibration.numbers[0] - 1, "amount"] = outlier
    assert "The guarantee is costly" in finish(prepared(frame, **spec)).warnings[-1]
