"""Random points around the best ones, for a loss that is too rough for a quadratic model."""

import numpy as np
from scipy.linalg import solve_triangular

from rolltune.tuners.searchers.dfo_tr.cube import Cube
from rolltune.tuners.searchers.dfo_tr.history import History

_LEADERS, _OTHERS = 24, 40
_FIRST_REACH, _LAST_REACH = 0.5, 0.06
_OPTIONS_A_POINT, _MOST_OPTIONS = 12, 72
# The screening Gaussian process: length scale, noise variance, and standard deviations in its UCB.
_LENGTH, _NOISE, _UCB_DEVIATIONS = 0.1, 0.3, 3.0
_GOOD_SHARE = 0.2


def scatter(
    cube: Cube, history: History, count: int, progress: float, rng: np.random.Generator
) -> np.ndarray:
    """`count` random perturbations of the best points, screened by a Gaussian process.

    They shrink as `progress` nears 1, since a rate such as the TPR has steps at every scale. Each
    axis draws its own step size, since good settings often lie along a ridge.
    """
    ranking = history.ranking()
    wanted = max(count, min(_OPTIONS_A_POINT * count, _MOST_OPTIONS))
    leaders = min(_LEADERS, 2 + history.told // 8, len(ranking))
    parents = history.points[ranking[(leaders * rng.random(wanted) ** 2).astype(int)]]
    reach = _FIRST_REACH * (_LAST_REACH / _FIRST_REACH) ** progress**3
    reaches = reach * 10 ** -rng.random(parents.shape)
    options = cube.reflect(parents + reaches * rng.standard_normal(parents.shape))
    if wanted == count or len(ranking) < 2:
        return options[:count]
    places = np.union1d(range(leaders), np.linspace(0, len(ranking) - 1, _OTHERS)).astype(int)
    merits = np.exp(-(places := np.unique(places)) / (_GOOD_SHARE * len(ranking) + 1))
    return options[most_promising(options, history.points[ranking[places]], merits, count)]


def most_promising(
    options: np.ndarray, known: np.ndarray, merits: np.ndarray, count: int
) -> list[int]:
    """The indices of `count` options, chosen greedily by upper confidence bound on the merit.

    options and known: (points, axes). merits: one for each known point. Each choice lowers the
    variance of the options near it.
    """
    factor = np.linalg.cholesky(_covariance(known, known) + _NOISE * np.eye(len(known)))
    explained = solve_triangular(factor, _covariance(known, options), lower=True)
    standardised = (merits - merits.mean()) / merits.std()
    means = explained.T @ solve_triangular(factor, standardised, lower=True)
    left = _covariance(options, options) - explained.T @ explained
    chosen: list[int] = []
    for _ in range(count):
        hopes = means + _UCB_DEVIATIONS * np.sqrt(left.diagonal().clip(0))
        hopes[chosen] = -np.inf
        chosen.append(best := int(hopes.argmax()))
        left -= np.outer(left[best], left[best]) / (left[best, best] + _NOISE)
    return chosen


def _covariance(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """The mean of two RBF kernels: one additive over the axes, and one over all axes jointly."""
    gaps = (these.T[:, :, None] - those.T[:, None]) ** 2 / (2 * _LENGTH**2)
    return (np.exp(-gaps).mean(axis=0) + np.exp(-gaps.sum(axis=0) / 2)) / 2
