"""DFO-TR as a function, which is also a `method=` of `scipy.optimize.minimize`."""

import inspect
import math
import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from scipy.optimize import Bounds, OptimizeResult, OptimizeWarning

from rolltune.roll.errors import InputError
from rolltune.tuners.searchers.dfo_tr.cube import Cube, check_axes
from rolltune.tuners.searchers.dfo_tr.search import TrustRegionSearch

_EVALUATIONS_PER_VARIABLE = 100
# Bounds wider than this many times a variable's magnitude are not used as its scale.
_WIDEST = 1e6
# The farthest step, in units of a variable's scale. It keeps the models' powers of a step finite.
_FARTHEST = 1e30
_ALL_THE_SAME, _ALL_FAILED, _SHORT_OF_TOL, _STOPPED = 1, 2, 3, 99


def minimize(
    fun: Callable[..., float],
    x0: Any,
    args: tuple[Any, ...] = (),
    *,
    bounds: Any = None,
    max_evals: int | None = None,
    seed: int | None = 0,
    noisy: bool = False,
    tol: float | None = None,
    callback: Callable[..., Any] | None = None,
    **options: Any,
) -> OptimizeResult:
    """Minimise `fun(x, *args)` without derivatives, by quadratic models in a trust region.

    It can also be passed as the `method` of `scipy.optimize.minimize`.

    Args:
        fun: The objective, which returns one number. A call that raises, or returns NaN or an
            infinity, counts as failed, and the search goes on.
        x0: The first point, (n,). It is clipped to the bounds.
        args: Further arguments for `fun`.
        bounds: A (low, high) pair for each variable, with None for no bound, or SciPy's `Bounds`.
        max_evals: The budget of calls to `fun`, 100 (n + 1) by default. Calls left over after one
            minimum is found are spent on looking for a better one.
        seed: Makes the search reproducible. None draws a random seed.
        noisy: Whether the values are noisy or coarsely rounded.
        tol: Stop at the first minimum that is located to about this distance.
        callback: Called after each evaluation with the best x, or, if its parameter is named
            `intermediate_result`, with the result so far. It may raise `StopIteration` to end the
            search.
        **options: SciPy's `maxfev` is another name for `max_evals`. `constraints` are refused, and
            any other option is ignored with a warning.

    Returns:
        SciPy's `OptimizeResult`. `fun` is the lowest value seen and `x` is its point. `nfev` counts
        the calls and `nfail` the failed ones. `success` is false if every call failed, every value
        was the same, `tol` was not reached, or the callback stopped the search. `message` says why.

    Raises:
        InputError: If `x0`, `bounds` or `max_evals` is invalid, `constraints` are given, more
            than 2,000 variables are free, or `fun` returns something other than one number.
    """
    variables = _Variables(x0, bounds)
    budget = _budget(options.pop("maxfev", None) if max_evals is None else max_evals, variables)
    _refuse_unsupported(options)
    check_axes(variables.cube.axes)
    record = _Record(fun, args if isinstance(args, tuple) else (args,), variables.x0)
    if not variables.cube.axes:
        record.evaluate(variables.x0)
        return record.result("The bounds allow only one point.")

    search = TrustRegionSearch(
        variables.cube, seed, budget=budget, noisy=noisy, start=variables.start
    )
    for _ in range(budget):
        (proposal,) = search.ask(1)
        search.tell([(proposal, record.evaluate(variables.at(proposal.point)))])
        if callback and _asks_to_stop(callback, record):
            return record.result("The callback raised StopIteration.", _STOPPED)
        if tol and search.finest_radius * variables.scales.max() <= tol:
            return record.result("A minimum is located to within tol.")
    if tol:
        return record.result(f"Used all {budget:,} evaluations before reaching tol.", _SHORT_OF_TOL)
    return record.result(f"Used all {budget:,} evaluations.")


class _Variables:
    """Maps the search cube to the user's variables. A variable with equal bounds has no axis."""

    def __init__(self, x0: Any, bounds: Any) -> None:
        try:
            x0 = np.atleast_1d(np.asarray(x0, dtype=float))
        except OverflowError:
            raise InputError("x0 holds a number that is too large for a float.") from None
        if x0.ndim > 1 or not x0.size or not np.isfinite(x0).all():
            raise InputError(f"x0 must be a list of one or more finite numbers, not {x0}.")
        self._low, self._high = _limits(bounds, len(x0))
        self.x0 = x0.clip(self._low, self._high)
        self._free = self._low < self._high
        low, high, origin = (values[self._free] for values in (self._low, self._high, self.x0))
        size = np.maximum(1, np.abs(origin))
        is_bounded = high / 2 - low / 2 < _WIDEST * size
        self.scales = np.where(is_bounded, high, 2 * size) - np.where(is_bounded, low, 0)
        self.start = np.where(is_bounded, (origin - low) / self.scales, 0.5)
        reach = ((bound - origin) / self.scales for bound in (low, high))
        self.cube = Cube(*(self.start + way.clip(-_FARTHEST, _FARTHEST) for way in reach))

    def at(self, point: np.ndarray) -> np.ndarray:
        x = self.x0.copy()
        x[self._free] += (point - self.start) * self.scales
        return x.clip(self._low, self._high)


def _limits(bounds: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    try:
        if isinstance(bounds, Bounds):
            bounds = np.broadcast_to(np.column_stack([bounds.lb, bounds.ub]), (count, 2))
        pairs = [(None, None)] * count if bounds is None else bounds
        limits = [(-np.inf if a is None else a, np.inf if b is None else b) for a, b in pairs]
        low, high = np.array(limits, float).reshape(count, 2).T
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"bounds must hold a (low, high) pair for each of the {count} variable(s) of x0."
        ) from error
    for axis in np.flatnonzero(~((low <= high) & (low < np.inf) & (high > -np.inf))):
        raise InputError(
            f"bounds[{axis}]: No number lies from low ({low[axis]:g}) to high ({high[axis]:g})."
        )
    return low, high


def _budget(given: Any, variables: _Variables) -> int:
    if given is None:
        return _EVALUATIONS_PER_VARIABLE * (len(variables.x0) + 1)
    is_whole = isinstance(given, Integral) or (isinstance(given, float) and given.is_integer())
    if not is_whole or given < 1:
        raise InputError(f"max_evals must be a whole number of 1 or more, not {given!r}.")
    return int(given)


def _refuse_unsupported(options: dict[str, Any]) -> None:
    if options.pop("constraints", None):
        raise InputError("constraints: DFO-TR takes bounds only. Return NaN where x is infeasible.")
    if unknown := [name for name, value in options.items() if value is not None]:
        warnings.warn(f"DFO-TR does not use {', '.join(unknown)}.", OptimizeWarning, stacklevel=3)


class _Record:
    """Calls the objective, and tracks the number of calls, the failures and the best point."""

    def __init__(self, fun: Callable[..., float], args: tuple[Any, ...], x0: np.ndarray) -> None:
        self._fun, self._args = fun, args
        self._x, self._least, self._greatest = x0, math.inf, -math.inf
        self._calls = self._failures = 0
        self._first_failure = ""

    def evaluate(self, x: np.ndarray) -> float:
        """The value, or infinity for a failure."""
        self._calls += 1
        try:
            returned = self._fun(x.copy(), *self._args)
        except Exception as error:  # noqa: BLE001
            return self._fail(f"raised {type(error).__name__}: {error}")
        try:
            value = float(returned.item() if hasattr(returned, "item") else returned)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"fun must return one number, not {returned!r:.60}.") from error
        if not math.isfinite(value):
            return self._fail(f"returned {value}")
        if value < self._least:
            self._x, self._least = x, value
        self._greatest = max(self._greatest, value)
        return value

    def result(self, message: str, status: int = 0) -> OptimizeResult:
        if self._failures == self._calls:
            status, message = status or _ALL_FAILED, "There is no value to minimise."
        elif self._least == self._greatest and self._calls - self._failures > 1:
            status, message = status or _ALL_THE_SAME, f"{message} Every value was the same."
        if self._failures:
            message += (
                f" {self._failures:,} of {self._calls:,} evaluations failed."
                f" The first {self._first_failure}"
            )
        return OptimizeResult(
            x=self._x.copy(),
            fun=self._least if self._least < math.inf else math.nan,
            nfev=self._calls,
            nit=self._calls,
            nfail=self._failures,
            success=status == 0,
            status=status,
            message=message,
        )

    def _fail(self, cause: str) -> float:
        self._failures += 1
        self._first_failure = self._first_failure or cause
        return math.inf


def _asks_to_stop(callback: Callable[..., Any], record: _Record) -> bool:
    so_far = record.result("The search is under way.")
    try:
        if set(inspect.signature(callback).parameters) == {"intermediate_result"}:
            callback(intermediate_result=so_far)
        else:
            callback(so_far.x)
    except StopIteration:
        return True
    return False
