import math

import numpy as np
import pytest
import scipy.optimize
from scipy.optimize import Bounds, OptimizeResult, OptimizeWarning, rosen

from rolltune.roll import InputError
from rolltune.tuners import minimize

SQUARE = [(-2, 2), (-2, 2)]


def bowl(x, centre=(1, 0.5)):
    return np.sum((x - centre) ** 2)


def test_it_starts_at_x0_keeps_the_bounds_and_the_budget_and_reports_the_best():
    calls = []

    def spy(x):
        calls.append(x.copy())
        x[:] = 99
        return rosen(calls[-1])

    bounds = [(-2, 0.5), (-2, 2)]
    found = minimize(spy, [-1.2, 1], bounds=bounds, max_evals=120, seed=0)
    assert isinstance(found, OptimizeResult) and found.success
    assert calls[0].tolist() == [-1.2, 1] and len(calls) == found.nfev == 120
    assert all(-2 <= a <= 0.5 and -2 <= b <= 2 for a, b in calls)
    assert found.fun == rosen(found.x) == min(map(rosen, calls))
    np.testing.assert_allclose(found.x, [0.5, 0.25], atol=1e-5)
    assert minimize(rosen, [-1.2, 1], bounds=bounds, max_evals=120, seed=0).fun == found.fun


@pytest.mark.parametrize(
    "bounds", [None, [(None, None), (0, None)], [(-1e300, 1e300), (-np.inf, 1e12)]], ids=str
)
def test_a_far_minimum_is_found_without_bounds(bounds):
    found = minimize(bowl, [0, 0], ([-300, 4000],), bounds=bounds, max_evals=80)
    np.testing.assert_allclose(found.x, [-300, 4000], atol=1e-3)


def test_it_is_a_method_of_scipy():
    options = {"method": minimize, "bounds": Bounds(-2, 2), "options": {"maxfev": 300}}
    found = scipy.optimize.minimize(bowl, [0, 0], ([1, -1],), tol=1e-5, **options)
    assert found.success and found.nfev < 100
    np.testing.assert_allclose(found.x, [1, -1], atol=1e-5)
    with pytest.warns(OptimizeWarning, match="jac"):
        scipy.optimize.minimize(rosen, [0, 0], jac=scipy.optimize.rosen_der, tol=0.1, **options)
    with pytest.raises(InputError, match="bounds only"):
        scipy.optimize.minimize(rosen, [0, 0], constraints={"type": "eq", "fun": sum}, **options)


def test_callbacks_of_both_kinds_follow_scipys_conventions():
    def stop_when_close(intermediate_result):
        if intermediate_result.fun < 1e-3:
            raise StopIteration

    found = minimize(bowl, [0, 0], callback=stop_when_close)
    assert (found.status, found.success) == (99, False) and found.nfev < 30
    seen = []
    assert minimize(bowl, [0, 0], max_evals=9, callback=seen.append).fun == bowl(seen[-1])
    assert len(seen) == 9


@pytest.mark.parametrize("fail", [lambda: math.nan, lambda: -math.inf, lambda: 1 / 0])
def test_failures_at_the_start_and_on_half_the_space_are_counted_and_passed(fail):
    found = minimize(lambda x: bowl(x) if x[0] > 0 else fail(), [-1.5, 0], bounds=SQUARE)
    assert found.success and found.fun < 1e-10
    assert f"{found.nfail} of 300 evaluations failed" in found.message and 0 < found.nfail < 150


def test_an_objective_that_always_fails_or_never_changes_is_no_success():
    failed = minimize(lambda x: {}["key"], [0, 0], max_evals=20)
    assert not failed.success and math.isnan(failed.fun) and "KeyError: 'key'" in failed.message
    flat = minimize(lambda x: 1, [0, 0], bounds=SQUARE, max_evals=60)
    assert (flat.success, flat.nfev, flat.fun) == (False, 60, 1) and "the same" in flat.message


def test_a_plateau_with_no_bounds_is_left():
    assert minimize(lambda x: bowl(x // 10, [2, -1]), [5, 5], max_evals=200).fun == 0


def test_equal_bounds_fix_a_variable():
    found = minimize(bowl, [0, 0], bounds=[(3, 3), (-2, 2)], max_evals=20)
    np.testing.assert_allclose(found.x, [3, 0.5], atol=1e-6)
    assert minimize(bowl, [0, 0], bounds=[(3, 3), (1, 1)]).nfev == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"x0": []}, "^x0 must"),
        ({"x0": [0, math.nan]}, "^x0 must"),
        ({"bounds": [(0, 1), (2, 1)]}, r"^bounds\[1\]: .* low \(2\) to high \(1\)"),
        ({"bounds": [(0, 1), (math.nan, 1)]}, r"^bounds\[1\]"),
        ({"bounds": [(0, 1)]}, "each of the 2 variable"),
        ({"bounds": (0, 1)}, "each of the 2 variable"),
        ({"max_evals": 0}, "^max_evals"),
        ({"fun": lambda x: x}, "one number"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        minimize(**{"fun": bowl, "x0": [0, 0]} | changes)


def test_a_tolerance_that_is_not_reached_is_no_success():
    found = minimize(rosen, [-1.2, 1], tol=1e-8, max_evals=8)
    assert not found.success and "before reaching tol" in found.message
