"""What `early_stopping` saves, and what it costs in quality."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import pandas as pd

from benchmarks.record import Figure, Record
from benchmarks.tables import ONE_SPLIT
from rolltune.tuners import tune

_TRIALS, _SEEDS = 256, range(3)


def run(record: Record) -> Iterator[Figure]:
    for name in ("mammography", "credit-default", "bank-marketing"):
        pairs = [record.once(_with_and_without, record.table(name), seed) for seed in _SEEDS]
        full, halved = (
            {key: fmean(job[key] for job in jobs) for key in jobs[0]}
            for jobs in zip(*pairs, strict=True)
        )
        yield Figure(
            f"{name}: speed with early_stopping",
            full["seconds"] / halved["seconds"],
            None,
            f"{halved['seconds']:.1f} s against {full['seconds']:.1f} s; "
            + "; ".join(
                f"{key} TPR {halved[key]:.3f} against {full[key]:.3f}"
                for key in ("validation", "test")
            ),
        )


def _with_and_without(table: Path, seed: int) -> list[dict[str, float]]:
    """A job on one core, in full and then with halving. Scores are means over the three methods."""
    features = pd.read_csv(table)
    labels = features.pop("label")
    # The first job of a process would also pay for the imports.
    tune(features, labels, executor="local", trials=1, split=ONE_SPLIT)
    jobs = []
    for halving in (False, True):
        started = time.perf_counter()
        methods = tune(
            features,
            labels,
            executor="local",
            trials=_TRIALS,
            seed=seed,
            early_stopping=halving,
            split=ONE_SPLIT,
        ).methods.values()
        jobs.append(
            {
                "seconds": time.perf_counter() - started,
                "validation": fmean(method.validation for method in methods),
                "test": fmean(method.test["tpr_at_fpr"] for method in methods),
            }
        )
    return jobs
