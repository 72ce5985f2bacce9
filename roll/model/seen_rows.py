"""A sample of hashes of a model's training rows, by which it recognises them in a later table."""

import base64
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy.special import pdtrc

from rolltune.roll.data.columns.features import Features

_MOST_HASHES = 2000
_SIGNIFICANCE = 0.001


class SeenRows(BaseModel):
    """Hashes of a random sample of the rows that occur just once in training.

    Attributes:
        hashes: Little-endian uint64s, in base64.
        coverage: The share of all training rows that the sample holds.
        chance: How often a new row is in the sample by coincidence, as it may be where the columns
            have few values. It errs on the high side.
    """

    hashes: str
    coverage: float
    chance: float

    @classmethod
    def of(cls, training: Features) -> Self:
        hashes, counts = np.unique(_hashes(training), return_counts=True)
        single = hashes[counts == 1]
        sample = single[:_MOST_HASHES]
        # A row that occurs twice would have matched a single one, had it been new (Good-Turing).
        hits = 2 * np.sum(counts == 2)
        chance = (hits + 2 * np.sqrt(hits) + 2) / len(training) * len(sample) / max(len(single), 1)
        text = base64.b64encode(sample.astype("<u8").tobytes()).decode()
        return cls(hashes=text, coverage=len(sample) / len(training), chance=chance)

    def count_in(self, features: Features) -> int:
        """About how many of these rows were trained on, or 0 if chance explains the matches."""
        sample = np.frombuffer(base64.b64decode(self.hashes), "<u8")
        hits, expected = np.isin(sample, _hashes(features)).sum(), self.chance * len(features)
        if not hits or pdtrc(hits - 1, expected) > _SIGNIFICANCE:
            return 0
        return min(round(max(hits - expected, 1) / self.coverage), len(features))


def _hashes(features: Features) -> np.ndarray:
    """Row hashes that outlast the rounding of numbers in a file."""

    def rounded(values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            # Adding 0 makes -0.0 equal to 0.0, and every NaN gets the same bits.
            return np.where(np.isnan(values), np.float32("nan"), values.astype(np.float32) + 0)

    frame, matrix = features.frame, features.sparse
    columns = {n: rounded(c.to_numpy()) if c.dtype.kind == "f" else c for n, c in frame.items()}
    if matrix is not None:
        matrix = matrix.astype(np.float32)
    return Features(pd.DataFrame(columns, frame.index, copy=False), matrix).hashes().to_numpy()
