"""Which parameters mattered: the Shapley shares of an additive model's explained variance."""

import math
from itertools import combinations

import numpy as np
import pandas as pd

from rolltune.tuners.results import Trial
from rolltune.tuners.space import Choices, Range, Space

_TRIALS_FOR_A_TERM = 3
_MOST_TRIALS = 5000


def importances(space: Space, trials: list[Trial]) -> dict[str, float]:
    """Each free parameter's share of the variance in the trials' ranks. Empty with too few trials.

    Ranks keep one outlying trial from dominating. A searcher moves parameters together, so each
    gets its Shapley value: what it adds to the adjusted R², averaged over every order of adding
    them.
    """
    scored = [trial for trial in trials if trial.value is not None]
    scored = scored[:: math.ceil(len(scored) / _MOST_TRIALS) or 1]
    ranks = pd.Series([trial.value for trial in scored]).rank().to_numpy()
    if not space.free or len(set(ranks)) < 2:
        return {}
    terms = {n: _terms(d, [t.params[n] for t in scored]) for n, d in space.free.items()}
    owners = np.repeat(list(terms), [block.shape[1] for block in terms.values()])
    if len(scored) < _TRIALS_FOR_A_TERM * (len(owners) + 1):
        return {}
    covariance = np.cov(np.column_stack([*terms.values(), ranks]), rowvar=False)
    explained = {
        frozenset(some): _adjusted_r2(covariance, np.flatnonzero(np.isin(owners, some)), len(ranks))
        for size in range(len(terms) + 1)
        for some in combinations(terms, size)
    }

    def share(name: str) -> float:
        return sum(
            (explained[some | {name}] - without) / math.comb(len(terms) - 1, len(some))
            for some, without in explained.items()
            if name not in some
        ) / len(terms)

    return {name: max(share(name), 0) for name in terms}


def _terms(domain: Range | Choices, values: list) -> np.ndarray:
    """A parameter's regressors, (trials, terms): a cubic for a range, or dummies for choices."""
    if isinstance(domain, Choices):
        return pd.get_dummies([str(v) for v in values], drop_first=True).to_numpy(float)
    return (2 * domain.locate(np.array(values, float))[:, None] - 1) ** np.arange(1, 4)


def _adjusted_r2(covariance: np.ndarray, columns: np.ndarray, rows: int) -> float:
    """The adjusted R² of regressing the last variable on `columns`, from their covariance."""
    if not len(columns):
        return 0
    shared = covariance[columns, -1]
    slopes, _, rank, _ = np.linalg.lstsq(covariance[np.ix_(columns, columns)], shared, rcond=1e-10)
    return 1 - (1 - slopes @ shared / covariance[-1, -1]) * (rows - 1) / (rows - 1 - rank)
