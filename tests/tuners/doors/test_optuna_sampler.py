import math
import pickle

import optuna
import pytest
from optuna.testing import pytest_samplers

from rolltune.tuners import DFOTRSampler
from rolltune.tuners.searchers.dfo_tr import search

optuna.logging.set_verbosity(optuna.logging.ERROR)


def bowl(trial):
    x, rate = trial.suggest_float("x", -3, 3), trial.suggest_float("rate", 1e-5, 1, log=True)
    return (x - 1) ** 2 + (math.log10(rate) + 2 + x) ** 2


def studied(objective, trials, study=None, **options):
    study = study or optuna.create_study(sampler=DFOTRSampler(seed=0))
    study.optimize(objective, trials, **options)
    return study


def points(study):
    return [trial.params for trial in study.trials]


def test_every_kind_of_distribution_is_searched_in_the_studys_direction():
    def objective(trial):
        n, step = trial.suggest_int("n", 1, 10, step=3), trial.suggest_float("step", 0, 1, step=0.1)
        wide = trial.suggest_int("wide", 1, 100, log=True)
        kind = trial.suggest_categorical("kind", [None, "a", 2.5, True])
        trial.suggest_float("fixed", 2, 2)
        assert type(n) is type(wide) is int
        return (
            -bowl(trial) - (n - 7) ** 2 - (step - 0.3) ** 2 - math.log(wide / 5) ** 2 + (not kind)
        )

    study = optuna.create_study(sampler=DFOTRSampler(seed=0), direction="maximize")
    best = studied(objective, 150, study).best_params
    wanted = {"n": 7, "step": 0.3, "wide": 5, "fixed": 2, "x": 1, "rate": 1e-3}
    assert best.pop("kind") is None and best == pytest.approx(wanted, rel=0.05)


def test_a_pickled_sampler_goes_on_exactly_and_a_new_one_learns_from_the_storage(tmp_path):
    storage = f"sqlite:///{tmp_path}/study.db"
    first = optuna.create_study(storage=storage, study_name="s", sampler=DFOTRSampler(seed=0))
    sampler = pickle.loads(pickle.dumps(studied(bowl, 6, first).sampler))
    resumed = studied(bowl, 3, optuna.load_study(storage=storage, study_name="s", sampler=sampler))
    assert points(resumed) == points(studied(bowl, 9))
    fresh = optuna.load_study(storage=storage, study_name="s", sampler=DFOTRSampler(seed=0))
    assert studied(bowl, 10, fresh).best_value < 1e-6


def test_a_sampler_pickled_by_a_version_that_proposes_other_points_still_loads(monkeypatch):
    saved = pickle.dumps(studied(bowl, 8))
    monkeypatch.setattr(search, "most_remote", lambda options, known, count: list(range(count)))
    assert studied(bowl, 12, pickle.loads(saved)).best_value < 1e-6


@pytest.mark.parametrize("error", [optuna.TrialPruned, ArithmeticError])
def test_pruned_and_failed_trials_are_passed_even_if_they_end_early(error):
    def objective(trial):
        if trial.suggest_float("x", -3, 3) < 0.2:
            raise error
        return bowl(trial)

    assert studied(objective, 50, catch=ArithmeticError).best_value < 1e-6


def test_conditional_parameters_enqueued_trials_and_threads_work_together():
    def objective(trial):
        if trial.suggest_categorical("extra", [False, True]):
            return 5 + trial.suggest_float("only here", 0, 1) + bowl(trial)
        return bowl(trial)

    study = optuna.create_study(sampler=DFOTRSampler(seed=0))
    study.enqueue_trial({"x": 2.0})
    assert studied(objective, 100, study, n_jobs=3).best_value < 1e-3
    assert study.trials[0].params["x"] == 2


def test_a_small_space_is_covered_before_any_point_is_repeated():
    study = studied(lambda trial: trial.suggest_int("n", 1, 5), 8)
    assert sorted(p["n"] for p in points(study)[:5]) == [1, 2, 3, 4, 5]


def test_several_objectives_are_refused():
    study = optuna.create_study(sampler=DFOTRSampler(), directions=["minimize"] * 2)
    with pytest.raises(ValueError, match="multi-objective"):
        studied(lambda trial: (bowl(trial), 0), 1, study)


def test_it_works_under_the_hyperband_pruner():
    def reporting(trial):
        trial.report(value := bowl(trial), 1)
        if trial.should_prune():
            raise optuna.TrialPruned
        return value

    pruner = optuna.pruners.HyperbandPruner(1, 10)
    study = optuna.create_study(study_name="a", sampler=DFOTRSampler(seed=0), pruner=pruner)
    assert studied(reporting, 60, study).best_value < 0.1


def test_a_study_that_is_made_again_under_its_name_is_searched_afresh():
    sampler = DFOTRSampler(seed=0)
    for _ in range(2):
        study = optuna.create_study(study_name="a", sampler=sampler)
        assert studied(bowl, 30, study).best_value < 1e-6


def test_a_parameter_with_too_many_values_is_drawn_at_random():
    study = studied(lambda trial: bowl(trial) + 0 * trial.suggest_int("seed", 0, 2**62), 30)
    assert study.best_value < 1e-6 and len({p["seed"] for p in points(study)}) == 30


class TestOptunasOwnSuite(
    pytest_samplers.BasicSamplerTestCase,
    pytest_samplers.RelativeSamplerTestCase,
    pytest_samplers.SingleOnlySamplerTestCase,
):
    @pytest.fixture
    def sampler(self):
        return lambda: DFOTRSampler(seed=0)


def within(shift=0, **ranges):
    def objective(trial):
        values = [trial.suggest_float(name, *bounds) for name, bounds in ranges.items()]
        return shift + sum((value - 2) ** 2 for value in values)

    return objective


@pytest.mark.parametrize(
    ("before", "after", "least"),
    [
        (within(x=(-1, 1), y=(0, 1)), within(x=(-5, 5), y=(0, 9)), 0),
        (within(x=(-5, 5), y=(0, 9)), within(x=(3, 4), y=(1, 4)), 1),
        (within(x=(-5, 5)), within(x=(-5, 5), y=(0, 9)), 0),
        (within(x=(-5, 5), y=(0, 9)), within(4, x=(-5, 5)), 4),
        (within(x=(-5, 5), y=(0, 9)), within(x=(-5, 5), y=(4, 4)), 4),
    ],
    ids=["wider", "narrower", "added", "removed", "fixed"],
)
def test_the_search_goes_on_in_a_space_that_has_changed(before, after, least):
    study = studied(after, 25, studied(before, 8))
    assert min(trial.value for trial in study.trials[8:]) < least + 1e-8


def test_a_wider_space_is_searched_with_what_the_earlier_trials_showed():
    def names(bounds):
        return within(**dict.fromkeys("abcd", bounds))

    # A new search would spend nine trials on its first model.
    assert studied(names((-1, 3)), 7, studied(names((-1, 1.9)), 25)).best_value < 1e-6


def test_a_parameter_whose_range_keeps_changing_is_named_in_a_warning(caplog):
    studied(lambda trial: bowl(trial) + trial.suggest_float("moving", 0, 1 + trial.number), 45)
    assert ["left 'moving' to RandomSampler" in r.message for r in caplog.records] == [True]
