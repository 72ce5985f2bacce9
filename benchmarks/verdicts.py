"""What outer folds buy and cost on real tables, and what each kind of threshold delivers."""

import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.held_out import mean_and_margin
from benchmarks.quality import delivered_rates, flagged_percents, the_default_job
from benchmarks.record import AtLeast, AtMost, Figure, Record
from benchmarks.screening import SCREENS, screen_of, split
from rolltune.tuners import tune
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.report.sentences import main_comparison

_SMALL_TABLES = "pima", "vehicle2", "yeast3", "page-blocks0", "mammography"
_SPLITS, _MOST_ROWS = 3, 10_000
_TINY_POSITIVES, _TINY_NEGATIVES, _TINY_SPLITS = 30, 270, 2
_SINGLE = {"outer_folds": 1, "calibration_fraction": 0.2}


def run(record: Record) -> Iterator[Figure]:
    screens = [record.table(name, screen.folder) for name, screen in SCREENS.items()]
    yield from _verdicts(record, [*screens, *map(record.table, _SMALL_TABLES)])
    yield from _thresholds(record, screens)
    ungrouped = [table for table in screens if not screen_of(table).group]
    tiny = record.each(on_a_tiny_table, product(ungrouped, range(_TINY_SPLITS))).values()
    for rate in ("tpr", "fpr"):
        ours, theirs = (np.array([job[who][rate] for job in tiny]) for who in ("ours", "logistic"))
        detail = f"logistic regression with a cross-validated threshold: {theirs.mean():.3g}"
        yield Figure(f"300 rows: the delivered {rate.upper()}, in %", ours.mean(), None, detail)


def _verdicts(record: Record, tables: list[Path]) -> Iterator[Figure]:
    jobs = list(record.each(both_ways, [(table,) for table in tables]).values())
    for name, title, most in (("width", "The interval's width", 0.6), ("seconds", "CPU time", 3)):
        ratios = [job["folds"][name] / job["single"][name] for job in jobs]
        detail = f"the median table; from {min(ratios):.2f} to {max(ratios):.2f}"
        yield Figure(
            f"{title}: outer folds over one split", np.median(ratios), AtMost(most), detail
        )
    folds, single = (sum(job[way]["decided"] for job in jobs) for way in ("folds", "single"))
    yield Figure(f"Verdicts decided, of {len(jobs)}", folds, None, f"{single} with one split")


def _thresholds(record: Record, tables: list[Path]) -> Iterator[Figure]:
    cases = list(product(tables, range(_SPLITS)))
    by_kind = {
        "guaranteed": [job["delivered"] for job in record.each(the_default_job, cases).values()],
        "average": list(record.each(with_the_average_threshold, cases).values()),
    }
    targets = {"guaranteed": [AtLeast(0.7)], "average": [AtLeast(0.85), AtMost(1.15)]}
    for kind, jobs in by_kind.items():
        fprs, tprs = (np.reshape([j[r] for j in jobs], (len(tables), -1)) for r in ("fpr", "tpr"))
        fpr, margin = mean_and_margin(fprs)
        over = f"over budget in {np.sum(fprs > 1)} of {fprs.size}"
        detail = f"± {margin:.2f}; {over}; TPR {tprs.mean():.1f}"
        for target in targets[kind]:
            yield Figure(f"{kind}: the FPR delivered for 1%, in %", fpr, target, detail)


def both_ways(table: Path) -> dict[str, dict[str, float]]:
    rows, found = pd.read_csv(table), {}
    rows = rows.sample(min(len(rows), _MOST_ROWS), random_state=0)
    # The first job of a process would also pay for the imports.
    _tuned(rows, table, trials=1, methods=["roll-linear"], split=_SINGLE)
    for way, keys in (("folds", {}), ("single", _SINGLE)):
        began = time.process_time()
        main = main_comparison(_tuned(rows, table, split=keys))
        assert main is not None
        found[way] = {
            "seconds": time.process_time() - began,
            "width": main.high - main.low,
            "decided": main.verdict != "no_detectable_difference",
        }
    return found


def with_the_average_threshold(table: Path, seed: int) -> dict[str, float]:
    return delivered_rates(table, seed, split(table, seed), threshold="average")


def on_a_tiny_table(table: Path, seed: int) -> dict[str, dict[str, float]]:
    """The default job, and scikit-learn on the same 300 rows."""
    rows, test = split(table, seed)
    sizes = {1: _TINY_POSITIVES, 0: _TINY_NEGATIVES}
    rows = pd.concat([rows[rows["label"] == label][:size] for label, size in sizes.items()])
    features, labels = rows.drop(columns="label"), rows["label"]
    encoding = make_column_transformer(
        (
            make_pipeline(SimpleImputer(), StandardScaler()),
            make_column_selector(dtype_include="number"),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    model = make_pipeline(encoding, LogisticRegression(max_iter=1000))
    unseen = cross_val_predict(model, features, labels, method="decision_function")[labels == 0]
    scores = model.fit(features, labels).decision_function(test[features.columns])
    return {
        "ours": delivered_rates(table, seed, (rows, test)),
        "logistic": flagged_percents(scores > np.quantile(unseen, 0.99), test["label"] == 1),
    }


def _tuned(rows: pd.DataFrame, table: Path, split: dict[str, Any], **spec: Any) -> JobOutput:
    screen = SCREENS.get(table.name.partition(".")[0])
    split = split | {"group": screen and screen.group}
    features = rows.drop(columns="label")
    return tune(features, rows["label"], positive=1, executor="local", split=split, **spec)
