"""`best` on all 320,000 rows of brfss-heart, against a tenth of them."""

import resource
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.record import AtMost, Figure, Record
from benchmarks.tables import ONE_SPLIT
from rolltune.tuners import tune


def run(record: Record) -> Iterator[Figure]:
    table = record.table("brfss-heart", "large")
    # One at a time, so that each has a new process whose peak memory is its own.
    tenth, whole = (record.each(cost, [case])[case] for case in ((table, 0.1), (table, 1)))
    detail = f"{whole['seconds']:.0f} s against {tenth['seconds']:.0f} s"
    ratio = whole["seconds"] / tenth["seconds"]
    yield Figure("best: CPU time on ten times the rows", ratio, AtMost(12), detail)
    yield Figure("best: peak memory on all the rows, in GB", whole["bytes"] / 1e9, AtMost(4))


def cost(table: Path, share: float) -> dict[str, float]:
    rows, began = pd.read_csv(table).sample(frac=share, random_state=0), time.process_time()
    tune(
        rows.drop(columns="label"), rows["label"], methods="best", executor="local", split=ONE_SPLIT
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return {"seconds": time.process_time() - began, "bytes": peak}
