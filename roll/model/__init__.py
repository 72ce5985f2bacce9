"""A model ready to deploy: preprocessing, a scorer and a threshold."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.labels import read_later_labels
from rolltune.roll.data.columns.schema import FeatureReader, Schema
from rolltune.roll.data.encoding.preprocessing import Preprocessor, Surprises
from rolltune.roll.data.readers import read_batches
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.roc.target import Target
from rolltune.roll.scorers import ScorerPack

# Indicators make a row much wider than it is in its file.
_CELLS_AT_ONCE = 1 << 24


def score_features(
    preprocessor: Preprocessor, scorer: ScorerPack, features: Features
) -> np.ndarray:
    """A single model's scores, (rows,)."""
    parts = -(-len(features) * preprocessor.dense_width // _CELLS_AT_ONCE)
    pieces = (
        map(features.take, np.array_split(np.arange(len(features)), parts))
        if parts > 1
        else [features]
    )
    scores = [scorer.scores(preprocessor.transform(piece))[0] for piece in pieces]
    return np.concatenate(scores, dtype=np.float64)


@dataclass(frozen=True)
class Model:
    """Rows are a data frame or a file's path, with the training table's columns in any order.

    Where they have no names, they must be `columns` in order, with or without the label.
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
    inputs: Schema
    preprocessor: Preprocessor
    scorer: ScorerPack
    recalibrated_on: str | None = None

    def decision_function(self, rows: Any) -> np.ndarray:
        """A score for each row. Higher means positive; it is not a probability."""
        tables: Iterable[Table]
        if isinstance(rows, str | PathLike):
            tables = read_batches(Path(rows), expected=self.inputs.names)
        else:
            tables = [table_from_data(rows, "The table")]
        notices: list[str] = []
        scores = np.concatenate([scores for _, scores in self.scored(tables, notices)])
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        return scores

    def predict(self, rows: Any) -> np.ndarray:
        """1 for each row that scores above the threshold, and 0 for the others."""
        return self.flags(self.decision_function(rows))

    def flags(self, scores: np.ndarray) -> np.ndarray:
        return (scores > self.threshold).astype(int)

    def scored(
        self, tables: Iterable[Table], notices: list[str]
    ) -> Iterator[tuple[Table, np.ndarray]]:
        """Each batch of a file with its scores. What deserves a warning is added to `notices`."""
        reader, surprises = FeatureReader(self.inputs), Surprises(self.preprocessor)
        for table in tables:
            table = table if table.has_names else self._by_position(table)
            features = reader.read(table)
            surprises.add(features)
            notices += table.notices
            yield table, score_features(self.preprocessor, self.scorer, features)
        notices += reader.notices() + surprises.notices()

    def _by_position(self, table: Table) -> Table:
        table = table.named_like(self.columns, self.label)
        if self.label in table.columns:
            try:
                read_later_labels(table, self.label, self.positive_label, frozenset(self.classes))
            except InputError as error:
                raise InputError(
                    f"{table.name} has no names, and one column more than the model needs. "
                    f"That can only be the label, but it is not. {error}"
                ) from error
        return table
