import numpy as np
import pytest
from scipy.optimize import lsq_linear, minimize

from rolltune.tuners.searchers.dfo_tr.model import Quadratic
from rolltune.tuners.searchers.dfo_tr.subproblem import minimise_in_ball, minimise_in_region


def least_by_slsqp(model, low, high, starts):
    ball = {"type": "ineq", "fun": lambda s: 1 - s @ s, "jac": lambda s: -2 * s}
    options = {"jac": model.slope, "bounds": np.c_[low, high], "constraints": ball, "tol": 1e-13}
    found = [minimize(model, start, **options).x for start in starts]
    return min(model(s / max(1, np.linalg.norm(s))) for s in found)


def checked_step(model, low, high, radius=1):
    step = minimise_in_region(model, radius, low, high)
    assert np.all((low <= step) & (step <= high)) and np.linalg.norm(step) <= radius + 1e-9
    return step


@pytest.mark.parametrize("slope_along_the_least", [1, 1e-9, 0])
@pytest.mark.parametrize("seed", range(8))
def test_in_a_ball_the_conditions_for_a_global_minimum_hold(seed, slope_along_the_least):
    rng = np.random.default_rng(seed)
    turn = np.linalg.qr(rng.normal(size=(5, 5)))[0]
    hessian = (turn * np.sort(rng.normal(seed / 3, 2, 5))) @ turn.T
    gradient = turn @ (rng.normal(0, 0.3, 5) * [slope_along_the_least, 1, 1, 1, 1])
    step, multiplier = minimise_in_ball(Quadratic(0, gradient, hessian), 1)
    shifted = hessian + multiplier * np.eye(5)
    np.testing.assert_allclose(shifted @ step, -gradient, atol=1e-8)
    assert multiplier >= 0 and np.linalg.eigvalsh(shifted)[0] > -1e-9
    assert step @ step <= 1 + 1e-9 and multiplier * (1 - step @ step) < 1e-8


@pytest.mark.parametrize("seed", range(20))
def test_a_convex_model_is_minimised_exactly(seed):
    rng = np.random.default_rng(seed)
    matrix, wanted = rng.normal(size=(6, 6)), rng.normal(0, 3, 6)
    low, high = -rng.random(6) * (rng.random(6) < 0.8), rng.random(6)
    model = Quadratic(0, -matrix.T @ wanted, matrix.T @ matrix)
    in_the_box = lsq_linear(matrix, wanted, (low, high), "bvls", tol=1e-13).x
    np.testing.assert_allclose(checked_step(model, low, high, radius=9), in_the_box, atol=1e-6)
    least = least_by_slsqp(model, low, high, [np.zeros(6)])
    assert model(checked_step(model, low, high)) == pytest.approx(least, abs=1e-6)


def test_any_other_is_nearly_always_minimised_globally():
    shares = []
    for rng in map(np.random.default_rng, range(50)):
        square, low, high = rng.normal(size=(3, 3)), -rng.random(3), rng.random(3)
        model = Quadratic(0, rng.normal(size=3), square + square.T)
        least = least_by_slsqp(model, low, high, rng.uniform(low, high, (10, 3)))
        shares.append(model(checked_step(model, low, high)) / least)
    assert np.mean(np.array(shares) > 1 - 1e-6) >= 0.9 and min(shares) > 0.5
