"""Prints the CPU milliseconds that a saved model takes for a frame of one row.

It also runs under version 0.1.0, where it first tunes that version's `roll`.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd

from rolltune.roll import load_model
from rolltune.tuners import tune

TRAINING_ROWS, TIMED_ROWS, TRIALS = 4000, 200, 2


def divided(table: Path) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame]:
    """Training rows, their labels, and the other rows."""
    rows = pd.read_csv(table).sample(frac=1, random_state=0)
    labels = rows.pop("label")
    return rows[:TRAINING_ROWS], labels[:TRAINING_ROWS], rows[TRAINING_ROWS:]


def milliseconds(call: Callable[[Any], Any], arguments: Iterable[Any]) -> float:
    def timed(argument: Any) -> float:
        start = time.process_time()
        call(argument)
        return time.process_time() - start

    with warnings.catch_warnings(action="ignore"):
        return 1000 * median([*map(timed, arguments)])


def single_rows(rows: pd.DataFrame) -> list[pd.DataFrame]:
    return [rows.iloc[[position]] for position in range(TIMED_ROWS)]


if __name__ == "__main__":
    table, out = map(Path, sys.argv[1:])
    training, labels, new = divided(table)
    tune(training, labels, methods=["roll"], trials=TRIALS, executor="local").save(out)
    print(milliseconds(load_model(out / "models" / "roll").predict, single_rows(new)))
