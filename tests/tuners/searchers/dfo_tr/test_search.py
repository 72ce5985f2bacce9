import math

import numpy as np
import pytest
from scipy.optimize import lsq_linear, rosen

from rolltune.tuners.searchers.dfo_tr.cube import Cube
from rolltune.tuners.searchers.dfo_tr.search import TrustRegionSearch
from rolltune.tuners.space import Choices, Range
from support.searches import search

MATRIX = np.array([[3, 1, 0], [1, 2, -1], [0, 1, 4.0]])


def in_the_cube(objective, axes, trials, batch, **options):
    domains = {str(axis): Range(low=0, high=1) for axis in range(axes)}
    points, losses = search(
        "dfo-tr", domains, lambda p: objective(np.array([*p.values()])), trials, batch, **options
    )
    return np.array([[*p.values()] for p in points]), np.array(losses, dtype=float)


@pytest.mark.parametrize("batch", [1, 3, 8])
def test_a_rotated_quadratic_is_solved_exactly_even_on_a_bound(batch):
    wanted = MATRIX @ [0.3, 1.4, 0.6]
    _, losses = in_the_cube(lambda x: np.sum((MATRIX @ x - wanted) ** 2), 3, 64, batch)
    assert losses.min() == pytest.approx(2 * lsq_linear(MATRIX, wanted, (0, 1)).cost, abs=1e-8)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_rosenbrocks_valley_is_followed_to_its_end_at_any_scale(scale):
    assert in_the_cube(lambda x: scale * rosen(4 * x - 2), 2, 150, 1)[1].min() < 1e-8 * scale


def test_points_that_are_out_for_a_while_and_return_in_any_order_still_converge():
    rng, out, best = np.random.default_rng(0), [], math.inf
    engine = TrustRegionSearch(Cube(np.zeros(3), np.ones(3)), seed=0)
    for _ in range(90):
        out += engine.ask(6 - len(out))
        proposal = out.pop(rng.integers(6))
        engine.tell([(proposal, loss := np.sum(np.sinh(MATRIX @ (proposal.point - 0.3)) ** 2))])
        best = min(best, loss)
    assert best < 1e-6


@pytest.mark.parametrize("batch", [1, 8])
def test_a_plateau_around_the_start_is_left(batch):
    _, losses = in_the_cube(lambda x: min(0.05, np.sum((x - [0.9, 0.1]) ** 2)), 2, 64, batch)
    assert losses.min() < 1e-3


@pytest.mark.parametrize("batch", [1, 32])
def test_a_deeper_basin_is_found_beyond_the_first(batch):
    def two_basins(x):
        return min(np.sum((x - 0.45) ** 2), 8 * np.sum((x - [0.9, 0.15]) ** 2) - 0.1)

    assert in_the_cube(two_basins, 2, 192, batch)[1].min() < -0.1 + 1e-5


def test_with_noise_the_best_looking_point_is_truly_good():
    def bowl(x):
        return np.sum((MATRIX @ (x - [0.2, 0.7, 0.8])) ** 2)

    gaps = []
    for seed in range(5):
        noise = iter(np.random.default_rng(seed).normal(0, 0.05, 120))
        points, losses = in_the_cube(
            lambda x, noise=noise: bowl(x) + next(noise), 3, 120, 1, seed=seed, noisy=True
        )
        gaps.append(bowl(points[losses.argmin()]))
    assert np.median(gaps) < 0.02


@pytest.mark.parametrize("batch", [1, 8])
def test_integers_logs_and_unordered_choices_are_solved_together(batch):
    domains = {
        "rate": Range(low=1e-5, high=1, log=True),
        "units": Range(low=1, high=512, log=True, step=1),
        "depth": Range(low=1, high=9, step=1),
        "kind": Choices(choices=list("abcde")),
    }

    def loss(p):
        coupled = math.log10(p["rate"]) + 1 + p["depth"] / 4
        penalty = dict(zip("abcde", [0.4, 2, 0.5, 3, 0], strict=True))[p["kind"]]
        return coupled**2 + (p["depth"] - 7) ** 2 / 9 + math.log(p["units"] / 12) ** 2 + penalty

    points, losses = search("dfo-tr", domains, loss, 160, batch)
    best = points[np.argmin(losses)]
    assert best == {
        "rate": pytest.approx(10**-2.75, rel=0.05),
        "units": 12,
        "depth": 7,
        "kind": "e",
    }


def test_what_is_remembered_is_bounded_and_holds_the_best():
    engine = TrustRegionSearch(Cube(np.zeros(4), np.ones(4)), seed=0)
    rng, least = np.random.default_rng(0), math.inf
    for age in range(40):
        outcomes = [(proposal, age + rng.random()) for proposal in engine.ask(128)]
        engine.tell(outcomes)
        least = min(least, *(loss for _, loss in outcomes))
    assert len(engine.history.losses) < 1500 and engine.history.losses.min() == least


def test_ordered_axes_are_solved_beside_more_choices_than_the_model_can_hold():
    domains = {"x": Range(low=0, high=1), "y": Range(low=0, high=1)}
    domains |= dict.fromkeys("abcdefgh", Choices(choices=list(range(1000))))

    def objective(p):
        return (p["x"] - 0.3) ** 2 + (p["y"] - p["x"]) ** 2 + sum(p[n] % 5 for n in "abcdefgh")

    points, losses = search("dfo-tr", domains, objective, trials=96, batch=4)
    best = points[np.argmin(losses)]
    assert (best["x"], best["y"]) == pytest.approx((0.3, 0.3), abs=0.01)
