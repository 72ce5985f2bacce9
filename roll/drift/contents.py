"""A column as the summary sees it: categories, or numbers with NaN for a gap.

A date counts in seconds since 1970, and a text by its length.
"""

from typing import Any

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.schema import ColumnFormat
from rolltune.roll.data.tables.table import Table

# An array of float64, or a pandas Categorical.
Content = Any


def content_of(features: Features, name: str) -> Content:
    column = features.frame[name]
    if name in features.texts:
        return _lengths(column.array)
    if column.dtype.kind == "M":
        return np.where(column.isna(), np.nan, column.to_numpy("datetime64[ms]").astype(int) / 1e3)
    return column.to_numpy() if column.dtype.kind == "f" else column.array


def sparse_contents(features: Features, positions: list[int]) -> list[Content]:
    if features.sparse is None:
        return []
    return list(features.sparse[:, positions].toarray().T.astype(np.float64))


def read_as(known: ColumnFormat, table: Table, column: str) -> Content:
    """A column's content, if it is read in the format of another."""
    if known.kind in ("numeric", "datetime"):
        return known.read(table, column).values
    categories = known.categories(table, column)
    return _lengths(categories) if known.kind == "text" else categories


def gaps_in(content: Content) -> np.ndarray:
    return np.asarray(content == "") if isinstance(content, pd.Categorical) else np.isnan(content)


def level_buckets(content: pd.Categorical) -> np.ndarray:
    """A 16-bit hash of each row's level: enough to know it again, and too little to tell it by."""
    folded = np.array([level.casefold() for level in content.categories.tolist()], object)
    return pd.util.hash_array(folded).astype("<u2")[content.codes]


def standard_ranks(content: Content, weights: np.ndarray) -> np.ndarray:
    """Each row's rank, with mean 0 and variance 1. Levels go by the alphabet, and a gap gets 0."""
    filled, ranks = ~gaps_in(content), np.zeros(len(weights))
    if isinstance(content, pd.Categorical):
        content = content.categories.argsort().argsort()[content.codes]
    if total := weights[filled].sum():
        _, ties = np.unique(content[filled], return_inverse=True)
        shares = np.bincount(ties, weights[filled]) / total
        ranks[filled] = (np.cumsum(shares) - shares / 2 - 0.5)[ties]
    spread = np.sqrt(np.sum(weights * np.square(ranks)))
    return ranks / spread if spread > 1e-9 else np.zeros(len(weights))


def _lengths(texts: pd.Categorical) -> np.ndarray:
    return np.array([len(text) or np.nan for text in texts.categories.tolist()], float)[texts.codes]
