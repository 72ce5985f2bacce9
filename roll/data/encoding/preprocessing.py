"""Encoding feature columns as a matrix, with statistics of the training rows only."""

from collections import Counter
from itertools import accumulate
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field
from scipy import sparse

from rolltune.roll.caching import cached_apart
from rolltune.roll.data.columns.features import Features, Matrix
from rolltune.roll.data.columns.levels import KnownLevels
from rolltune.roll.data.encoding.derived import Cross, Frequency, InnerParts, TextLength
from rolltune.roll.data.encoding.encodings import (
    FEW_INDICATORS,
    MAX_DEVIATIONS,
    CategoricalEncoding,
    CodeEncoding,
    DateEncoding,
    NumericBlock,
    NumericEncoding,
    target_encoding,
)
from rolltune.roll.data.encoding.formulas import Formula
from rolltune.roll.data.encoding.token_scores import LevelScore, TextScore
from rolltune.roll.old_names import with_new_fields
from rolltune.roll.roc.weights import at

_UNSEEN_SHARE = 0.25

Encoding = NumericEncoding | CategoricalEncoding | CodeEncoding | DateEncoding
AnyDerived = Cross | Frequency | TextLength | TextScore | LevelScore | Formula


class Layout(NamedTuple):
    """Where the columns' features go: the numbers' together, and each other column's apart."""

    numbers: NumericBlock
    others: list[tuple[CategoricalEncoding | DateEncoding, slice]]
    width: int


class Preprocessor(BaseModel):
    """The columns' encodings, then the derived features, then any sparse columns.

    Sparse columns are scaled but not centred.
    """

    model_config = ConfigDict(ignored_types=(cached_apart,))

    columns: list[Annotated[Encoding, Field(discriminator="kind")]]
    derived: list[Annotated[AnyDerived, Field(discriminator="kind")]] = []
    sparse_scales: list[float] = []

    @classmethod
    def fit(
        cls,
        features: Features,
        positive: np.ndarray | None = None,
        indicators: tuple[int, int] = FEW_INDICATORS,
        weights: np.ndarray | None = None,
    ) -> Self:
        """Fit an encoding to each column but text. `Encoder` adds the derived features."""
        columns = (item for item in features.frame.items() if item[0] not in features.texts)
        return cls(
            columns=[_fit(name, column, positive, indicators, weights) for name, column in columns],
            sparse_scales=[] if features.sparse is None else _scales(features.sparse).tolist(),
        )

    @cached_apart
    def layout(self) -> Layout:
        numbers, starts, others, start = [], [], [], 0
        for column in self.columns:
            if isinstance(column, NumericEncoding):
                numbers.append(column)
                starts.append(start)
            else:
                others.append((column, slice(start, start + column.width)))
            start += column.width
        return Layout(NumericBlock(numbers, starts), others, start)

    @property
    def dense_width(self) -> int:
        return self.layout.width + len(self.derived)

    @property
    def width(self) -> int:
        return self.dense_width + len(self.sparse_scales)

    @property
    def known_levels(self) -> dict[str, KnownLevels]:
        return {
            c.name: c.known for c, _ in self.layout.others if isinstance(c, CategoricalEncoding)
        }

    @property
    def code_columns(self) -> tuple[int, ...]:
        """The positions in the matrix that hold category codes."""
        ends = accumulate(column.width for column in self.columns)
        return tuple(
            end - 1 for c, end in zip(self.columns, ends, strict=True) if c.kind == "codes"
        )

    def transform(self, features: Features) -> Matrix:
        """A float32 matrix, (rows, width). It is sparse if any column is."""
        matrix = self._columns(features)
        for position, derived in enumerate(self.derived, -len(self.derived)):
            matrix[:, position] = derived.encode(features).clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)
        return self.with_sparse(matrix, features)

    def dense_for_training(
        self,
        features: Features,
        positive: np.ndarray,
        parts: InnerParts,
        derived: list[np.ndarray],
        weights: np.ndarray | None = None,
    ) -> np.ndarray:
        """The training rows' dense features, given their `derived` ones. All are out of fold."""
        matrix, end = self._columns(features), 0
        for column in self.columns:
            end += column.width
            if column.kind == "categorical" and column.leanings is not None:
                codes, levels = pd.factorize(features.codes(column.name))
                for known, new in parts:
                    found = target_encoding(
                        codes[known], positive[known], len(levels), at(weights, known)
                    )
                    matrix[new, end - 1] = found[codes[new]]
        for position, values in enumerate(derived, end):
            matrix[:, position] = values
        return matrix

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(with_new_fields(self, state))

    def _columns(self, features: Features) -> np.ndarray:
        matrix = np.zeros((len(features), self.dense_width), dtype=np.float32)
        self.layout.numbers.encode(features.values, matrix)
        for column, place in self.layout.others:
            if column.kind == "datetime":
                column.encode(features.values(column.name), matrix[:, place])
            else:
                column.encode(features.categories(column.name), matrix[:, place])
        return matrix

    @cached_apart
    def _sparse_scales(self) -> np.ndarray:
        return np.array(self.sparse_scales)

    def with_sparse(self, dense: np.ndarray, features: Features) -> Matrix:
        if features.sparse is None:
            return dense
        scaled = sparse.csr_matrix(features.sparse, copy=True)
        scaled.data /= self._sparse_scales[scaled.indices]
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
            categories = features.categories(column.name)
            if len(unseen := column.unseen(categories)):
                self._counts[column.name] += len(unseen)
                self._examples.setdefault(column.name, categories.levels[unseen[0]])
        return self

    def notices(self) -> list[str]:
        return [
            f"In {count:,} of {self._rows:,} rows, column {name!r} has a value that training "
            f"never saw, such as {self._examples[name][:40]!r}."
            for name, count in self._counts.items()
            if count > _UNSEEN_SHARE * self._rows
        ]


def _fit(
    name: str,
    column: pd.Series,
    positive: np.ndarray | None,
    indicators: tuple[int, int],
    weights: np.ndarray | None,
) -> Encoding:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return CategoricalEncoding.fit(name, column, positive, indicators, weights)
    return (DateEncoding if column.dtype.kind == "M" else NumericEncoding).fit(
        name, column, weights
    )


def _scales(matrix: sparse.csr_array) -> np.ndarray:
    """Each column's mean absolute non-zero value. Standardising would inflate rare columns."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    sizes = np.bincount(matrix.indices, np.abs(matrix.data) / counts[matrix.indices], len(counts))
    return np.where(sizes > 0, sizes, 1)
