"""The searchers' ranks on real tuning jobs."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata, t

from benchmarks.record import AtMost, Figure, Record
from benchmarks.tables import ONE_SPLIT
from rolltune.tuners import tune
from rolltune.tuners.searchers import SEARCHERS

_TABLES = ("pima", "vehicle2", "yeast3", "thyroid", "page-blocks0", "mammography")
_BUDGETS, _SEEDS = (24, 96), range(3)


def run(record: Record) -> Iterator[Figure]:
    tables = [record.table(name) for name in _TABLES]
    found = record.each(job_scores, product(tables, _SEEDS, _BUDGETS, SEARCHERS))
    # (table and seed, budget, searcher, method, validation or test)
    scores = np.array(list(found.values())).reshape(-1, len(_BUDGETS), len(SEARCHERS), 3, 2)
    ranks = rankdata(-scores.round(12), axis=2)
    cuts = {"both budgets": ranks} | {f"{n} trials": ranks[:, [i]] for i, n in enumerate(_BUDGETS)}
    for (column, role), (cut, these) in product(enumerate(("validation", "test")), cuts.items()):
        # Jobs on one split share their luck, so a split is the unit of the intervals.
        by_split = these[..., column].mean(axis=(1, 3))
        means = by_split.mean(axis=0)
        margins = (
            by_split.std(axis=0, ddof=1) / len(by_split) ** 0.5 * t.isf(0.025, len(by_split) - 1)
        )
        is_target = role == "validation" and these is ranks
        yield Figure(
            f"Mean rank of dfo-tr on {role}, {cut}",
            means[0],
            AtMost(means[1:].min()) if is_target else None,
            ", ".join(
                f"{s} {m:.2f} ± {e:.2f}" for s, m, e in zip(SEARCHERS, means, margins, strict=True)
            ),
        )


def job_scores(table: Path, seed: int, trials: int, searcher: str) -> list[list[float]]:
    """Each default method's best validation TPR at an FPR of 1%, and its test TPR."""
    features = pd.read_csv(table)
    labels = features.pop("label")
    output = tune(
        features,
        labels,
        executor="local",
        trials=trials,
        seed=seed,
        searcher=searcher,
        split=ONE_SPLIT,
    )
    return [
        [max(t.value or 0 for t in output.trials if t.method == name), found.test["tpr_at_fpr"]]
        for name, found in output.methods.items()
    ]
