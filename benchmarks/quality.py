"""Positives caught on real screening tables: against the peers, and among our methods."""

import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.held_out import mean_and_margin
from benchmarks.peer_figures import RATES, peer_figures, points
from benchmarks.record import AtLeast, AtMost, Figure, Record
from benchmarks.screening import CHOSEN_ON, SCREENS, screen_of, split
from rolltune.roll.data.tables.frames import table_from_data
from rolltune.tuners.jobs.conclude import conclude
from rolltune.tuners.preparation.prepare import PreparedJob, prepare_job
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.spec import Spec
from rolltune.tuners.worker.evaluate import Evaluator

# By model, and then by FPR or "seconds": an array of (tables, splits).
Results = dict[str, dict[str, np.ndarray]]

_SPLITS = 3
_PEER_SPLITS = {"catboost": _SPLITS, "medium_quality": 1, "best_quality": 1}
_HALVES = {"chosen on": slice(len(CHOSEN_ON)), "held apart": slice(len(CHOSEN_ON), None)}
# A model, its rival, and the leads to reach at the two rates.
_LEADS = [
    ("best", "catboost", (2, 2)),
    ("best", "medium_quality", (1.5, 1.5)),
    ("best", "best_quality", (0, 0)),
    ("default", "catboost", (0, 0)),
    ("best on all rows", "best", (None, None)),
    ("roll-linear", "cslr", (1, 1.5)),
    ("roll", "bce", (0, 0)),
    ("roll-linear", "bce-linear", (None, None)),
    ("roll", "cslr", (None, None)),
    ("roll-trees", "trees", (None, None)),
    ("ensemble", "trees", (None, None)),
]
_TIME_RATIOS = [
    ("best", "medium_quality", 1),
    ("best", "best_quality", 0.5),
    ("default", "catboost", 1),
]


def run(record: Record) -> Iterator[Figure]:
    found = _results(record)
    for index, rate in enumerate(map(str, RATES)):
        for model, rival, targets in _LEADS:
            title = f"FPR {rate}: {model} less {rival}, in points"
            yield _lead(title, found[model][rate], found[rival][rate], targets[index])
        leads = (found["best"][rate] - found["catboost"][rate]).mean(axis=1)
        title = f"FPR {rate}: best less catboost, on the worst table"
        yield Figure(title, leads.min(), AtLeast(-3), [*SCREENS][leads.argmin()])

    seconds = {
        model: own["seconds"].mean(axis=1) for model, own in found.items() if "seconds" in own
    }
    for model, rival, most in _TIME_RATIOS:
        ours, theirs = seconds[model].mean(), seconds[rival].mean()
        median = np.median(seconds[model] / seconds[rival])
        detail = f"{ours:.0f} s against {theirs:.0f} s; the median table's ratio is {median:.2f}"
        yield Figure(f"CPU time: {model} over {rival}", ours / theirs, AtMost(most), detail)
    ratios = seconds["default"] / seconds["catboost"]
    title = "CPU time: default over catboost, on the worst table"
    yield Figure(title, ratios.max(), AtMost(3), [*SCREENS][ratios.argmax()])

    for position, name in enumerate(SCREENS):
        tprs = {model: found[model][str(RATES[0])][position].mean() for model in seconds}
        detail = ", ".join(f"{m} {tprs[m]:.1f} in {seconds[m][position]:.0f} s" for m in seconds)
        yield Figure(f"{name}: the TPR of best at FPR {RATES[0]}", tprs["best"], None, detail)


def _lead(title: str, ours: np.ndarray, theirs: np.ndarray, target: float | None) -> Figure:
    splits = min(ours.shape[1], theirs.shape[1])
    ours, theirs = ours[:, :splits], theirs[:, :splits]
    gains = ours - theirs
    parts = {"all": gains} | {name: gains[tables] for name, tables in _HALVES.items()}
    spans = ("{} {:+.1f} ± {:.1f}".format(name, *mean_and_margin(g)) for name, g in parts.items())
    detail = f"{ours.mean():.1f} against {theirs.mean():.1f}; {', '.join(spans)}"
    return Figure(title, gains.mean().round(2), None if target is None else AtLeast(target), detail)


def _results(record: Record) -> Results:
    tables = [record.table(name, screen.folder) for name, screen in SCREENS.items()]
    cases = list(product(tables, range(_SPLITS)))
    best, default = record.each(the_best_set, cases), record.each(the_default_job, cases)
    runs = [best[case] | default[case] for case in cases]
    by_model = {model: [run[model] for run in runs] for model in runs[0]}
    by_model["best on all rows"] = [*record.each(on_all_rows, product(tables, [0])).values()]
    for peer, splits in _PEER_SPLITS.items():
        by_model[peer] = [peer_figures(peer, *case) for case in product(tables, range(splits))]
    return {
        model: {key: np.reshape([run[key] for run in own], (len(tables), -1)) for key in own[0]}
        for model, own in by_model.items()
    }


def the_best_set(table: Path, seed: int) -> dict[str, dict[str, float]]:
    """Like the peers, it is trained once, for the first rate, and read at both."""
    found = _timed_job(table, seed, RATES[0], methods="best")[0]
    return {"best": found["winner"]} | {m: found[m] for m in ("trees", "roll-trees", "ensemble")}


def on_all_rows(table: Path, seed: int) -> dict[str, float]:
    """`best` with no rows set aside for a guarantee, which is how the peers train."""
    return _timed_job(table, seed, RATES[0], methods="best", threshold="average")[0]["winner"]


def the_default_job(table: Path, seed: int) -> dict[str, dict[str, float]]:
    """A job for each rate. The cross-entropy twins follow on the same folds, and are not timed."""
    figures: dict[str, dict[str, float]] = {}
    for rate in RATES:
        found, evaluator = _timed_job(table, seed, rate)
        job = prepared(split(table, seed), table, seed, rate, {"methods": ["bce", "bce-linear"]})
        twins = finished(job, evaluator)
        for model, own in (twins | found | {"default": found["winner"]}).items():
            if model != "delivered":
                figures.setdefault(model, {})[str(rate)] = own[str(rate)]
        figures["default"].setdefault("seconds", found["winner"]["seconds"])
        figures.setdefault("delivered", found["delivered"])
    return figures


def delivered_rates(table: Path, seed: int, rows: tuple, **spec: Any) -> dict[str, float]:
    """What the default job's threshold for the first rate does on the test rows."""
    job = prepared(rows, table, seed, RATES[0], spec)
    return finished(job, Evaluator(job.problem))["delivered"]


def flagged_percents(flags: np.ndarray, positive: np.ndarray) -> dict[str, float]:
    return {"tpr": 100 * flags[positive].mean(), "fpr": 100 * flags[~positive].mean()}


def _timed_job(
    table: Path, seed: int, fpr: float, **spec: Any
) -> tuple[dict[str, dict[str, float]], Evaluator]:
    rows, began = split(table, seed), time.process_time()
    job = prepared(rows, table, seed, fpr, spec)
    found = finished(job, evaluator := Evaluator(job.problem))
    found["winner"] = found["winner"] | {"seconds": time.process_time() - began}
    return found, evaluator


def prepared(rows: tuple, table: Path, seed: int, fpr: float, spec: dict[str, Any]) -> PreparedJob:
    spec = spec | {"label": "label", "positive": 1, "objective": {"fpr": fpr}, "seed": seed}
    spec["split"] = {"group": screen_of(table).group}
    return prepare_job(Spec.parse(spec), *(table_from_data(part, table.name) for part in rows))


def finished(job: PreparedJob, evaluator: Evaluator) -> dict[str, dict[str, float]]:
    scheduler = Scheduler(job.problem)
    while task := scheduler.next_task():
        scheduler.record(task, evaluator.run(task))
    output = conclude(job, scheduler)
    found = {m: points(s, job.test.positive) for m, s in output.test_scores.scores.items()}
    best = output.best_method
    flags = output.models[best].flags(output.test_scores.scores[best]) == 1
    return found | {"winner": found[best], "delivered": flagged_percents(flags, job.test.positive)}
