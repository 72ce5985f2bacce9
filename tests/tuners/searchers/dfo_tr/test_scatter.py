import numpy as np

from rolltune.tuners.searchers.dfo_tr.cube import Cube
from rolltune.tuners.searchers.dfo_tr.history import History
from rolltune.tuners.searchers.dfo_tr.scatter import scatter
from rolltune.tuners.searchers.dfo_tr.trend import trend_minimum

CUBE = Cube(np.zeros(2), np.ones(2))


def history_of(points, losses):
    history = History(2)
    history.add(points, losses)
    return history


def test_scattered_points_favour_the_good_ridge_and_close_in():
    rng = np.random.default_rng(0)
    known = rng.random((40, 2))
    history = history_of(known, np.abs(known[:, 0] - 0.7).round(1))
    early, late = (scatter(CUBE, history, 200, progress, rng)[:, 0] for progress in (0, 1))
    screened = np.vstack([scatter(CUBE, history, 2, 0, rng) for _ in range(50)])[:, 0]
    gaps = [np.abs(found - 0.7).mean() for found in (known[:, 0], early, screened, late)]
    assert gaps[0] > gaps[1] > max(gaps[2:])


def test_the_trend_sees_past_ripples_and_a_basin_that_was_descended():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.random((60, 2)), rng.normal([0.45, 0.5], 1e-3, (100, 2))])
    losses = np.sum((points - [0.6, 0.4]) ** 2, axis=1) + 0.01 * np.sin(90 * points).sum(axis=1)
    losses[60:] -= 0.06
    found = trend_minimum(CUBE, history_of(points, losses), radius=0.25)
    np.testing.assert_allclose(found, [0.6, 0.4], atol=0.03)
