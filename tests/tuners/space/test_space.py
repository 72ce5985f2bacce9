import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolltune.tuners.space import Range, Space


@given(
    low=st.sampled_from([1e-4, 0.1, 1, 3, 1000]),
    steps=st.integers(1, 40),
    step=st.sampled_from([0.1, 0.25, 1, 3]),
    log=st.booleans(),
)
def test_every_step_has_a_point_and_every_point_a_step(low, steps, step, log):
    space = Space({"x": Range(low=low, high=low + (steps + 0.4) * step, step=step, log=log)})
    grid = list(space.grid())
    assert [p["x"] for p in grid] == pytest.approx(low + step * np.arange(steps + 1))
    assert [space.at(space.locate(params)) for params in grid] == grid
    assert all(space.at([unit]) in grid for unit in np.linspace(0, 1, 17))


def test_steps_have_no_dust_and_whole_ones_are_integers():
    assert (
        repr(list(Range(low=-0.3, high=0.1, step=0.1).values())) == "[-0.3, -0.2, -0.1, 0.0, 0.1]"
    )
    assert repr(list(Range(low=1, high=10, step=3).values())) == "[1, 4, 7, 10]"


def test_logarithmic_integers_are_spread_evenly_over_the_decades():
    values = [Range(low=1, high=10_000, log=True, step=1).at(u) for u in np.linspace(0, 1, 1000)]
    np.testing.assert_allclose(np.histogram(values, [10, 100, 1000, 10_001])[0], 233, atol=7)


@pytest.mark.parametrize(("low", "high", "step"), [(1, 1e30, 1e20), (5e-324, 1, 0.5)])
def test_a_logarithmic_range_reaches_the_ends_of_the_floats(low, high, step):
    space = Space({"x": Range(low=low, high=high, step=step, log=True)})
    for params in (space.at([0]), space.at([1])):
        assert space.at(space.locate(params)) == params
