import numpy as np
import pytest

from rolltune.tuners.searchers.dfo_tr import geometry


def test_poisedness_is_the_least_singular_value_of_unit_steps():
    steps = np.random.default_rng(0).normal(size=(6, 4))
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    _, singular, directions = np.linalg.svd(steps)
    spread, direction = geometry.poisedness(steps, reach=2)
    assert (spread, abs(direction @ directions[-1])) == pytest.approx((singular[-1] ** 2, 1))


def test_a_far_step_does_not_make_up_for_a_missing_direction():
    spread, direction = geometry.poisedness(np.array([[1.0, 0], [-1, 0], [0, 40]]), reach=2)
    assert spread < 1e-4 and abs(direction[1]) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_each_repair_raises_the_determinant_of_the_interpolation_system_most(seed):
    rng = np.random.default_rng(seed)
    known, options = rng.uniform(-0.3, 0.3, (4, 3)), rng.uniform(-1, 1, (30, 3))

    def determinant(points):
        plane = np.column_stack([np.ones(len(points)), points])
        system = np.block([[(points @ points.T) ** 2, plane], [plane.T, np.zeros((4, 4))]])
        return abs(np.linalg.det(system))

    for chosen in geometry.most_informative(options, known, 3):
        gains = [determinant(np.vstack([known, option])) for option in options]
        assert gains[chosen] > 0.6 * max(gains)
        known = np.vstack([known, options[chosen]])


def test_remote_points_keep_away_from_the_known_and_from_each_other():
    line = np.linspace(0, 1, 9)[:, None]
    assert geometry.most_remote(line, line[:1], 2) == [8, 4]


def test_a_latin_hypercube_fills_every_slice():
    points = geometry.latin_hypercube(7, 3, np.random.default_rng(0))
    assert (np.arange(7) == np.sort(np.floor(points * 7), axis=0).T).all()
