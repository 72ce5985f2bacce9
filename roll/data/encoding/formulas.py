"""Formulas: a ratio, product or difference of two columns, or a value against its category's."""

from typing import Literal, Self

import numpy as np
import pandas as pd

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.encoding.derived import Derived, Lookup
from rolltune.roll.data.encoding.encodings import days_of

Operation = Literal["value", "logarithm", "ratio", "product", "difference"]

# Before a logarithm, this share of the column's typical size is added, so that 0 has one.
FLOOR = 0.001
# Larger values count as this, so that their differences and spreads stay finite.
LARGEST = 1e30


class Formula(Derived):
    """An `operation` on columns whose typical `sizes` are given. A ratio is a logarithm too.

    With `within`, a categorical column, the median for the row's level is subtracted.
    """

    kind: Literal["formula"] = "formula"
    operation: Operation
    sizes: list[float]
    within: str | None = None
    medians: Lookup = Lookup()

    def inputs(self, features: Features) -> np.ndarray:
        """The operation's results. With `within`, (rows, 2), with the levels' hashes second."""
        results = self.applied([numbers_of(features.values(name)) for name in self.columns])
        if self.within is None:
            return results
        return np.column_stack([results, features.level_hashes(self.within)])

    @np.errstate(all="ignore")
    def applied(self, columns: list[np.ndarray]) -> np.ndarray:
        first, *others = (c / size for c, size in zip(columns, self.sizes, strict=True))
        match self.operation:
            case "logarithm":
                first = np.log(first + FLOOR)
            case "ratio":
                first = np.log((first + FLOOR) / (others[0] + FLOOR))
            case "product":
                first = first * others[0]
            case "difference":
                first = columns[0] - columns[1]
        return first.clip(-LARGEST, LARGEST)

    def learnt(
        self, inputs: np.ndarray, positive: np.ndarray, row_weights: np.ndarray | None = None
    ) -> Self:
        if self.within is None:
            return self
        # The rarer class is what stands out, so it has no part in what is usual.
        inputs = inputs[positive == (positive.mean() > 0.5)]
        medians = pd.Series(inputs[:, 0]).groupby(inputs[:, 1]).median().dropna()
        lookup = Lookup.of(medians.index.to_numpy(), medians.to_numpy())
        return self.model_copy(update={"medians": lookup})

    def values(self, inputs: np.ndarray) -> np.ndarray:
        if self.within is None:
            return inputs
        return inputs[:, 0] - self.medians.get(inputs[:, 1].astype(np.uint32), np.nan)

    def centre_and_scale(self, values: np.ndarray) -> tuple[float, float]:
        distances = np.abs(values - (centre := float(np.median(values))))
        return centre, 2 * float(np.median(distances[distances > 0])) if distances.any() else 1

    @np.errstate(over="ignore")
    def standardised(self, values: np.ndarray) -> np.ndarray:
        """Formulas have heavy tails, so they are compressed."""
        return np.arcsinh(super().standardised(values).clip(-LARGEST, LARGEST))


def numbers_of(column: pd.Series | np.ndarray) -> np.ndarray:
    return days_of(column) if column.dtype.kind == "M" else np.asarray(column)
