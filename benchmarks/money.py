"""What a value gains on real tables, and what weights recover from sampled negatives."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from benchmarks.record import AtLeast, Figure, Record
from benchmarks.screening import screen_of, split
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.preparation.prepare import prepare_job
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Spec

_FPR, _SEEDS = 0.01, range(3)
_AMOUNTS = {"sales-fraud": "amount", "card-fraud": "Amount"}
_SAMPLED = {"adult": "imbalanced", "give-me-some-credit": "large"}
_FACTOR, _TRIALS_ON_SAMPLES, _MOST_ROWS = 10, 4, 50_000
_FIGURES = "tpr_at_fpr", "auc", "tpr", "fpr"


def run(record: Record) -> Iterator[Figure]:
    for name in _AMOUNTS:
        table = record.table(name, "large")
        found = pd.DataFrame([record.once(money_caught, table, seed) for seed in _SEEDS])
        means = found.mean()
        detail = "; ".join(
            f"{way}: {means[way]:.1f} {found[way].round(1).tolist()}" for way in found
        )
        lead = means["value"] - means.drop("value").max()
        yield Figure(f"Lead of --value in money caught, points, {name}", lead, AtLeast(0), detail)
    for name, folder in _SAMPLED.items():
        table = record.table(name, folder)
        found = pd.DataFrame([row for seed in _SEEDS for row in record.once(sampled, table, seed)])
        inside = found.full.between(found.low, found.high)
        means = found.groupby("figure")[["full", "sampled"]].mean()
        detail = "; ".join(
            f"{n}: {one.sampled:.4f}, full {one.full:.4f}" for n, one in means.iterrows()
        )
        detail += f"; outside: {found.figure[~inside].tolist()}"
        measure = f"Full table's figures within the weighted sample's intervals, of {len(found)}"
        yield Figure(f"{measure}, {name}", inside.sum(), AtLeast(len(found) - 1), detail)


def money_caught(table: Path, seed: int) -> dict[str, float]:
    """The percent of the test's money that each ranking catches, by the default job's choice."""
    (training, test), column = split(table, seed), _AMOUNTS[table.name.partition(".")[0]]
    spec = {"seed": seed, "split": {"group": screen_of(table).group}}
    outputs = (_tuned(training, test, **spec, value=value) for value in (None, column))
    plain, valued = (output.models[output.best_method] for output in outputs)
    amounts, positive = test[column].fillna(0), test["label"] == 1
    rankings = {
        "value": valued.decision_function(test),
        "probability times amount": plain.predict_proba(test)[:, 1] * amounts,
        "plain score": plain.decision_function(test),
    }
    found = {}
    for way, scores in rankings.items():
        stakes = amounts.where(positive, 1)
        fprs, shares, _ = roc_curve(positive, scores, sample_weight=stakes, drop_intermediate=False)
        found[way] = 100 * shares[fprs <= _FPR].max()
    return found


def sampled(table: Path, seed: int) -> list[dict[str, Any]]:
    """A job's figures on all the rows, and on a tenth of the negatives, in both parts."""
    rows = pd.read_csv(table).sample(frac=1, random_state=seed)[:_MOST_ROWS]
    rows["w"] = np.where(rows["label"] == 1, 1, _FACTOR)
    is_kept = np.random.default_rng(seed).random(len(rows)) < 1 / rows["w"]
    is_test = np.arange(len(rows)) % 3 == 0
    spec = {"seed": seed, "methods": ["roll"], "trials": _TRIALS_ON_SAMPLES, "threshold": "average"}
    full = _tuned(rows[~is_test], rows[is_test], **spec, ignore=["w"]).methods["roll"]
    parts = rows[~is_test & is_kept], rows[is_test & is_kept]
    part = _tuned(*parts, **spec, weight="w").methods["roll"]
    return [
        {"figure": n, "full": full.test[n], "sampled": part.test[n], **dict(part.test_intervals[n])}
        for n in _FIGURES
    ]


def _tuned(training: pd.DataFrame, test: pd.DataFrame, **spec: Any) -> JobOutput:
    given = Spec.parse({"label": "label", "positive": 1, "objective": {"fpr": _FPR}} | spec)
    job = prepare_job(given, table_from_data(training, "training"), table_from_data(test, "test"))
    run_locally(scheduler := Scheduler(job.problem))
    return conclude(job, scheduler)
