"""No task runs long past its job's time limit. The clock is simulated, and training is real."""

from types import SimpleNamespace

import pytest
from torch import nn

from rolltune.roll import InputError, RolltuneError
from rolltune.roll.training import deadline
from rolltune.tuners import tune
from rolltune.tuners.executors import local
from rolltune.tuners.scheduling import sizing, time_limit
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Spec
from rolltune.tuners.worker.evaluate import Evaluator
from rolltune.tuners.worker.tasks import OUT_OF_TIME, Failure, Pack, Refit, Scores
from support.jobs import finish
from support.tables import payments, prepared


@pytest.fixture
def clock(monkeypatch):
    """Each check of the deadline takes `clock.step` seconds, and nothing else takes any time."""
    clock = SimpleNamespace(now=0, step=0.05, monotonic=lambda: clock.now)

    def tick():
        clock.now += clock.step
        return clock.now

    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=tick))
    for module in (local, time_limit):
        monkeypatch.setattr(module, "time", clock)
    return clock


@pytest.mark.parametrize(
    ("method", "params"),
    [("roll-trees", {"rounds": 200}), ("auc-dfo", {"evaluations": 20_000}), ("roll-linear", {})],
)
def test_training_stops_at_its_deadline_in_a_refit_too(clock, method, params):
    problem = prepared(methods=[method], space={method: params}).problem
    first = next(iter(Scheduler(problem).next_task().configurations.values()))
    # By then `roll-trees` is in its second half, which has a loop of its own.
    assert Evaluator(problem).run(Refit(method, first), seconds=6) == OUT_OF_TIME
    assert clock.now == pytest.approx(6, abs=0.2)


def test_a_long_method_is_stopped_and_the_others_give_a_result(clock):
    space = {"trees": {"rounds": 20_000, "leaves": 500, "patience": 0}}
    output = finish(prepared(methods=["trees", "cslr"], space=space, time_limit_s=2))
    assert list(output.methods) == ["cslr"]
    assert "trees has no model. Training was stopped" in output.warnings[0]
    assert [trial.state for trial in output.trials if trial.method == "trees"] == ["failed"]
    assert 2 + 15 < clock.now < 2 + 15 + 7.5


def test_a_job_with_only_a_slow_scorer_fails_and_names_its_time_limit(clock):
    rows, options = payments(), {"methods": ["roll"], "executor": "local", "time_limit_s": 1}
    with pytest.raises(RolltuneError, match="Raise time_limit_s"):
        tune(rows.drop(columns="fraud"), rows["fraud"], scorer=lambda n: nn.Linear(n, 1), **options)
    assert clock.now == pytest.approx(1 + 15, abs=0.2)


def test_halving_past_the_limit_gives_a_model_without_running_its_whole_round(monkeypatch):
    monkeypatch.setattr(sizing, "_LARGEST_PACK", 4)
    output = finish(prepared(methods=["cslr"], trials=200, early_stopping=True, time_limit_s=1e-9))
    states = sorted(trial.state for trial in output.trials)
    assert states == ["stopped", "stopped", "succeeded", "succeeded"]


def test_overtime_is_used_up_by_running_and_not_by_waiting(clock):
    limit = time_limit.TimeLimit(Spec.parse({"label": "y", "time_limit_s": 600}), seconds_used=0)
    roll, cslr = (Pack(method, {}, range(3)) for method in ("roll", "cslr"))
    assert limit.seconds_for(roll) == 600 + 60
    clock.now = 610
    limit.charge(roll, 300, Scores({}))
    clock.now = 5000
    limit.charge(roll, 20, Failure("It diverged."))
    assert (limit.seconds_for(roll), limit.seconds_for(cslr)) == (30, 60)
    limit.charge(roll, 30, OUT_OF_TIME)
    assert (limit.seconds_for(roll), limit.seconds_for(cslr)) == (0, 30)
    # Its folds took 100 s each, so its refit needs more than the overtime.
    assert limit.seconds_for(Refit("roll", {})) == 60 + (4 + 2 * 4) * 100


@pytest.mark.parametrize(
    ("method", "name", "most"),
    [
        ("trees", "rounds", 20_000),
        ("roll-trees", "leaves", 32_768),
        ("auc-dfo", "evaluations", 20_000),
    ],
)
def test_lengths_have_limits_that_a_stored_spec_may_pass(method, name, most):
    def spec(domain):
        return {"label": "y", "space": {method: {name: domain}}}

    Spec.parse(spec(most))
    for domain in (most + 1, {"low": 2, "high": 99_999}, {"choices": [5, 99_999]}):
        with pytest.raises(InputError, match=f"{name}: The limit is {most:,}"):
            Spec.parse(spec(domain))
        assert Spec.stored(spec(domain)).space
