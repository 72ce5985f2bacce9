"""Reading a column of row weights, or of what catching each row is worth."""

import numpy as np

from rolltune.roll.data.columns.inference import holds_dates, read_as_numbers
from rolltune.roll.data.columns.strays import cell_shown
from rolltune.roll.data.tables.table import Table
from rolltune.roll.errors import InputError

# Within these bounds, no sum of squares of weights times values can overflow or vanish.
_SMALLEST, _LARGEST = 1e-50, 1e50


def read_weights(table: Table, name: str, rows: np.ndarray, gap: float = np.nan) -> np.ndarray:
    """The weights of these rows. Each must be a number of 0 or more, unless a `gap` has one."""
    weights = np.nan_to_num(_amounts(table, name, rows, "weight"), nan=gap)
    _refuse(table, name, rows[np.isnan(weights)], "weight", "is empty")
    return weights


def read_values(table: Table, name: str, rows: np.ndarray) -> np.ndarray:
    """The values of these rows, with NaN for a gap. Each other must be a number of 0 or more."""
    return _amounts(table, name, rows, "value")


def _amounts(table: Table, name: str, rows: np.ndarray, key: str) -> np.ndarray:
    name = table.find(name, key)
    if holds_dates(table, name):
        raise InputError(f"{key}: Column {name!r} of {table.name} holds dates, not amounts.")
    numbers, strays = (part[rows] for part in read_as_numbers(table, name))
    faults = {
        "is no finite number": strays | np.isinf(numbers),
        "is negative": numbers < 0,
        f"is not between {_SMALLEST:g} and {_LARGEST:g}": (numbers > _LARGEST)
        | ((numbers > 0) & (numbers < _SMALLEST)),
    }
    for fault, is_faulty in faults.items():
        _refuse(table, name, rows[is_faulty], key, fault)
    return numbers


def _refuse(table: Table, name: str, faulty: np.ndarray, key: str, fault: str) -> None:
    if len(faulty):
        name = table.find(name, key)
        found = fault
        if fault != "is empty":
            found = f"holds {cell_shown(table, name, faulty[0])!r}, which {fault}"
        raise InputError(
            f"{key}: {table.place(faulty[0])}: column {name!r} {found} ({len(faulty):,} such "
            f"row(s)). A {key} must be a number of 0 or more."
        )
