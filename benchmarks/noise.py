"""Every loss on the same network, under each kind of label noise."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.held_out import OTHER_LOSSES, job_of, mean_and_margin, points_of
from benchmarks.record import Figure, Record

_TABLES = ("vehicle2", "yeast3", "page-blocks0", "mammography")
_METHODS = ["roll", *OTHER_LOSSES, "cslr"]
_NOISES = [("symmetric", 0), *product(("symmetric", "asymmetric", "instance"), (0.1, 0.3))]
_TRIALS, _SEEDS, _FPR = 8, range(3), 0.05


def run(record: Record) -> Iterator[Figure]:
    tables = [record.table(name) for name in _TABLES]
    for kind, rate in _NOISES:
        jobs = record.each(under_noise, product([kind], [rate], tables, _SEEDS)).values()
        points = {m: np.reshape([job[m] for job in jobs], (len(tables), -1)) for m in _METHODS}
        gain, margin = mean_and_margin(points["roll"] - points["bce"])
        means = ", ".join(f"{method} {points[method].mean():.1f}" for method in _METHODS)
        title = f"{kind} noise at {rate}" if rate else "No noise"
        yield Figure(f"{title}: roll less bce, in points", gain, None, f"± {margin:.1f}; {means}")


def under_noise(kind: str, rate: float, table: Path, seed: int) -> dict[str, float]:
    noise = {"kind": kind, "rate": rate}
    return points_of(job_of(table, seed, _FPR, methods=_METHODS, trials=_TRIALS, label_noise=noise))
