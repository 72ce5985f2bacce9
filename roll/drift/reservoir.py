"""A random sample of a table that comes in batches, in bounded memory."""

from dataclasses import replace

import numpy as np

from rolltune.roll.data.readers import joined, size_in_bytes
from rolltune.roll.data.tables.table import Table

# A share is known to 0.4 points from this many rows, and a shift of less than 2 never matters.
MOST_ROWS = 20_000
_MOST_BYTES, _ROWS_IN_ANY_CASE = 64 << 20, 1000


class Reservoir:
    """Gives each row a random key, and keeps the rows with the lowest, in their order."""

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        self._parts: list[tuple[Table, np.ndarray]] = []
        self._highest_key, self._room = 1.0, MOST_ROWS

    def add(self, batch: Table) -> None:
        fitting = _MOST_BYTES * len(batch) // max(size_in_bytes(batch), 1)
        self._room = max(min(self._room, fitting), _ROWS_IN_ANY_CASE)
        self._parts.append(self._kept(batch, self._rng.random(len(batch))))
        if sum(len(keys) for _, keys in self._parts) > 1.5 * self._room or len(self._parts) > 16:
            self._shrink()

    def table(self) -> Table:
        self._shrink()
        return self._parts[0][0]

    def _shrink(self) -> None:
        keys = np.concatenate([keys for _, keys in self._parts])
        if len(keys) > self._room:
            self._highest_key = np.partition(keys, self._room)[self._room]
        self._parts = [self._kept(joined([table for table, _ in self._parts]), keys)]

    def _kept(self, table: Table, keys: np.ndarray) -> tuple[Table, np.ndarray]:
        rows = np.flatnonzero(keys < self._highest_key)
        if len(rows) == len(keys):
            return table, keys
        dense = {name: cells.take(rows) for name, cells in table.dense.items()}
        matrix = None if table.matrix is None else table.matrix[rows]
        return replace(table, dense=dense, matrix=matrix), keys[rows]
