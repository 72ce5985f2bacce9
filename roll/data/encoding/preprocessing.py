"""Encoding feature columns as a matrix, with statistics of the training rows only."""

from collections import Counter
from itertools import accumulate
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field
from scipy import sparse

from rolltune.roll.data.columns.features import Features, Matrix
from rolltune.roll.data.encoding.encodings import (
    MAX_DEVIATIONS,
    CategoricalEncoding,
    CodeEncoding,
    DateEncoding,
    NumericEncoding,
    target_encoding,
)

_UNSEEN_SHARE = 0.25
_PARTS = 5

Encoding = NumericEncoding | CategoricalEncoding | CodeEncoding | DateEncoding


class Preprocessor(BaseModel):
    """Each column's encoding. Sparse columns come last, scaled but not centred."""

    columns: list[Annotated[Encoding, Field(discriminator="kind")]]
    sparse_scales: list[float] = []

    @classmethod
    def fit(
        cls, features: Features, positive: np.ndarray | None = None, *, as_codes: bool = False
    ) -> Self:
        """Fit an encoding to each column. With `as_codes`, categories become integer codes."""
        return cls(
            columns=[
                _fit(name, column, positive, as_codes) for name, column in features.frame.items()
            ],
            sparse_scales=[] if features.sparse is None else _scales(features.sparse).tolist(),
        )

    @property
    def dense_width(self) -> int:
        return sum(column.width for column in self.columns)

    @property
    def width(self) -> int:
        return self.dense_width + len(self.sparse_scales)

    @property
    def code_columns(self) -> tuple[int, ...]:
        """The positions in the matrix that hold category codes."""
        ends = accumulate(column.width for column in self.columns)
        return tuple(
            end - 1 for c, end in zip(self.columns, ends, strict=True) if c.kind == "codes"
        )

    def transform(self, features: Features) -> Matrix:
        """A float32 matrix, (rows, width). It is sparse if any column is."""
        return self._with_sparse(self._dense(features), features)

    def transform_training(
        self, features: Features, positive: np.ndarray, groups: np.ndarray | None
    ) -> Matrix:
        """As `transform`, for the training rows: target encodings are computed out of fold."""
        matrix, end = self._dense(features), 0
        parts = (np.arange(len(matrix)) if groups is None else groups) % _PARTS
        for column in self.columns:
            end += column.width
            if column.kind == "categorical" and column.leanings is not None:
                codes = features.frame[column.name].cat.codes.to_numpy()
                for held_out in (parts == part for part in np.unique(parts)):
                    found = target_encoding(
                        codes[~held_out], positive[~held_out], int(codes.max()) + 1
                    )
                    matrix[held_out, end - 1] = found[codes[held_out]]
        return self._with_sparse(matrix, features)

    def _dense(self, features: Features) -> np.ndarray:
        matrix, start = np.zeros((len(features), self.dense_width), dtype=np.float32), 0
        for column in self.columns:
            column.encode(features.frame[column.name], matrix[:, start : start + column.width])
            start += column.width
        return matrix

    def _with_sparse(self, dense: np.ndarray, features: Features) -> Matrix:
        if features.sparse is None:
            return dense
        scaled = sparse.csr_matrix(features.sparse, copy=True)
        scaled.data /= np.array(self.sparse_scales)[scaled.indices]
        scaled.data.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS, out=scaled.data)
        return sparse.hstack([sparse.csr_matrix(dense), scaled], format="csr", dtype=np.float32)


class Surprises:
    """Counts categories that training never saw. Many of them suggest a change of spelling."""

    def __init__(self, preprocessor: Preprocessor) -> None:
        self._columns = [c for c in preprocessor.columns if isinstance(c, CategoricalEncoding)]
        self._rows, self._counts = 0, Counter[str]()
        self._examples: dict[str, str] = {}

    def add(self, features: Features) -> Self:
        self._rows += len(features)
        for column in self._columns:
            if len(unseen := column.unseen(features.frame[column.name])):
                self._counts[column.name] += len(unseen)
                self._examples.setdefault(column.name, unseen.iloc[0])
        return self

    def notices(self) -> list[str]:
        return [
            f"In {count:,} of {self._rows:,} rows, column {name!r} has a value that training "
            f"never saw, such as {self._examples[name][:40]!r}."
            for name, count in self._counts.items()
            if count > _UNSEEN_SHARE * self._rows
        ]


def _fit(name: str, column: pd.Series, positive: np.ndarray | None, as_codes: bool) -> Encoding:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return (CodeEncoding if as_codes else CategoricalEncoding).fit(name, column, positive)
    return (DateEncoding if column.dtype.kind == "M" else NumericEncoding).fit(name, column)


def _scales(matrix: sparse.csr_array) -> np.ndarray:
    """Each column's mean absolute non-zero value. Standardising would inflate rare columns."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    sizes = np.bincount(matrix.indices, np.abs(matrix.data) / counts[matrix.indices], len(counts))
    return np.where(sizes > 0, sizes, 1)
