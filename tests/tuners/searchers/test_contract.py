"""What every searcher must do. A new one is tested by being in the table."""

import math
import threading
import tracemalloc

import numpy as np
import pytest

from rolltune.tuners.searchers import SEARCHER_NAMES, make_searcher
from rolltune.tuners.searchers.base import Budget, Candidate, Observation
from rolltune.tuners.space import Choices, Range, Space
from support.searches import search

pytestmark = pytest.mark.parametrize("name", SEARCHER_NAMES)

PLANE = {"x": Range(low=-1, high=1), "y": Range(low=1e-4, high=1, log=True)}


def bowl(params):
    return (params["x"] - 0.4) ** 2 + (math.log10(params["y"]) + 1.3) ** 2 / 4


@pytest.mark.parametrize("batch", [1, 8])
def test_a_seed_fixes_distinct_points_within_the_bounds(name, batch):
    threads = threading.active_count()
    points, _ = search(name, PLANE, bowl, 24, batch)
    assert threading.active_count() == threads
    np.random.seed(1)
    assert search(name, PLANE, bowl, 24, batch)[0] == points
    assert search(name, PLANE, bowl, 24, batch, seed=1)[0] != points
    assert len({tuple(p.values()) for p in points}) == 24
    assert all(-1 <= p["x"] <= 1 and 1e-4 <= p["y"] <= 1 for p in points)


def test_later_points_are_better_unless_drawn_at_random(name):
    # A population of 30 needs more rounds.
    trials = 160 if name.endswith("DE") else 56
    later = np.median([search(name, PLANE, bowl, trials, seed=seed)[1][-24:] for seed in range(2)])
    assert later > 0.4 if name == "random" else later < 0.3


def test_large_batches_and_a_long_history_still_home_in(name):
    searcher = make_searcher(name, Space(PLANE), Budget(448, 64), seed=0)
    # The Gaussian process takes a quarter of a second a point, so it hears of random ones.
    is_slow = name == "optuna-gp"
    proposer = make_searcher("random", Space(PLANE), Budget(), seed=0) if is_slow else searcher
    for _ in range(6):
        searcher.tell([Observation(c, bowl(c.params)) for c in proposer.ask(64)])
    last = [bowl(c.params) for c in searcher.ask(8 if is_slow else 64)]
    assert np.median(last) > 0.4 if name == "random" else min(last) < 5e-3


def test_a_new_searcher_that_hears_an_old_history_goes_on_from_its_best(name):
    def corner(params):
        return bowl({"x": params["x"] - 0.4, "y": params["y"] / 10})

    points, losses = search("optuna-cmaes", PLANE, corner, 64)
    searcher = make_searcher(name, Space(PLANE), Budget(32, 8), seed=0)
    searcher.tell([Observation(Candidate(p), loss) for p, loss in zip(points, losses, strict=True)])
    following = [corner(candidate.params) for candidate in searcher.ask(8)]
    assert np.median(following) > 0.4 if name == "random" else min(following) < 0.1


def test_a_finite_space_is_covered_once_and_then_runs_out(name):
    domains = {
        "n": Range(low=1, high=10, step=3),
        "kind": Choices(choices=["a", "b", "c"]),
        "flat": Range(low=2, high=2),
        "fixed": "z",
    }
    points, _ = search(name, domains, lambda p: p["n"], trials=20, batch=5)
    expected = [(n, kind, 2, "z") for n in (1, 4, 7, 10) for kind in "abc"]
    assert sorted(tuple(p.values()) for p in points) == expected


def test_a_space_of_one_point_gives_that_point(name):
    assert search(name, {"x": 3.0}, lambda p: 0.0)[0] == [{"x": 3.0}]


@pytest.mark.parametrize("failure", [None, math.nan])
def test_the_search_leaves_the_half_that_fails(name, failure):
    _, losses = search(name, PLANE, lambda p: failure if p["x"] <= 0 else bowl(p))
    assert np.nanmin(np.array(losses, dtype=float)) < 0.08


@pytest.mark.parametrize("loss", [None, 1.0])
def test_an_objective_that_says_nothing_does_not_stall_the_search(name, loss):
    points, _ = search(name, PLANE, lambda p: loss)
    assert len({tuple(p.values()) for p in points}) == 48
    assert np.ptp([p["x"] for p in points]) > 1


def test_a_step_function_that_is_flat_at_first_is_descended(name):
    def stairs(params):
        return min(math.floor(6 * bowl(params | {"x": -params["x"] - 0.1})), 2)

    _, losses = search(name, PLANE, stairs)
    assert min(losses) == 0


def test_integers_are_integers_and_reach_their_upper_end(name):
    points, _ = search(name, {"n": Range(low=1, high=5, step=1)}, lambda p: p["n"], 8, 1)
    assert sorted(repr(p["n"]) for p in points) == list("12345")


def test_given_points_come_first_and_once(name):
    start = [{"x": 0.123, "y": 0.5}, {"x": -1}, {"x": 0.123, "y": 0.5}]
    points, _ = search(name, PLANE, bowl, 16, start=start)
    assert points[:2] == [start[0], {"x": -1, "y": pytest.approx(0.01)}]
    assert len({tuple(p.values()) for p in points}) == 16


def test_it_can_be_told_of_points_that_it_never_proposed_and_in_any_order(name):
    domains = PLANE | {"kind": Choices(choices=["a", "b"])}
    searcher = make_searcher(name, Space(domains), Budget(24, 4), seed=0)
    known = search("random", domains, bowl, 8)[0]
    searcher.tell([Observation(Candidate(params), bowl(params)) for params in known])
    out = searcher.ask(3) + searcher.ask(3)
    for candidate in out[::-2]:
        searcher.tell([Observation(candidate, bowl(candidate.params))])
    asked = [candidate.params for candidate in out + searcher.ask(2)]
    assert len({tuple(p.values()) for p in known + asked}) == 16


def test_a_range_with_more_steps_than_floats_is_not_listed_in_full(name):
    domains = {"x": Range(low=1e16, high=1e16 + 4, step=1e-11)}
    searcher = make_searcher(name, Space(domains), Budget(), seed=0)
    assert {c.params["x"] for c in searcher.ask(5)} == {1e16, 1e16 + 2, 1e16 + 4}


def test_memory_does_not_grow_with_the_square_of_the_choices(name):
    domains = {"x": PLANE["x"]} | dict.fromkeys("abc", Choices(choices=list(range(1000))))
    make_searcher(name, Space(domains), Budget(), seed=0)
    tracemalloc.start()
    try:
        points, _ = search(name, domains, lambda p: p["x"] ** 2 + p["a"] % 7, trials=10, batch=2)
        # One matrix over the 3,000 choices has 72 MB.
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()
    assert len({tuple(p.values()) for p in points}) == 10
