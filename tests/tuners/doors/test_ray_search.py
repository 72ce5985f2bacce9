import math
import os
from unittest.mock import patch

import pytest
from ray import tune

from rolltune.roll import InputError
from rolltune.tuners import DFOTRSearch
from rolltune.tuners.executors.ray.cluster import DRIVER_ENVIRONMENT, RayCluster
from rolltune.tuners.executors.ray.driver import connected

SPACE = {"x": tune.uniform(-3, 3), "optimiser": {"lr": tune.loguniform(1e-5, 1), "name": "adam"}}


def bowl(config):
    return (config["x"] - 1) ** 2 + (math.log10(config["optimiser"]["lr"]) + 2) ** 2


def drive(searcher, trials, objective=bowl):
    configs = []
    while len(configs) < trials and (config := searcher.suggest("id")) != searcher.FINISHED:
        searcher.on_trial_complete("id", {"loss": objective(config)})
        configs.append(config)
    return configs


def searcher_of(space=SPACE, **options):
    return DFOTRSearch(space, metric="loss", mode="min", seed=0, **options)


@pytest.mark.system
def test_a_tuner_finds_the_maximum_past_failed_trials_and_can_be_restored(tmp_path):
    def trainable(config):
        assert config["optimiser"]["name"] == "adam" and config["x"] > -2
        distance = math.hypot(config["x"] - 1, math.log10(config["optimiser"]["lr"]) + 2)
        return {"scores": {"gain": -(distance**2)}}

    settings = tune.TuneConfig(
        search_alg=DFOTRSearch(points_to_evaluate=[{"x": -2.5}], seed=0),
        metric="scores/gain",
        mode="max",
        num_samples=20,
        reuse_actors=True,
        max_concurrent_trials=2,
    )
    run = tune.RunConfig(name="run", storage_path=str(tmp_path), verbose=0)
    with (
        RayCluster() as cluster,
        patch.dict(os.environ, DRIVER_ENVIRONMENT | cluster.credentials),
        connected(cluster.wait_for_endpoint()),
    ):
        results = tune.Tuner(
            trainable, param_space=SPACE, tune_config=settings, run_config=run
        ).fit()
        restored = tune.Tuner.restore(str(tmp_path / "run"), trainable, param_space=SPACE).fit()
    assert len(results) == len(restored) == 20 and results.num_errors >= 1
    assert bowl(results.get_best_result().config) < 1e-4


def test_a_saved_searcher_goes_on_exactly(tmp_path):
    first, restored = searcher_of(), DFOTRSearch()
    before = drive(first, 7)
    running = first.suggest("running")
    first.save(tmp_path / "state")
    restored.restore(tmp_path / "state")
    for searcher in (first, restored):
        searcher.on_trial_complete("running", {"loss": bowl(running)})
    assert drive(restored, 7) == drive(first, 7) != before


def test_evaluated_points_are_learnt_from():
    searcher = searcher_of()
    for x in (-2, 0, 2):
        for lr in (1e-4, 1e-3, 0.1):
            config = {"x": x, "optimiser": {"lr": lr}}
            searcher.add_evaluated_point(config, bowl(config))
    assert min(map(bowl, drive(searcher, 2))) < 1e-4


@pytest.mark.parametrize(
    "domain",
    [
        tune.randint(1, 5),
        tune.qrandint(1, 12, 3),
        tune.lograndint(1, 6),
        tune.qlograndint(2, 10, 2),
        tune.quniform(0.25, 1, 0.25),
        tune.choice([None, [1, 2], "a"]),
    ],
    ids=lambda domain: domain.domain_str,
)
def test_a_finite_domain_gives_what_tune_draws_and_then_finishes(domain):
    ours = [repr(c["v"][0]) for c in drive(searcher_of({"v": [domain]}), 99, lambda c: 0)]
    assert sorted(ours) == sorted({repr(domain.sample(random_state=seed)) for seed in range(200)})


@pytest.mark.parametrize(
    ("space", "message"),
    [
        ({"a": 1}, "nothing to search"),
        ({"a": {"b": tune.grid_search([1, 2])}}, "^a/b: Use tune.choice"),
        ({"a": tune.sample_from(lambda _: 1)}, "^a: DFO-TR cannot search"),
        ({"a": tune.choice([{"b": tune.uniform(0, 1)}])}, "^a: A choice holds a domain"),
        ({"a": tune.uniform(2, 1)}, r"^a: low \(2\) is above high"),
    ],
)
def test_a_space_that_cannot_be_searched_is_named(space, message):
    with pytest.raises(InputError, match=message):
        searcher_of(space)


def test_a_misspelt_key_of_a_first_point_is_named():
    with pytest.raises(InputError, match="No key 'rte'"):
        DFOTRSearch({"rate": tune.uniform(0, 1)}, points_to_evaluate=[{"rte": 0.5}])
