"""A model ready to deploy: preprocessing, a scorer and a threshold."""

import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rolltune.roll.data.columns import read_features
from rolltune.roll.data.preprocessing import Preprocessor
from rolltune.roll.data.readers import read_table
from rolltune.roll.data.table import table_from_data
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.target import Target


def score_features(
    preprocessor: Preprocessor, scorer: ScorerPack, features: pd.DataFrame
) -> np.ndarray:
    """A single model's scores, (rows,)."""
    return scorer.scores(preprocessor.transform(features))[0].astype(np.float64)


@dataclass(frozen=True)
class Model:
    """Rows are a DataFrame or a CSV file's path, with the training table's columns in any order.

    An array has no names, so it must hold `columns`: all of that table's but the label, in order.
    """

    method: str
    params: dict[str, Any]
    columns: list[str]
    label: str
    positive_label: str
    classes: list[str]
    group: str | None
    dataset: str | None
    threshold: float
    guaranteed: bool
    target: Target
    confidence: float
    preprocessor: Preprocessor
    scorer: ScorerPack
    recalibrated_on: str | None = None

    def decision_function(self, rows: Any) -> np.ndarray:
        """A score for each row. Higher means positive; it is not a probability."""
        if isinstance(rows, str | PathLike):
            table = read_table(Path(rows))
        else:
            table = table_from_data(rows, "The table", self.columns)
        features = read_features(table, self.preprocessor.kinds)
        for notice in self.preprocessor.surprises(features):
            warnings.warn(notice, stacklevel=2)
        return score_features(self.preprocessor, self.scorer, features)

    def predict(self, rows: Any) -> np.ndarray:
        """1 for each row that scores above the threshold, and 0 for the others."""
        return self.flags(self.decision_function(rows))

    def flags(self, scores: np.ndarray) -> np.ndarray:
        return (scores > self.threshold).astype(int)
