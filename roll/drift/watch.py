"""Going through a new table batch by batch, and comparing it with a model's summary."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from rolltune.roll.data.columns.amounts import read_weights
from rolltune.roll.data.columns.feature_reader import FeatureReader, column_of
from rolltune.roll.data.columns.features import Features
from rolltune.roll.data.columns.schema import Schema
from rolltune.roll.data.tables.cells import read_levels
from rolltune.roll.data.tables.table import Table
from rolltune.roll.drift.alerts import USUAL, shares_above
from rolltune.roll.drift.contents import Content, content_of, sparse_contents
from rolltune.roll.drift.diagnosis import Diagnosis
from rolltune.roll.drift.findings import Drift, Profile
from rolltune.roll.drift.reservoir import Reservoir
from rolltune.roll.drift.sampling import Pairs, Sample
from rolltune.roll.drift.summary import Summary
from rolltune.roll.errors import InputError, quoted

# A set of rows must weigh something, to have shares.
_LEAST_WEIGHT = 1e-50
_ROWS_FOR_A_VIEW = 200


@dataclass(frozen=True)
class Watch:
    """The parts of a model that watching it takes. The `reader` is new, and refuses no column."""

    method: str
    summary: Summary
    inputs: Schema
    reader: FeatureReader
    scores: Callable[[Features], np.ndarray]
    threshold: float
    group: str | None

    def compare(self, batches: Iterable[Table]) -> Drift:
        """Every row counts for the alert rate. The columns are compared on a random sample."""
        alerts, threshold = self.summary.alerts, self.threshold
        cuts = sorted({*alerts.negatives.cuts, *alerts.positives.cuts, threshold})
        above, rows, total, squares = np.zeros(len(cuts)), 0, 0.0, 0.0
        reservoir, absent, warnings = Reservoir(), set(self.inputs.names), list[str]()
        for batch in batches:
            batch, lacking = self._completed(batch)
            absent &= lacking
            weights = self._weights(batch)
            above += shares_above(self.scores(self.reader.read(batch)), weights, cuts)
            rows, total = rows + len(batch), total + weights.sum()
            squares += np.square(weights).sum()
            warnings += batch.notices
            reservoir.add(batch)
        warnings += self.reader.notices()

        table, above = reservoir.table(), (above / total).clip(max=1)
        sample = Sample.of(self._weights(table), self._groups(table))
        formats = {known.name: known for known in self.inputs.columns}
        contents, pairs = self._contents(table), self._pairs(sample, sample.pairs.same_row)
        diagnosis = Diagnosis(self.summary.table, formats, table, contents, sample.weights, pairs)
        columns, rate = diagnosis.columns(absent), float(above[cuts.index(threshold)])
        low, high = alerts.range(threshold, self._pairs(sample, squares / total**2), USUAL)
        is_outside = not low <= rate <= high
        return Drift(
            drifted=is_outside or any(column.drifted for column in columns),
            alert_rate=rate,
            expected_alert_rate=alerts.rate(threshold),
            alert_rate_range=(round(low, 7), round(high, 7)),
            alert_rate_drifted=is_outside,
            method=self.method,
            threshold=threshold,
            rows=rows,
            columns=columns,
            warnings=[*map(str, warnings), *self._limits(table, rows)],
            scores=Profile(cuts, [*map(alerts.rate, cuts)], above.tolist()),
        )

    def _completed(self, batch: Table) -> tuple[Table, set[str]]:
        """The batch with a blank column for each that it lacks, and the names of those."""
        names = self.inputs.names
        if not (lacking := [name for name in names if not column_of(batch, name)]):
            return batch, set()
        if len(lacking) == len(names):
            raise InputError(f"{batch.name} has none of the model's columns: {quoted(names)}.")
        blanks = dict.fromkeys(lacking, pa.chunked_array([pa.repeat("", len(batch))]))
        completed = replace(batch, columns=[*batch.columns, *lacking], dense=batch.dense | blanks)
        return completed, set(lacking)

    def _weights(self, table: Table) -> np.ndarray:
        """A table with training's column of weights was sampled too. A gap there counts as 1."""
        if not (name := self.summary.table.weight_in(table)):
            return np.ones(len(table))
        return read_weights(table, name, np.arange(len(table)), gap=1).clip(min=_LEAST_WEIGHT)

    def _groups(self, table: Table) -> np.ndarray | None:
        if not (name := self.group and table.match(self.group)):
            return None
        codes, levels = read_levels(table.cells(name))
        is_alone = codes == levels.index("") if "" in levels else False
        return np.where(is_alone, -1 - np.arange(len(codes)), codes)

    def _pairs(self, sample: Sample, same_row: float) -> Pairs:
        """The pairs of the rows that the sample was drawn from, given their `same_row`."""
        if sample.groups is None:
            return self.summary.table.pairs.of_others(same_row)
        return Pairs(same_row=same_row, same_group=sample.pairs.same_group)

    def _contents(self, table: Table) -> list[Content]:
        features = self.reader.read(table)
        positions = {name: position for position, name in enumerate(self.inputs.sparse)}
        names = [column.name for column in self.summary.table.columns]
        dense = [content_of(features, name) for name in names if name not in positions]
        return dense + sparse_contents(features, [positions[n] for n in names if n in positions])

    def _limits(self, table: Table, rows: int) -> list[str]:
        limits, watched = [], len(self.summary.table.columns)
        if rows < _ROWS_FOR_A_VIEW:
            limits.append(f"With only {rows:,} row(s), all but the largest changes go unseen.")
        if watched < len(self.inputs.names):
            limits.append(
                f"Of the model's {len(self.inputs.names):,} columns, the {watched:,} that are "
                "least often 0 are compared. The others count only through the alert rate."
            )
        if name := self.summary.table.weight_in(table):
            limits.append(f"The rows count by their weights in column {name!r}, as in training.")
        return limits
