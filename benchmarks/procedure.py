"""Do the promises hold for whole jobs with outer folds, training included? On made-up tables."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import binom

from benchmarks.record import AtLeast, AtMost, Figure, Record
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.roll.roc.metrics import tpr_at_fpr
from rolltune.tuners.executors.local import run_locally
from rolltune.tuners.jobs.candidates import Candidates
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.jobs.output import JobOutput
from rolltune.tuners.preparation.prepare import PreparedJob, prepare_job
from rolltune.tuners.results import Comparison, Interval
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Spec
from rolltune.tuners.verdict.bootstrap import OUTER_FOLD_WIDENING
from rolltune.tuners.verdict.compare import compare_all

_KINDS = "plain", "groups", "ties"
_BATCHES, _JOBS_IN_A_BATCH = 5, 20
_ROWS, _FRESH_ROWS, _PREVALENCE, _GROUP_SIZE = 1600, 100_000, 0.1, 3
_FPR, _SHIFT = 0.05, 0.8
# Two sets of columns that are equally telling.
_LEFT, _RIGHT = ["a1", "a2", "a3", "a4"], ["b1", "b2", "b3", "b4"]
_METHODS = ["roll-linear", "cslr"]


def run(record: Record) -> Iterator[Figure]:
    for measure, kind in product((unrelated_labels, related_labels), _KINDS):
        batches = record.each(in_a_batch, product([measure.__name__], [kind], range(_BATCHES)))
        jobs = [job for batch in batches.values() for job in batch]
        for name in jobs[0]:
            count, title = sum(job[name] for job in jobs), f"{measure.__name__}, {kind}: {name}"
            if name.startswith("covers"):
                yield Figure(title, count / len(jobs), AtLeast(0.93))
            else:
                # 5% of the jobs, plus sampling error.
                most = AtMost(binom.ppf(0.975, len(jobs), 0.05))
                yield Figure(title, count, most, f"of {len(jobs)} jobs")


def in_a_batch(measure: str, kind: str, batch: int) -> list[dict[str, bool]]:
    seeds = range(batch * _JOBS_IN_A_BATCH, (batch + 1) * _JOBS_IN_A_BATCH)
    return [{k: bool(v) for k, v in globals()[measure](kind, seed).items()} for seed in seeds]


def unrelated_labels(kind: str, seed: int) -> dict[str, bool]:
    rng = np.random.default_rng([0, seed])
    *_, output = _finished(_table(rng, _ROWS, kind, 0), _LEFT, _METHODS, seed)
    assert output.advice is not None
    return {
        "a false winner": output.comparisons[0].verdict != "no_detectable_difference",
        "the advice to deploy": output.advice.action == "deploy",
        "a broken guarantee": _breaks_guarantee(output, _table(rng, _FRESH_ROWS, kind, 0)),
    }


def related_labels(kind: str, seed: int) -> dict[str, bool]:
    rng = np.random.default_rng([1, seed])
    rows, fresh = (_table(rng, count, kind, _SHIFT) for count in (_ROWS, _FRESH_ROWS))
    job, scheduler, output = _finished(rows, _LEFT, _METHODS, seed)
    # The same seed gives the same outer folds, so this is a rival that is exactly as good.
    *_, rival = _finished(rows, _RIGHT, ["cslr"], seed)
    pair = {
        "cslr-ratio": rival.test_scores.scores["cslr"],
        "cslr": output.test_scores.scores["cslr"],
    }
    (equals,) = compare_all(
        pair,
        job.test.positive,
        job.spec.objective,
        seed=seed,
        groups=job.test.groups,
        widening=OUTER_FOLD_WIDENING,
    )
    found = {
        "a false winner": equals.verdict != "no_detectable_difference",
        "a broken guarantee": _breaks_guarantee(output, fresh),
    }
    intervals: list[Comparison | Interval] = [*output.comparisons]
    intervals.append(output.methods[_METHODS[0]].test_intervals["tpr_at_fpr"])
    delivered, *folds = _true_tprs(job, scheduler, output, fresh)
    for whose, (ours, theirs) in {
        "the folds'": np.mean(folds, 0),
        "the delivered": delivered,
    }.items():
        truths = {"difference": ours - theirs, "TPR": ours}
        for (name, truth), interval in zip(truths.items(), intervals, strict=True):
            found[f"covers {whose} {name}"] = interval.low <= truth <= interval.high
    return found


def _table(rng: np.random.Generator, rows: int, kind: str, shift: float) -> pd.DataFrame:
    size = _GROUP_SIZE if kind == "groups" else 1
    groups, names = np.arange(rows) // size, _LEFT + _RIGHT
    positive = (rng.random(rows) < _PREVALENCE)[groups]
    shared, own = rng.standard_normal((2, rows, len(names)))
    values = 0.7**0.5 * shared[groups] + 0.3**0.5 * own + shift * positive[:, None]
    frame = pd.DataFrame((values > 1) * 1.0 if kind == "ties" else values, columns=names)
    return frame.assign(label=positive * 1, **{"group": groups} if size > 1 else {})


def _finished(
    rows: pd.DataFrame, columns: list[str], methods: list[str], seed: int
) -> tuple[PreparedJob, Scheduler, JobOutput]:
    spec = {"label": "label", "objective": {"fpr": _FPR}, "methods": methods, "trials": 2}
    spec |= {"seed": seed, "ignore": [name for name in _LEFT + _RIGHT if name not in columns]}
    spec["split"] = {"group": "group" if "group" in rows else None}
    job = prepare_job(Spec.parse(spec), table_from_data(rows, "rows"))
    run_locally(scheduler := Scheduler(job.problem))
    return job, scheduler, conclude(job, scheduler)


def _breaks_guarantee(output: JobOutput, fresh: pd.DataFrame) -> bool:
    model = output.models[output.best_method]
    assert model.guaranteed
    return model.predict(fresh[fresh["label"] == 0]).mean() > _FPR


def _true_tprs(
    job: PreparedJob, scheduler: Scheduler, output: JobOutput, fresh: pd.DataFrame
) -> list[list[float]]:
    """Each method's TPR on fresh rows: for the delivered models, and then for each fold's."""
    features = output.models["cslr"].reader().read(table_from_data(fresh, "fresh"))
    positive, found = fresh["label"].to_numpy() == 1, []
    for tuning in (scheduler.delivered, *scheduler.outer.values()):
        models = Candidates.of(tuning, job.calibration)
        assert models is not None
        scores = (models.predictors[method].scores(features) for method in _METHODS)
        found.append([tpr_at_fpr(one[~positive], one[positive], _FPR) for one in scores])
    return found
