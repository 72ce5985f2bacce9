"""The warning that `predict` gives when its alert rate is far from what is expected."""

import numpy as np

from rolltune.roll.data.tables.table import Table
from rolltune.roll.drift.alerts import FAR
from rolltune.roll.drift.evidence import percent
from rolltune.roll.drift.summary import Summary

# A smaller batch is often picked by hand, and is no sample of anything.
_FEWEST_ROWS = 200


class AlertCount:
    """Counts the flagged rows, batch by batch."""

    def __init__(self, summary: Summary | None, threshold: float) -> None:
        self._summary, self._threshold = summary, threshold
        self._rows = self._flagged = 0

    def add(self, table: Table, scores: np.ndarray) -> None:
        # Rows with weights were sampled unevenly, so their plain rate is not the population's.
        if self._summary and not self._summary.table.weight_in(table):
            self._rows += len(scores)
            self._flagged += int(np.count_nonzero(scores > self._threshold))

    def notices(self) -> list[str]:
        if self._summary is None or self._rows < _FEWEST_ROWS:
            return []
        alerts, rate = self._summary.alerts, self._flagged / self._rows
        pairs = self._summary.table.pairs.of_others(1 / self._rows)
        if not alerts.is_outside(rate, self._threshold, pairs, FAR):
            return []
        return [
            f"The alert rate is {percent(rate)} ({self._flagged:,} of {self._rows:,} rows), where "
            f"about {percent(alerts.rate(self._threshold))} is expected. `rolltune monitor` shows "
            "which columns have changed."
        ]
