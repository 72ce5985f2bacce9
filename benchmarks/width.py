"""Ten times the columns, to tune and to inspect."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.record import AtMost, Figure, Record
from benchmarks.tables import ONE_SPLIT
from rolltune.roll.data.readers import read_table
from rolltune.tuners import tune
from rolltune.tuners.preparation.inspection import inspect_table
from rolltune.tuners.spec import Spec

_ROWS, _WIDTHS, _TELLING_COLUMNS = 1000, (50, 500, 5000), 10


def run(record: Record) -> Iterator[Figure]:
    for name, measure in (("A default job", _tune), ("inspect", _inspect)):
        seconds = {width: record.once(measure, width) for width in _WIDTHS}
        for few, many in itertools.pairwise(_WIDTHS):
            detail = f"{seconds[many]:.2f} CPU-seconds against {seconds[few]:.2f}"
            ratio = seconds[many] / seconds[few]
            yield Figure(f"{name}: {many:,} columns over {few:,}", ratio, AtMost(12), detail)


def _table(width: int) -> tuple[pd.DataFrame, np.ndarray]:
    rng = np.random.default_rng(0)
    positive = np.arange(_ROWS) % 10 == 0
    features = rng.normal(size=(_ROWS, width))
    features[positive, :_TELLING_COLUMNS] += 1
    return pd.DataFrame(features).add_prefix("x"), positive


def _tune(width: int) -> float:
    # The first job of a process would also pay for the imports.
    tune(*_table(_TELLING_COLUMNS), executor="local", trials=1)
    table = _table(width)
    with threadpool_limits(1):
        started = time.process_time()
        tune(*table, executor="local", split=ONE_SPLIT)
        return time.process_time() - started


def _inspect(width: int) -> float:
    features, positive = _table(width)
    spec, seconds = Spec.parse({"label": "label"}), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        features.assign(label=positive).to_csv(path, index=False, float_format="%.5f")
        # The least of two runs leaves out the imports.
        for _ in range(2):
            started = time.process_time()
            inspect_table(read_table(path), spec, guesses_label=False)
            seconds.append(time.process_time() - started)
    return min(seconds)
