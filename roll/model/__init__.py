"""A model ready to deploy: a schema, a predictor and a threshold."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from rolltune.roll.atomic import replacing
from rolltune.roll.data.columns.feature_reader import FeatureReader
from rolltune.roll.data.columns.labels import read_later_labels
from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.encoding.preprocessing import Surprises
from rolltune.roll.data.readers import read_batches
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError, os_error_as_input_error
from rolltune.roll.model.predictor import Parts, Predictor
from rolltune.roll.model.restore import restore
from rolltune.roll.model.seen_rows import SeenRows
from rolltune.roll.roc.target import Target


@dataclass(frozen=True)
class Model:
    """A trained model with its threshold, as `load_model` returns it and `tune(...).models` has it.

    Attributes:
        method: The method that trained it, such as "roll".
        params: The tuned configuration.
        columns: The names of the training table's columns, with the label.
        label: The name of the label column.
        positive_label: The positive label, or several with commas between them.
        classes: All the labels that training saw, in canonical form.
        group: The column that grouped the rows, if any.
        dataset: A hash that identifies the training table, if it is known.
        threshold: A row is flagged if its score is above this.
        guaranteed: Whether the threshold meets `target` with probability `confidence`.
        target: The FPR or TPR that the threshold is set for.
        confidence: The confidence level that was asked of the threshold.
        inputs: How each feature column is read.
        predictor: The encoding and the trained scorer.
        recalibrated_on: A hash of the table that it was recalibrated on, if any.
        seen_rows: Hashes of some training rows. A model in format 1 has none.
        weight: The column of row weights that it was tuned with, if any. It is not needed to
            predict.
        value: The column that says what catching each row is worth, if any. The scores then rank
            by likelihood and value together.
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
    seen_rows: SeenRows | None = None
    weight: str | None = None
    value: str | None = None

    def decision_function(self, rows: Any) -> np.ndarray:
        """A score for each row, (rows,). Higher means positive; it is not a probability.

        It warns of anything suspect in the input, such as many categories that training never saw.

        Args:
            rows: A data frame, an array, a sparse matrix, a list of dicts or a file's path. Named
                columns may be in any order. Unnamed ones must follow `columns`, with or without
                the label.

        Raises:
            InputError: The rows cannot be read, or lack a column that the model needs.
        """
        scores, notices = scores_and_notices(self, rows)
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        return scores

    def predict(self, rows: Any) -> np.ndarray:
        """1 for each row that scores above the threshold, and 0 for the others.

        `rows` is as for `decision_function`.
        """
        return self.flags(self.decision_function(rows))

    def export(self, file: str | PathLike[str]) -> Path:
        """Write the model as one ONNX file, as `rolltune export` does, and return its path.

        Raises:
            InputError: ONNX cannot express a part of the model, or the file cannot be written.
            RolltuneError: The file would not give the model's scores.
        """
        from rolltune.roll.model.export import exported

        about = {"method": self.method, "label": self.label, "positive_label": self.positive_label}
        content = exported(self.inputs, self.predictor, self.threshold, about)
        with os_error_as_input_error(f"Cannot write {file}"), replacing(Path(file)) as new:
            new.write_bytes(content)
        return Path(file)

    def flags(self, scores: np.ndarray) -> np.ndarray:
        """1 for each of `decision_function`'s scores that is above the threshold, and else 0."""
        return (scores > self.threshold).astype(int)

    def scored(
        self, tables: Iterable[Table], notices: list[str]
    ) -> Iterator[tuple[Table, np.ndarray]]:
        """Yield each batch of a table with its scores, and append any warnings to `notices`.

        `notices` is complete only when the iterator is exhausted.
        """
        reader, surprises = self.reader(), self.surprises()
        for table in tables:
            table = self._named(table)
            features = reader.read(table)
            surprises.add(features)
            notices += table.notices
            yield table, self.predictor.scores(features)
        notices += reader.notices() + surprises.notices()

    def reader(self) -> FeatureReader:
        """A new reader of a table's features."""
        return FeatureReader(self.inputs, self.predictor.preprocessor.known_levels)

    def surprises(self) -> Surprises:
        """A new counter of the categories that training never saw."""
        return Surprises(self.predictor.preprocessor)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 0.1.0 pickled a preprocessor and a scorer in place of the predictor.
        if (scorer := state.pop("scorer", None)) is not None:
            parts = Parts(scorer.kind, scorer.weights, state.pop("preprocessor"))
            state["predictor"] = restore(parts, getattr(scorer, "own", None))
        vars(self).update(state)

    def _named(self, table: Table) -> Table:
        """The table with training's names. With no header, its columns go by their order."""
        had_names, table = table.has_names, table.named_like(self.columns, self.label)
        if not had_names and self.label in table.columns:
            try:
                read_later_labels(table, self.label, self.positive_label, frozenset(self.classes))
            except InputError as error:
                raise InputError(
                    f"{table.name} has no names, and one column more than the model needs. "
                    f"That can only be the label, but it is not. {error}"
                ) from error
        return table


def scores_and_notices(model: Model, rows: Any) -> tuple[np.ndarray, list[str]]:
    """Score a `Table`, or rows in any form that `Model.decision_function` takes."""
    tables: Iterable[Table]
    if isinstance(rows, str | PathLike):
        tables = read_batches(Path(rows), expected=model.inputs.names)
    elif isinstance(rows, Table):
        tables = [rows]
    else:
        tables = [table_from_data(rows, "The table", model.inputs.names)]
    notices: list[str] = []
    return np.concatenate([scores for _, scores in model.scored(tables, notices)]), notices
