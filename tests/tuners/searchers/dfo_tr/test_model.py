import numpy as np
import pytest
from scipy.optimize import minimize

from rolltune.tuners.searchers.dfo_tr.model import Misfit, Quadratic, Samples


def sampled_quadratic(points, axes=3, seed=0):
    rng = np.random.default_rng(seed)
    square, steps = rng.normal(size=(axes, axes)), rng.uniform(-1, 1, (points, axes))
    truth = Quadratic(rng.normal(), rng.normal(size=axes), square + square.T)
    return truth, steps, np.array([truth(step) for step in steps])


def likeliest_fit(steps, values, noisy=False):
    samples, misfit = Samples(steps, values), Misfit()
    for _ in range(3):
        misfit = samples.likeliest_misfit(misfit, noisy=noisy)
    return samples.fit(misfit)


@pytest.mark.parametrize("points", [15, 60])
def test_enough_points_recover_a_quadratic_and_find_no_noise(points):
    truth, steps, values = sampled_quadratic(points)
    fit = likeliest_fit(steps, values)
    np.testing.assert_allclose(fit.model.hessian, truth.hessian, atol=1e-4)
    np.testing.assert_allclose(fit.model.gradient, truth.gradient, atol=1e-4)
    assert fit.noise == 0


@pytest.mark.parametrize("points", [4, 7])
def test_fewer_points_give_the_interpolant_with_the_least_hessian(points):
    rng = np.random.default_rng(0)
    steps, values = rng.normal(size=(points, 3)), rng.normal(size=points)

    def misses(x):
        return [Quadratic(x[0], x[1:4], x[4:].reshape(3, 3))(s) for s in steps] - values

    constraint = {"type": "eq", "fun": misses}
    least = minimize(lambda x: x[4:] @ x[4:], np.zeros(13), constraints=constraint, tol=1e-12).x
    model = Samples(steps, values, diagonal=0, isotropic=0).fit(Misfit()).model
    np.testing.assert_allclose(model.hessian.ravel(), least[4:], atol=1e-4)
    np.testing.assert_allclose([model(s) for s in steps], values, atol=1e-7)


def test_with_noise_it_is_the_least_squares_fit_and_knows_the_noise():
    _, steps, values = sampled_quadratic(150)
    values += np.random.default_rng(1).normal(0, 0.05, 150)
    products = (steps[:, :, None] * steps[:, None] / 2).reshape(150, -1)
    design = np.column_stack([np.ones(150), steps, products])
    least = np.linalg.lstsq(design, values)[0]
    fit = Samples(steps, values).fit(Misfit(noise=1e-5))
    np.testing.assert_allclose(fit.model.hessian.ravel(), least[4:], atol=1e-4)
    np.testing.assert_allclose(fit.smoothed, design @ least, atol=1e-4)
    assert likeliest_fit(steps, values).noise == pytest.approx(0.05, rel=0.2)


def test_far_points_do_not_bend_it_away_from_the_taylor_expansion():
    rng = np.random.default_rng(0)
    steps = rng.normal(size=(20, 2)) * np.geomspace(0.1, 1.5, 20)[:, None]
    slope = np.array([1, -0.5])
    model = likeliest_fit(steps, np.exp(steps @ slope)).model
    np.testing.assert_allclose(model.gradient, slope, atol=1e-3)
    np.testing.assert_allclose(model.hessian, np.outer(slope, slope), atol=2e-2)


def test_points_on_a_line_say_nothing_of_the_other_direction():
    steps = np.array([[-1, 0], [0, 0], [1, 0], [1, 0], [2.0, 0]])
    model = Samples(steps, (steps[:, 0] - 1) ** 2).fit(Misfit()).model
    np.testing.assert_allclose(model.gradient, [-2, 0], atol=1e-5)
