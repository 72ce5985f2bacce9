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
from rolltune.tuners.verdict.deployed import EvaluationSpec, evaluate_model

_FPR, _SEEDS = 0.01, range(3)
_AMOUNTS = {"sales-fraud": "amount", "card-fraud": "Amount"}
_FACTOR, _TRIALS_ON_SAMPLES, _SAMPLES = 10, 4, 40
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
    table = record.table("adult")
    for figure, inside in record.once(evaluated, table).items():
        measure = f"One model's {figure} on all the test rows is in a sample's interval, %"
        yield Figure(measure, inside, AtLeast(90), f"{_SAMPLES} samples")
    for method in ("cslr", "roll"):
        rows = [row for seed in _SEEDS for row in record.once(sampled, table, method, seed)]
        for figure, found in pd.DataFrame(rows).groupby("figure"):
            inside = found.full.between(found.low, found.high).sum()
            measure = f"Splits where the full job's {figure} is in the sampled job's interval"
            detail = f"{found.sampled.mean():.4f}, and in full {found.full.mean():.4f}"
            yield Figure(f"{measure}, {method}", inside, AtLeast(len(_SEEDS)), detail)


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


def evaluated(table: Path) -> dict[str, float]:
    """How often a weighted sample's intervals hold the same model's figures on all the rows."""
    training, test = _with_weights(table, 0)
    output = _tuned(training, test, methods=["cslr"], trials=1, ignore=["w"])
    full, model = output.methods["cslr"].test, output.models["cslr"]
    inside = dict.fromkeys(_FIGURES, 0.0)
    for seed in range(_SAMPLES):
        sample = test[np.random.default_rng(seed).random(len(test)) < 1 / test["w"]]
        found = evaluate_model(model, table_from_data(sample, "test"), EvaluationSpec(weight="w"))
        for name in _FIGURES:
            interval = found.test_intervals[name]
            inside[name] += 100 / _SAMPLES * (interval.low <= full[name] <= interval.high)
    return inside


def sampled(table: Path, method: str, seed: int) -> list[dict[str, Any]]:
    """A job's figures on all the rows, and on a tenth of the negatives, in both parts."""
    parts = _with_weights(table, seed)
    spec = {"seed": seed, "methods": [method], "trials": _TRIALS_ON_SAMPLES, "threshold": "average"}
    full = _tuned(*parts, **spec, ignore=["w"]).methods[method]
    draws = np.random.default_rng(seed).random(sum(map(len, parts)))
    samples = (rows[draws[rows.index] < 1 / rows["w"]] for rows in parts)
    part = _tuned(*samples, **spec, weight="w").methods[method]
    return [
        {"figure": n, "full": full.test[n], "sampled": part.test[n], **dict(part.test_intervals[n])}
        for n in _FIGURES
    ]


def _with_weights(table: Path, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training rows and test rows, with the weight `w` that each would have in a sample."""
    rows = pd.read_csv(table).sample(frac=1, random_state=seed, ignore_index=True)
    rows["w"] = np.where(rows["label"] == 1, 1, _FACTOR)
    return rows[rows.index % 3 > 0], rows[rows.index % 3 == 0]


def _tuned(training: pd.DataFrame, test: pd.DataFrame, **spec: Any) -> JobOutput:
    given = Spec.parse({"label": "label", "positive": 1, "objective": {"fpr": _FPR}} | spec)
    job = prepare_job(given, table_from_data(training, "training"), table_from_data(test, "test"))
    run_locally(scheduler := Scheduler(job.problem))
    return conclude(job, scheduler)
