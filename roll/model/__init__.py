"""A model ready to deploy: a schema, a predictor and a threshold."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from rolltune.roll.data.columns.labels import read_later_labels
from rolltune.roll.data.columns.schema import FeatureReader, Schema
from rolltune.roll.data.encoding.preprocessing import Surprises
from rolltune.roll.data.readers import read_batches
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError
from rolltune.roll.model.predictor import Parts, Predictor
from rolltune.roll.model.restore import restore
from rolltune.roll.roc.target import Target


@dataclass(frozen=True)
class Model:
    """A trained model, as `load_model` returns it.

    Its methods take a data frame or a file's path, with the training table's columns in any order.
    Columns with no names must be in the order of `columns`, with or without the label.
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
    predictor: Predictor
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
        """As `predict`, from scores that are already computed."""
        return (scores > self.threshold).astype(int)

    def scored(
        self, tables: Iterable[Table], notices: list[str]
    ) -> Iterator[tuple[Table, np.ndarray]]:
        """Each batch of a file with its scores. What deserves a warning is added to `notices`."""
        reader, surprises = FeatureReader(self.inputs), self.surprises()
        for table in tables:
            table = table if table.has_names else self._by_position(table)
            features = reader.read(table)
            surprises.add(features)
            notices += table.notices
            yield table, self.predictor.scores(features)
        notices += reader.notices() + surprises.notices()

    def surprises(self) -> Surprises:
        """A new counter of the categories that training never saw."""
        return Surprises(self.predictor.parts().preprocessor)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 0.1.0 pickled a preprocessor and a scorer in place of the predictor.
        if (scorer := state.pop("scorer", None)) is not None:
            parts = Parts(scorer.kind, scorer.weights, state.pop("preprocessor"))
            state["predictor"] = restore(parts, getattr(scorer, "own", None))
        vars(self).update(state)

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
