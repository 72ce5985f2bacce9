"""Standard test functions with bounds, each shifted and rotated by a seed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy import cos, exp, pi, sin, sqrt
from scipy.optimize import rosen
from scipy.stats import special_ortho_group

Formula = Callable[[np.ndarray], float]


def _ranks(x: np.ndarray) -> np.ndarray:
    return np.arange(1, len(x) + 1)


def _sphere(x: np.ndarray) -> float:
    return x @ x


def _ellipsoid(x: np.ndarray) -> float:
    return np.logspace(0, 4, len(x)) @ x**2


def _double_sum(x: np.ndarray) -> float:
    return _sphere(x.cumsum())


def _different_powers(x: np.ndarray) -> float:
    return sqrt(np.sum(np.abs(x) ** np.linspace(2, 6, len(x))))


def _sharp_ridge(x: np.ndarray) -> float:
    return x[0] ** 2 + 100 * sqrt(_sphere(x[1:]))


def _zakharov(x: np.ndarray) -> float:
    moment = _ranks(x) @ x / 2
    return x @ x + moment**2 + moment**4


def _dixon_price(x: np.ndarray) -> float:
    return (x[0] - 1) ** 2 + _ranks(x)[1:] @ (2 * x[1:] ** 2 - x[:-1]) ** 2


def _powell(x: np.ndarray) -> float:
    a, b, c, d = x.reshape(-1, 4).T
    return np.sum((a + 10 * b) ** 2 + 5 * (c - d) ** 2 + (b - 2 * c) ** 4 + 10 * (a - d) ** 4)


def _trid(x: np.ndarray) -> float:
    return _sphere(x - 1) - x[1:] @ x[:-1]


def _wood(x: np.ndarray) -> float:
    a, b, c, d = x
    valleys = 100 * (a**2 - b) ** 2 + (a - 1) ** 2 + 90 * (c**2 - d) ** 2 + (c - 1) ** 2
    return valleys + 10.1 * ((b - 1) ** 2 + (d - 1) ** 2) + 19.8 * (b - 1) * (d - 1)


def _beale(x: np.ndarray) -> float:
    return _sphere([1.5, 2.25, 2.625] - x[0] * (1 - x[1] ** np.arange(1, 4)))


def _branin(x: np.ndarray) -> float:
    valley = x[1] - 5.1 / (4 * pi**2) * x[0] ** 2 + 5 / pi * x[0] - 6
    return valley**2 + 10 * (1 - 1 / (8 * pi)) * cos(x[0]) + 10


def _six_hump_camel(x: np.ndarray) -> float:
    a, b = x
    return (4 - 2.1 * a**2 + a**4 / 3) * a**2 + a * b + (4 * b**2 - 4) * b**2


def _goldstein_price(x: np.ndarray) -> float:
    a, b = x
    first = (a + b + 1) ** 2 * (19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2)
    second = (2 * a - 3 * b) ** 2 * (18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2)
    return (1 + first) * (30 + second)


def _hartmann(x: np.ndarray) -> float:
    widths = [[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]]
    wells = np.array(
        [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]
    )
    return -np.dot([1, 1.2, 3, 3.2], exp(-np.sum(widths * (x - wells / 1e4) ** 2, axis=1)))


def _shekel(x: np.ndarray) -> float:
    wells = np.array([[4] * 4, [1] * 4, [8] * 4, [6] * 4, [3, 7, 3, 7]])
    return -np.sum(1 / (np.sum((x - wells) ** 2, axis=1) + np.array([0.1, 0.2, 0.2, 0.4, 0.4])))


def _ackley(x: np.ndarray) -> float:
    return 20 + np.e - 20 * exp(-0.2 * sqrt(np.mean(x**2))) - exp(np.mean(cos(2 * pi * x)))


def _rastrigin(x: np.ndarray) -> float:
    return np.sum(x**2 + 10 - 10 * cos(2 * pi * x))


def _griewank(x: np.ndarray) -> float:
    return 1 + x @ x / 4000 - np.prod(cos(x / sqrt(_ranks(x))))


def _levy(x: np.ndarray) -> float:
    w = 1 + (x - 1) / 4
    middle = np.sum((w[:-1] - 1) ** 2 * (1 + 10 * sin(pi * w[:-1] + 1) ** 2))
    return sin(pi * w[0]) ** 2 + middle + (w[-1] - 1) ** 2 * (1 + sin(2 * pi * w[-1]) ** 2)


def _styblinski_tang(x: np.ndarray) -> float:
    return np.sum(x**4 - 16 * x**2 + 5 * x) / 2


def _bohachevsky(x: np.ndarray) -> float:
    return x[0] ** 2 + 2 * x[1] ** 2 - 0.3 * cos(3 * pi * x[0]) - 0.4 * cos(4 * pi * x[1]) + 0.7


@dataclass(frozen=True)
class Function:
    """`width` is that of its usual bounds."""

    formula: Formula
    minimiser: list[float]
    width: float


FUNCTIONS = {
    "sphere": Function(_sphere, [0] * 12, 10),
    "ellipsoid": Function(_ellipsoid, [0] * 10, 10),
    "double sum": Function(_double_sum, [0] * 8, 131),
    "different powers": Function(_different_powers, [0] * 6, 10),
    "sharp ridge": Function(_sharp_ridge, [0] * 3, 10),
    "Zakharov": Function(_zakharov, [0] * 5, 15),
    "Rosenbrock 2": Function(rosen, [1] * 2, 4),
    "Rosenbrock 7": Function(rosen, [1] * 7, 4),
    "Dixon-Price": Function(_dixon_price, [2 ** (2 ** (1 - i) - 1) for i in range(1, 10)], 20),
    "Powell": Function(_powell, [0] * 12, 9),
    "Trid": Function(_trid, [6, 10, 12, 12, 10, 6], 72),
    "Wood": Function(_wood, [1] * 4, 20),
    "Beale": Function(_beale, [3, 0.5], 9),
    # The rest have several minima, or very many.
    "Branin": Function(_branin, [pi, 2.275], 15),
    "six-hump camel": Function(_six_hump_camel, [0.089842, -0.712656], 5),
    "Goldstein-Price": Function(_goldstein_price, [0, -1], 4),
    "Hartmann 3": Function(_hartmann, [0.114589, 0.555649, 0.852547], 1),
    "Shekel 5": Function(_shekel, [4.000037, 4.000133, 4.000037, 4.000133], 10),
    "Ackley": Function(_ackley, [0] * 4, 65.5),
    "Rastrigin": Function(_rastrigin, [0] * 2, 10.24),
    "Griewank": Function(_griewank, [0] * 10, 1200),
    "Levy": Function(_levy, [1] * 5, 20),
    "Styblinski-Tang": Function(_styblinski_tang, [-2.903534] * 3, 10),
    "Bohachevsky": Function(_bohachevsky, [0] * 2, 30),
}


class Instance:
    """A function on the unit cube, turned about its minimum, which lies at a random place."""

    def __init__(self, name: str, seed: int) -> None:
        self._function = FUNCTIONS[name]
        self.axes = len(self._function.minimiser)
        rng = np.random.default_rng([seed, *name.encode()])
        self._rotation = special_ortho_group.rvs(self.axes, random_state=rng)
        self._minimiser = rng.uniform(0.15, 0.85, self.axes)
        self.start = rng.uniform(0.05, 0.95, self.axes)
        self.least = self(self._minimiser)
        self.first_gap = self(self.start) - self.least

    def __call__(self, point: np.ndarray) -> float:
        step = self._function.width * self._rotation @ (point - self._minimiser)
        return float(self._function.formula(self._function.minimiser + step))
