"""The values of the columns that a model learns from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from rolltune.roll.data.columns.texts import Corpus

# Encoded rows: a NumPy array, or for a wide sparse table a CSR matrix.
Matrix = Any


class Categories(NamedTuple):
    """A categorical column: each row's position in `levels`."""

    codes: np.ndarray
    levels: list[str]

    def for_frame(self) -> pd.Categorical:
        return pd.Categorical.from_codes(self.codes, self.levels)


class PlainColumns(NamedTuple):
    """A frame's columns, without pandas."""

    by_name: dict[str, Any]
    rows: int


class _LazyFrame:
    """A field that makes a data frame of `PlainColumns` when it is first read.

    Scoring never reads it. For a few rows, pandas would take most of the time.
    """

    def __get__(self, features: Any, _type: Any = None) -> pd.DataFrame:
        if features is None:
            raise AttributeError("The field has no default.")
        if isinstance(held := vars(features)["frame"], PlainColumns):
            columns = {
                name: column.for_frame() if isinstance(column, Categories) else column
                for name, column in held.by_name.items()
            }
            held = pd.DataFrame(columns, index=pd.RangeIndex(held.rows), copy=False)
            self.__set__(features, held)
        return held

    def __set__(self, features: Any, given: pd.DataFrame | PlainColumns) -> None:
        vars(features)["frame"] = given


@dataclass(frozen=True)
class Features:
    """Feature columns: a `frame` of float64, categories and datetimes.

    A wide sparse table keeps its sparse columns in `sparse`. A text column is in `frame` as
    categories, whose codes are positions in its entry of `texts`.
    """

    frame: _LazyFrame = _LazyFrame()
    sparse: csr_array | None = None
    texts: dict[str, Corpus] = field(default_factory=dict)
    _hashed: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)
    _cached: list[tuple[Any, Any]] = field(default_factory=list, init=False, repr=False)

    def __len__(self) -> int:
        held = vars(self)["frame"]
        return held.rows if isinstance(held, PlainColumns) else len(held)

    def values(self, name: str) -> np.ndarray:
        """A column of numbers or dates."""
        held = vars(self)["frame"]
        return held.by_name[name] if isinstance(held, PlainColumns) else held[name].to_numpy()

    def categories(self, name: str) -> Categories:
        if isinstance(held := vars(self)["frame"], PlainColumns):
            return held.by_name[name]
        column = held[name].array
        return Categories(column.codes, column.categories.tolist())

    def codes(self, name: str) -> np.ndarray:
        """The codes of `categories`, without the cost of listing the levels."""
        held = vars(self)["frame"]
        return (held.by_name[name] if isinstance(held, PlainColumns) else held[name].array).codes

    def cached(self, key: Any, compute: Callable[["Features"], Any]) -> Any:
        """`compute(self)`, unless it was asked for with the very same `key`."""
        for known, value in self._cached:
            if known is key:
                return value
        self._cached.append((key, value := compute(self)))
        return value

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
            codes, levels = self.categories(name)
            if len(codes) < len(levels):
                codes, used = pd.factorize(codes)
                levels = [levels[code] for code in used.tolist()]
            folded = np.array([level.casefold() for level in levels], "O")
            hashes = pd.util.hash_array(folded, categorize=False)
            self._hashed[name] = hashes.astype(np.uint32)[codes]
        return self._hashed[name]

    def hashes(self) -> pd.Series:
        """A hash of each row, equal for equal rows."""
        parts = [pd.util.hash_pandas_object(self.frame, index=False)] if self.frame.size else []
        if self.sparse is not None:
            mixed = self.sparse @ np.random.default_rng(0).random(self.sparse.shape[1])
            parts.append(pd.util.hash_array(mixed))
        return pd.Series(np.bitwise_xor.reduce(parts))
