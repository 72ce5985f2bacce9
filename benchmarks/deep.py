"""The deep methods on the five largest tables: against the tabm package, each other and `roll`."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.held_out import mean_and_margin
from benchmarks.peer_figures import RATES, peer_figures
from benchmarks.quality import finished, prepared
from benchmarks.record import AtLeast, AtMost, Figure, Record
from benchmarks.screening import LARGEST, halves
from rolltune.tuners.spec import BEST_TRIALS
from rolltune.tuners.worker.evaluate import Evaluator

# A model, its rival, and the lead to reach.
_LEADS = ("bce-deep", "tabm", 0), ("roll-deep", "bce-deep", 0), ("roll-deep", "roll", 1.5)


def run(record: Record) -> Iterator[Figure]:
    tables = [record.table(name, screen.folder) for name, screen in LARGEST.items()]
    ours = record.each(our_jobs, [(table,) for table in tables])
    runs = [ours[table,] | {"tabm": peer_figures("tabm", table, 0)} for table in tables]
    for rate in map(str, RATES):
        for model, rival, target in _LEADS:
            gains = np.array([[run[model][rate] - run[rival][rate]] for run in runs])
            mean, margin = mean_and_margin(gains)
            title = f"FPR {rate}: {model} less {rival}, in points"
            yield Figure(title, round(mean, 2), AtLeast(target), f"± {margin:.1f} over the tables")
    ratios = [run["bce-deep"]["seconds"] / run["tabm"]["seconds"] for run in runs]
    yield Figure("CPU time: bce-deep over tabm, on the worst table", max(ratios), AtMost(1))
    for name, run in zip(LARGEST, runs, strict=True):
        cells = (
            f"{model} {' / '.join(f'{n:.1f}' for n in own.values())}" for model, own in run.items()
        )
        title = f"{name}: the TPR of roll-deep at FPR {RATES[0]}"
        yield Figure(title, run["roll-deep"][str(RATES[0])], None, ", ".join(cells))


def our_jobs(table: Path) -> dict[str, dict[str, float]]:
    """Like the peer, each sets no rows aside for a guarantee, and is read at both rates.

    The later jobs reuse the first one's folds and warm starts, so only the first is timed.
    """
    rows, began, evaluator, found = halves(table, 0), time.process_time(), None, {}
    for method in ("bce-deep", "roll-deep", "roll"):
        spec = {"methods": [method], "threshold": "average"}
        spec |= {} if method == "roll" else {"trials": BEST_TRIALS}
        job = prepared(rows, table, 0, RATES[0], spec)
        evaluator = evaluator or Evaluator(job.problem)
        found[method] = finished(job, evaluator)[method]
        found["bce-deep"].setdefault("seconds", time.process_time() - began)
    return found
