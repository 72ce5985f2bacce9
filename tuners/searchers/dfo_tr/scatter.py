"""Points around the best ones, for a loss that is too rough for a quadratic to follow."""

import numpy as np
from scipy.linalg import solve_triangular

from rolltune.tuners.searchers.dfo_tr.cube import Cube
from rolltune.tuners.searchers.dfo_tr.history import History

_LEADERS, _OTHERS = 24, 40
_FIRST_REACH, _LAST_REACH = 0.5, 0.06
_OPTIONS_A_POINT, _MOST_OPTIONS = 12, 72
# The Gaussian process that screens the options, and the deviations that it adds to their means.
_LENGTH, _NOISE, _OPTIMISM = 0.1, 0.3, 3.0
_GOOD_SHARE = 0.2


def scatter(
    cube: Cube, history: History, count: int, progress: float, rng: np.random.Generator
) -> np.ndarray:
    """They draw closer as `progress` nears 1, since a rate has steps of every size.

    Each axis has a reach of its own, since good settings often lie along a ridge.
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
    """`count` options, each with the highest hoped-for merit given those before it."""
    factor = np.linalg.cholesky(_covariance(known, known) + _NOISE * np.eye(len(known)))
    explained = solve_triangular(factor, _covariance(known, options), lower=True)
    standardised = (merits - merits.mean()) / merits.std()
    means = explained.T @ solve_triangular(factor, standardised, lower=True)
    left = _covariance(options, options) - explained.T @ explained
    chosen: list[int] = []
    for _ in range(count):
        hopes = means + _OPTIMISM * np.sqrt(left.diagonal().clip(0))
        hopes[chosen] = -np.inf
        chosen.append(best := int(hopes.argmax()))
        left -= np.outer(left[best], left[best]) / (left[best, best] + _NOISE)
    return chosen


def _covariance(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Half is each axis alone, and half all together."""
    gaps = (these.T[:, :, None] - those.T[:, None]) ** 2 / (2 * _LENGTH**2)
    return (np.exp(-gaps).mean(axis=0) + np.exp(-gaps.sum(axis=0) / 2)) / 2
