"""The values of the columns that a model learns from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

# Encoded rows: a NumPy array, or for a wide sparse table a CSR matrix.
Matrix = Any


@dataclass(frozen=True)
class Features:
    """Feature columns: a `frame` of float64, categories and datetimes.

    A wide sparse table keeps its sparse columns in `sparse`.
    """

    frame: pd.DataFrame
    sparse: csr_array | None = None

    def __len__(self) -> int:
        return len(self.frame)

    def take(self, rows: np.ndarray) -> "Features":
        return Features(self.frame.iloc[rows], None if self.sparse is None else self.sparse[rows])

    def levels(self) -> dict[str, set[str]]:
        """The levels of each categorical column."""
        categorical = self.frame.select_dtypes("category")
        return {name: set(column.cat.categories) for name, column in categorical.items()}

    def hashes(self) -> pd.Series:
        """A hash of each row, equal for equal rows."""
        parts = [pd.util.hash_pandas_object(self.frame, index=False)] if self.frame.size else []
        if self.sparse is not None:
            mixed = self.sparse @ np.random.default_rng(0).random(self.sparse.shape[1])
            parts.append(pd.util.hash_array(mixed))
        return pd.Series(np.bitwise_xor.reduce(parts))
