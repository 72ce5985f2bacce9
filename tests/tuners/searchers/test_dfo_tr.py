import itertools

import numpy as np
import pytest
from scipy.optimize import lsq_linear, minimize, rosen

from rolltune.tuners.searchers.base import Budget, Observation
from rolltune.tuners.searchers.dfo_tr.geometry import most_informative
from rolltune.tuners.searchers.dfo_tr.model import Quadratic, fit_quadratic, monomials
from rolltune.tuners.searchers.dfo_tr.searcher import TrustRegionSearcher
from rolltune.tuners.searchers.dfo_tr.subproblem import minimise_in_box
from rolltune.tuners.space import Range, Space


def random_quadratic(rng, axes):
    square = rng.normal(size=(axes, axes))
    return Quadratic(rng.normal(), rng.normal(size=axes), square + square.T)


def best_found(objective, axes, trials, batch):
    space = Space({f"x{axis}": Range(low=0, high=1) for axis in range(axes)})
    searcher, losses = TrustRegionSearcher(space, Budget(trials, batch), seed=0), []
    while len(losses) < trials:
        told = [
            Observation(c, objective(np.array([*c.params.values()]))) for c in searcher.ask(batch)
        ]
        searcher.tell(told)
        losses += [observation.loss for observation in told]
    return min(losses)


@pytest.mark.parametrize("points", [10, 40])
def test_enough_points_recover_a_quadratic(points):
    rng = np.random.default_rng(0)
    truth, steps = random_quadratic(rng, 3), rng.normal(size=(points, 3))
    model = fit_quadratic(steps, np.array([truth(s) for s in steps]), rng.uniform(0.1, 1, points))
    np.testing.assert_allclose(model.hessian, truth.hessian, atol=1e-8)
    np.testing.assert_allclose(model.gradient, truth.gradient, atol=1e-8)


@pytest.mark.parametrize("points", [4, 7])
def test_fewer_points_give_the_interpolant_with_the_least_hessian(points):
    rng = np.random.default_rng(0)
    steps, values = rng.normal(size=(points, 3)), rng.normal(size=points)

    def misfit(x):
        return [Quadratic(x[0], x[1:4], x[4:].reshape(3, 3))(s) for s in steps] - values

    constraint = {"type": "eq", "fun": misfit}
    least = minimize(lambda x: x[4:] @ x[4:], np.zeros(13), constraints=constraint, tol=1e-12).x
    model = fit_quadratic(steps, values, np.ones(points))
    np.testing.assert_allclose(model.hessian.ravel(), least[4:], atol=1e-4)
    np.testing.assert_allclose([model(s) for s in steps], values, atol=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_the_subproblem_matches_bounded_least_squares_when_convex(seed):
    rng = np.random.default_rng(seed)
    matrix, wanted, low, high = (
        rng.normal(size=(5, 5)),
        rng.normal(size=5),
        -rng.random(5),
        rng.random(5),
    )
    step = minimise_in_box(Quadratic(0, -matrix.T @ wanted, matrix.T @ matrix), low, high)
    np.testing.assert_allclose(step, lsq_linear(matrix, wanted, (low, high), "bvls").x, atol=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_the_subproblem_is_no_worse_than_a_grid_when_not_convex(seed):
    model = random_quadratic(np.random.default_rng(seed), 3)
    step = minimise_in_box(model, np.full(3, -1.0), np.full(3, 0.5))
    grid = map(np.array, itertools.product(np.linspace(-1, 0.5, 9), repeat=3))
    assert model(step) <= min(map(model, grid)) + 1e-9
    assert step.min() >= -1 and step.max() <= 0.5


def test_a_repair_point_raises_the_determinant_most():
    rng = np.random.default_rng(0)
    known, options = rng.uniform(-1, 1, (8, 2)), rng.uniform(-1, 1, (30, 2))
    designs = [monomials(np.vstack([known, option])) for option in options]
    assert most_informative(options, known) == np.argmax([np.linalg.det(d.T @ d) for d in designs])


@pytest.mark.parametrize("batch", [1, 8])
def test_a_rotated_quadratic_is_solved_exactly_even_on_a_bound(batch):
    matrix = np.array([[3, 1, 0], [1, 2, -1], [0, 1, 4.0]])
    wanted = matrix @ [0.3, 1.4, 0.6]
    least = 2 * lsq_linear(matrix, wanted, (0, 1), "bvls").cost
    found = best_found(lambda x: np.sum((matrix @ x - wanted) ** 2), 3, 40, batch)
    assert found == pytest.approx(least, abs=1e-9)


def test_rosenbrocks_valley_is_followed_to_its_end():
    assert best_found(lambda x: rosen(4 * x - 2), 2, 200, 1) < 1e-6


def test_a_plateau_around_the_start_is_left():
    assert best_found(lambda x: min(0.05, np.sum((x - [0.9, 0.1]) ** 2)), 2, 60, 1) < 1e-3
