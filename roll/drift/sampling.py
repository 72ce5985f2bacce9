"""How much rows can tell, when they have weights or come in groups."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

# A summary holds no value that fewer rows, or groups, than this have or pass.
FEWEST_UNITS = 5
# A correlation within groups is only an estimate, and too low a one would raise false alarms.
_LIKENESS_MARGIN = 1.5


class Pairs(BaseModel):
    """The chances that two draws from some rows give the same row, and two rows of one group."""

    same_row: float
    same_group: float = 0

    def worth(self, likeness: float) -> float:
        """The effective sample size, if the rows of a group have the correlation `likeness`."""
        return 1 / (self.same_row + likeness * self.same_group)

    def of_others(self, same_row: float) -> "Pairs":
        """The pairs of other rows, whose groups are unknown, and taken to be as large as these."""
        same_group = min(self.same_group / self.same_row * same_row, 1 - same_row)
        return Pairs(same_row=same_row, same_group=same_group)


@dataclass(frozen=True)
class Sample:
    """Rows' `weights`, which sum to 1, and their `groups`, numbered from 0."""

    weights: np.ndarray
    groups: np.ndarray | None = None

    @classmethod
    def of(cls, weights: np.ndarray, groups: np.ndarray | None = None) -> Self:
        return cls(weights / weights.sum(), None if groups is None else pd.factorize(groups)[0])

    def take(self, rows: np.ndarray) -> "Sample":
        return Sample.of(self.weights[rows], None if self.groups is None else self.groups[rows])

    def share(self, members: np.ndarray) -> float:
        return min(float(self.weights[members].sum()), 1)

    @property
    def units(self) -> np.ndarray:
        """Each row's group, or a number of its own."""
        return np.arange(len(self.weights)) if self.groups is None else self.groups

    @cached_property
    def pairs(self) -> Pairs:
        same_row = np.square(self.weights).sum()
        return Pairs(same_row=same_row, same_group=max(self._paired(self.weights), 0))

    def likeness(self, sets: Iterable[np.ndarray]) -> float:
        """The highest correlation, between two rows of a group, of being in one of these sets."""
        same_group, found = self.pairs.same_group, 0.0
        for members in sets if same_group > 1e-12 else ():
            if 1e-9 < (share := self.share(members)) < 1 - 1e-9:
                covariance = self._paired(self.weights * (members - share)) / same_group
                # A few large groups pull the mean toward themselves, which hides some of it.
                found = max(found, covariance / (share * (1 - share) * max(1 - same_group, 0.01)))
        return round(min(_LIKENESS_MARGIN * found, 1), 4)

    def _paired(self, values: np.ndarray) -> float:
        """The sum of the values' products, over the pairs of rows that share a group."""
        if self.groups is None:
            return 0
        return float(np.square(np.bincount(self.groups, values)).sum() - np.square(values).sum())
