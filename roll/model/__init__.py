"""A model ready to deploy: a schema, a predictor and a threshold."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rolltune.roll.atomic import replacing
from rolltune.roll.data.columns.feature_reader import FeatureReader
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.labels import read_later_labels
from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.encoding.preprocessing import Surprises
from rolltune.roll.data.readers import read_batches
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.data.tables.table import Table
from rolltune.roll.drift.alert_count import AlertCount
from rolltune.roll.drift.findings import Drift
from rolltune.roll.drift.summary import Summary
from rolltune.roll.errors import InputError, os_error_as_input_error
from rolltune.roll.model.average_row import LevelShares
from rolltune.roll.model.contributions import Explainer
from rolltune.roll.model.predictor import Parts, Predictor
from rolltune.roll.model.probability_curve import ProbabilityCurve
from rolltune.roll.model.restore import restore
from rolltune.roll.model.review import Asked, Batch, Review, Reviewer
from rolltune.roll.model.seen_rows import SeenRows
from rolltune.roll.model.valued import without_value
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
        probability_curve: What turns scores into probabilities. A model in format 1 has none.
        level_shares: How common each category and gap was in training, for reasons.
        summary: What `monitor` compares new rows with. A model in format 1 has none.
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
    probability_curve: ProbabilityCurve | None = None
    level_shares: LevelShares | None = None
    summary: Summary | None = None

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
        notices: list[str] = []
        scores = [scores for _, _, scores in self.scored(tables_of(self, rows), notices)]
        _warn(notices)
        return np.concatenate(scores)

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

    def predict_proba(self, rows: Any) -> np.ndarray:
        """Each row's probability of each class, (rows, 2), with the positive class second.

        `rows` is as for `decision_function`, whose order the probabilities keep. If the model has a
        `value`, they leave out what that adds to the scores.

        Raises:
            InputError: As there, or the model is from version 0.1.0 and was not recalibrated.
        """
        notices: list[str] = []
        probabilities, batches = _probabilities(self), self.scored(tables_of(self, rows), notices)
        positive = np.concatenate([probabilities(features, s) for _, features, s in batches])
        _warn(notices)
        return np.column_stack([1 - positive, positive])

    def review(
        self, rows: Any, *, probability: bool = False, reasons: int = 0, top: int | None = None
    ) -> pd.DataFrame:
        """The columns that `rolltune predict` writes. A data frame's rows keep their index.

        Args:
            rows: As for `decision_function`.
            probability: Whether to add the column `probability`.
            reasons: How many of `reason_1`, ... to add. Flagged rows get them, or all of `top`.
            top: Give only so many rows, the highest first, with their `row` numbers from 1.

        Raises:
            InputError: As for `predict_proba`, or a count is out of range.
        """
        notices: list[str] = []
        frame = review_frame(self, rows, Asked(probability, reasons, top), notices)
        _warn(notices)
        return frame

    def flags(self, scores: np.ndarray) -> np.ndarray:
        """1 for each of `decision_function`'s scores that is above the threshold, and else 0."""
        return (scores > self.threshold).astype(int)

    def monitor(self, rows: Any) -> Drift:
        """Compare new rows with training's, as `rolltune monitor` does. They need no labels.

        The answer has the fields of that command's JSON, such as `drifted` and `columns`. `rows` is
        as for `decision_function`.

        Raises:
            InputError: The rows cannot be read, or the model has no `summary`.
        """
        return drift_of(self, tables_of(self, rows))

    def scored(self, tables: Iterable[Table], notices: list[str]) -> Iterator[Batch]:
        """Yield each batch of a table with its features and scores, and add warnings to `notices`.

        `notices` is complete only when the iterator is exhausted.
        """
        reader, surprises = self.reader(), self.surprises()
        alerts = AlertCount(self.summary, self.threshold)
        for table in tables:
            table = self._named(table)
            features = reader.read(table)
            surprises.add(features)
            notices += table.notices
            alerts.add(table, scores := self.predictor.scores(features))
            yield table, features, scores
        notices += reader.notices() + surprises.notices() + alerts.notices()

    def reader(self, *, is_lenient: bool = False) -> FeatureReader:
        """A new reader of a table's features."""
        levels = self.predictor.preprocessor.known_levels
        return FeatureReader(self.inputs, levels, is_lenient=is_lenient)

    def surprises(self) -> Surprises:
        """A new counter of the categories that training never saw."""
        return Surprises(self.predictor.preprocessor)

    def columns_in(self, table: Table, *, has_label: bool = False) -> list[str]:
        """Training's `columns`, less the weight if the table shows that it has none."""
        if table.has_names:
            has_weight = self.weight is not None and table.match(self.weight) is not None
        else:
            has_weight = len(table.columns) >= len(self.columns) - (not has_label)
        return [name for name in self.columns if has_weight or name != self.weight]

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 0.1.0 pickled a preprocessor and a scorer in place of the predictor.
        if (scorer := state.pop("scorer", None)) is not None:
            parts = Parts(scorer.kind, scorer.weights, state.pop("preprocessor"))
            state["predictor"] = restore(parts, getattr(scorer, "own", None))
        vars(self).update(state)

    def _named(self, table: Table) -> Table:
        """The table with training's names. With no header, its columns go by their order."""
        named = table.named_like(self.columns_in(table), self.label)
        if table.has_names:
            return named
        if self.label in named.columns:
            if error := self._label_error(named):
                raise InputError(
                    f"{table.name} has no names, and one column more than the model needs. "
                    f"That can only be the label, but it is not. {error}"
                ) from error
        elif self.weight in named.columns:
            other = table.named_like([n for n in self.columns if n != self.weight], self.label)
            ours, theirs = named.columns.index(self.weight), other.columns.index(self.label)
            if ours != theirs and not self._label_error(other):
                raise InputError(
                    f"{table.name} has no names, and one column more than the model needs. That "
                    f"may be the weight, in column {ours + 1}, or the label, in column "
                    f"{theirs + 1}. Leave it out, or name the columns."
                )
        return named

    def _label_error(self, table: Table) -> InputError | None:
        """Why the table's column of the label's name cannot hold labels, if it cannot."""
        try:
            read_later_labels(table, self.label, self.positive_label, frozenset(self.classes))
        except InputError as error:
            return error
        return None


def drift_of(model: Model, tables: Iterable[Table]) -> Drift:
    """Compare a table's batches with the model's summary."""
    from rolltune.roll.drift.watch import Watch

    if model.summary is None:
        raise InputError(
            "This model has no summary of its training rows to compare with: version 0.1.0 kept "
            "none. `rolltune recalibrate`, on labelled rows of both classes, gives it one."
        )
    reader, scores = model.reader(is_lenient=True), model.predictor.scores
    watch = Watch(
        model.method, model.summary, model.inputs, reader, scores, model.threshold, model.group
    )
    return watch.compare(map(model._named, tables))


def tables_of(model: Model, rows: Any) -> Iterable[Table]:
    """A `Table`, or rows in any form that `Model.decision_function` takes, in batches."""
    if isinstance(rows, str | PathLike):
        return read_batches(Path(rows), expected=model.inputs.names)
    if isinstance(rows, Table):
        return [rows]
    return [table_from_data(rows, "The table", model.inputs.names)]


def reviews(
    model: Model, tables: Iterable[Table], asked: Asked, notices: list[str]
) -> Iterator[Review]:
    """The model's answers for a table's rows. `notices` is as for `Model.scored`."""
    probabilities = _probabilities(model) if asked.probability else None
    explainer = None
    if asked.reasons:
        explainer = Explainer(model.predictor, model.inputs, model.level_shares)
    reviewer = Reviewer(asked, model.inputs, model.flags, probabilities, explainer)
    return reviewer.reviews(model.scored(tables, notices))


def review_frame(model: Model, rows: Any, asked: Asked, notices: list[str]) -> pd.DataFrame:
    found = list(reviews(model, tables_of(model, rows), asked, notices))
    parts = [review.columns() for review in found]
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    index = rows.index[found[0].numbers - 1] if isinstance(rows, pd.DataFrame) else None
    return pd.DataFrame(columns, index)


def _probabilities(model: Model) -> Callable[[Features, np.ndarray], np.ndarray]:
    """The function from rows and their scores to their probabilities."""
    if (curve := model.probability_curve) is None:
        raise InputError(
            "probability: This model is from version 0.1.0, and has no probabilities. Recalibrate "
            "it on new rows of both classes: rolltune recalibrate MODEL_DIR FILE --out DIR."
        )
    return lambda *scored: curve.probabilities(without_value(model.predictor, *scored))


def _warn(notices: list[str]) -> None:
    for notice in notices:
        warnings.warn(notice, stacklevel=3)
