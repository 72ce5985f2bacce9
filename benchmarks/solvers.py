"""DFO-TR and its peers, each run from the same start on a function of the unit cube."""

import math
import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import scipy.optimize

from benchmarks.functions import Instance
from rolltune.tuners import minimize

# Of the first gap: the noise's deviation, or the height of a step.
_BLUR = 0.01
TOLERANCES = {"exact": 1e-3, "noise": 1e-2, "steps": 1e-2}


class _Spent(Exception):
    pass


class Objective:
    """Counts its calls, and notes after each the true gap of the point that looks best."""

    def __init__(self, name: str, kind: str, seed: int) -> None:
        self._instance, self._kind = Instance(name, seed), kind
        self._rng = np.random.default_rng([seed, 1])
        # Otherwise the minimum would always lie in the middle of a step.
        self._offset = self._rng.random()
        self._best = math.inf, math.inf
        self.seed, self.noisy = seed, kind != "exact"
        self.start = self._instance.start
        self.budget = 30 * (len(self.start) + 1)
        self.gaps: list[float] = []

    def __call__(self, point: np.ndarray) -> float:
        if len(self.gaps) == self.budget:
            raise _Spent
        instance = self._instance
        seen = value = instance(np.clip(point, 0, 1))
        blur = _BLUR * instance.first_gap
        if self._kind == "noise":
            seen += blur * self._rng.standard_normal()
        elif self._kind == "steps":
            seen = blur * round((value - instance.least) / blur + self._offset)
        if seen < self._best[0]:
            self._best = seen, (value - instance.least) / instance.first_gap
        self.gaps.append(self._best[1])
        return seen

    def solved_after(self) -> int | None:
        """The evaluations after which the best-looking point stays within the tolerance."""
        misses = np.flatnonzero(np.array(self.gaps) > TOLERANCES[self._kind])
        return None if misses[-1] == len(self.gaps) - 1 else int(misses[-1]) + 2


def _dfo_tr(f: Objective) -> None:
    bounds = [(0, 1)] * len(f.start)
    minimize(f, f.start, bounds=bounds, max_evals=f.budget, seed=f.seed, noisy=f.noisy)


def _bobyqa(f: Objective) -> None:
    """With its restarts for many minima, and its own settings for noise."""
    import pybobyqa

    np.random.seed(f.seed)
    pybobyqa.solve(
        f,
        f.start,
        bounds=(np.zeros_like(f.start), np.ones_like(f.start)),
        maxfun=f.budget,
        rhobeg=0.25,
        rhoend=1e-4,
        objfun_has_noise=f.noisy,
        seek_global_minimum=True,
        do_logging=False,
    )


def _cobyqa(f: Objective) -> None:
    """It has no restarts, so it is run again from a random point for as long as there is budget."""
    start, rng = f.start, np.random.default_rng(f.seed)
    options = {"initial_tr_radius": 0.25, "final_tr_radius": 1e-4}
    while True:
        bounds = [(0, 1)] * len(start)
        scipy.optimize.minimize(f, start, method="COBYQA", bounds=bounds, options=options)
        start = rng.random(len(start))


def _optuna(f: Objective, sampler: str) -> None:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    start = {str(axis): float(x) for axis, x in enumerate(f.start)}
    study = optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=f.seed))
    study.enqueue_trial(start)
    study.optimize(lambda t: f(np.array([t.suggest_float(n, 0, 1) for n in start])), f.budget)


def _ngopt(f: Objective) -> None:
    import nevergrad as ng

    np.random.seed(f.seed)
    cube = ng.p.Array(init=f.start).set_mutation(sigma=0.25).set_bounds(0, 1)
    cube.function.deterministic = not f.noisy
    optimiser = ng.optimizers.NGOpt(cube, budget=f.budget)
    optimiser.suggest(f.start)
    optimiser.minimize(f)


SOLVERS: dict[str, Callable[[Objective], None]] = {
    "DFO-TR": _dfo_tr,
    "Py-BOBYQA": _bobyqa,
    "COBYQA": _cobyqa,
    "Optuna TPE": lambda f: _optuna(f, "TPESampler"),
    "Optuna CMA-ES": lambda f: _optuna(f, "CmaEsSampler"),
    "NGOpt": _ngopt,
}


def solve(solver: str, name: str, kind: str, seed: int) -> int | None:
    objective = Objective(name, kind, seed)
    with suppress(_Spent), warnings.catch_warnings(action="ignore"):
        SOLVERS[solver](objective)
    return objective.solved_after()
