"""The values of the columns that a model learns from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from rolltune.roll.data.columns.texts import Corpus

# Encoded rows: a NumPy array, or for a wide sparse table a CSR matrix.
Matrix = Any


@dataclass(frozen=True)
class Features:
    """Feature columns: a `frame` of float64, categories and datetimes.

    A wide sparse table keeps its sparse columns in `sparse`. A text column is in `frame` as
    categories, whose codes are positions in its entry of `texts`.
    """

    frame: pd.DataFrame
    sparse: csr_array | None = None
    texts: dict[str, Corpus] = field(default_factory=dict)
    _hashed: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.frame)

    def take(self, rows: np.ndarray) -> "Features":
        sparse = None if self.sparse is None else self.sparse[rows]
        return Features(self.frame.iloc[rows], sparse, self.texts)

    def levels(self) -> dict[str, set[str]]:
        """The levels of each categorical column."""
        categorical = self.frame.select_dtypes("category")
        return {name: set(column.cat.categories) for name, column in categorical.items()}

    def level_hashes(self, name: str) -> np.ndarray:
        """A uint32 for each row's level in a categorical column, whatever its case."""
        if name not in self._hashed:
            column = self.frame[name].cat
            codes, used = pd.factorize(column.codes.to_numpy())
            levels = np.array([level.casefold() for level in column.categories[used].tolist()], "O")
            self._hashed[name] = pd.util.hash_array(levels).astype(np.uint32)[codes]
        return self._hashed[name]

    def hashes(self) -> pd.Series:
        """A hash of each row, equal for equal rows."""
        parts = [pd.util.hash_pandas_object(self.frame, index=False)] if self.frame.size else []
        if self.sparse is not None:
            mixed = self.sparse @ np.random.default_rng(0).random(self.sparse.shape[1])
            parts.append(pd.util.hash_array(mixed))
        return pd.Series(np.bitwise_xor.reduce(parts))
