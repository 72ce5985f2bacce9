"""On small, nearly linear tables, nothing of ours should trail tuned logistic regression."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.held_out import job_of, mean_and_margin, points_of
from benchmarks.record import AtLeast, Figure, Record

_TABLES = "breast-cancer-ljubljana", "haberman", "wisconsin", "pima"
_RATES, _SPLITS = (0.01, 0.05), 8


def run(record: Record) -> Iterator[Figure]:
    for rate in _RATES:
        cases = list(product([rate], map(record.table, _TABLES), range(_SPLITS)))
        jobs = record.each(both_jobs, cases).values()
        for model in ("best", "roll-linear"):
            gains = np.reshape([job[model] - job["cslr"] for job in jobs], (len(_TABLES), -1))
            gain, margin = mean_and_margin(gains)
            title = f"FPR {rate:g}: {model} less cslr, on small, nearly linear tables"
            yield Figure(title, gain, AtLeast(0), f"± {margin:.1f}")


def both_jobs(fpr: float, table: Path, seed: int) -> dict[str, float]:
    best = points_of(job_of(table, seed, fpr, methods="best"))["winner"]
    return points_of(job_of(table, seed, fpr, methods=["roll-linear", "cslr"])) | {"best": best}
