"""A sweep of 1,024 configurations: rolltune against the same search wired by hand."""

import json
import math
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.by_hand_objective import HandFold, Search
from benchmarks.product import environment, timed_command, warm_server
from benchmarks.record import AtLeast, Figure, Record
from benchmarks.tables import ONE_SPLIT
from rolltune.roll.data.readers import read_table
from rolltune.roll.training.inputs import Context
from rolltune.roll.training.linear_start import linear_start
from rolltune.roll.training.taught_starts import taught_linear_start, taught_network_start
from rolltune.roll.training.teacher import taught_batches
from rolltune.tuners.methods import METHODS
from rolltune.tuners.preparation.prepare import prepare_job
from rolltune.tuners.preparation.problem import Problem
from rolltune.tuners.space import Range
from rolltune.tuners.spec import Spec
from rolltune.tuners.worker.folds import Folds

TRIALS = 1024

_WARM_TARGETS = {"cslr": 20, "roll-linear": 20, "roll": 8}
# The wired Tuner's pace with ROLL is taken from fewer trials. It only slows as trials pile up.
_WIRED_TRIALS = {"cslr": TRIALS, "roll-linear": 192, "roll": 192}
_REPEATS = 3


def run(record: Record) -> Iterator[Figure]:
    for name in ("yeast3", "mammography"):
        for method in _WARM_TARGETS:
            yield from _figures(record, record.table(name), method, f"{name}, {method}")


def _figures(record: Record, table: Path, method: str, case: str) -> Iterator[Figure]:
    wired = record.once(_by_hand, table, method, "ray", _WIRED_TRIALS[method])
    warm = record.once(_on_a_warm_server, table, method)
    cold = record.once(_from_a_cold_start, table, method)
    loop = record.once(_by_hand, table, method, "loop", TRIALS)

    for title, theirs, ours, target in [
        ("warm, against the wired Tuner", wired["sweep_s"], warm["seconds"], _WARM_TARGETS[method]),
        ("warm, against the plain loop", loop["sweep_s"], warm["seconds"], 3),
        ("cold, against the wired Tuner", wired["start_s"] + wired["sweep_s"], cold, 7),
    ]:
        detail = f"{ours:.1f} s against {theirs:.0f} s"
        yield Figure(f"{case}: {title}", theirs / ours, AtLeast(target), detail)

    best = max(wired["best"], loop["best"])
    noise = math.sqrt(best * (1 - best) / loop["positives"])
    yield Figure(
        f"{case}: best validation TPR, less theirs",
        round(warm["best"] - best, 4),
        AtLeast(-noise),
        f"{warm['best']:.3f} against {best:.3f}",
    )


def _on_a_warm_server(table: Path, method: str) -> dict[str, float]:
    """Jobs follow each other at once, while MLflow is still behind with the earlier ones."""
    with warm_server() as server:
        spec = {"dataset": server.upload(table), "methods": [method], "trials": TRIALS}
        jobs = [server.run(spec) for _ in range(_REPEATS)]
    return {"seconds": median(job.seconds for job in jobs), "best": jobs[0].best_value}


def _from_a_cold_start(table: Path, method: str) -> float:
    flags = "--label", "label", "--outer-folds", "1", "--methods", method, "--trials", str(TRIALS)
    runs = [timed_command("tune", table, *flags) for _ in range(_REPEATS)]
    if behind := [notices for _, notices in runs if "MLflow does not hold" in notices]:
        raise RuntimeError(behind[0])
    return median(seconds for seconds, _ in runs)


def _by_hand(table: Path, method: str, way: str, trials: int) -> dict[str, Any]:
    """`start_s` is the time to the first trial's end, and `sweep_s` that of 1,024 from there on."""
    problem = prepare_job(Spec(label="label", split=ONE_SPLIT), read_table(table)).problem
    with tempfile.TemporaryDirectory() as folder:
        search = Path(folder, "search.pickle")
        search.write_bytes(pickle.dumps(same_search(problem, method, trials)))
        started = time.time()
        done = subprocess.run(
            [sys.executable, "-m", "benchmarks.by_hand", way, search],
            env=environment(Path(folder)) | {"PYTHONPATH": str(Path(__file__).parents[1])},
            cwd=folder,
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise RuntimeError(done.stderr)
    values, ends = zip(*json.loads(done.stdout.splitlines()[-1]), strict=True)
    return {
        "start_s": min(ends) - started,
        "sweep_s": (max(ends) - min(ends)) / (len(ends) - 1) * TRIALS,
        "best": max(values),
        "positives": int(problem.rows.positive.sum()),
    }


def same_search(problem: Problem, method: str, trials: int) -> Search:
    spec, folds = problem.spec, []
    context = Context(spec.objective.target, spec.objective.metric, spec.seed)
    for validation in map(
        Folds(problem).seen_by(METHODS[method]).validation, range(spec.split.folds)
    ):
        rows, checked = validation.training, validation.features
        fold, start = rows, linear_start(rows, context)
        if method == "roll":
            network = taught_network_start(rows, context)
            assert network.embedding is not None
            fold, start, checked = network.rows, network.start, network.embedding.widen(checked)
        elif method == "roll-linear":
            line = taught_linear_start(rows, context)
            fold, start, checked = line.rows, line.start, (checked - line.centre) @ line.basis
        batches = taught_batches(rows, context)
        folds.append(
            HandFold(
                fold.features,
                fold.positive,
                checked.astype("float32"),
                validation.negatives,
                batches.rows,
                batches.negatives,
                {name: weights[0].astype("float32") for name, weights in start.weights.items()},
                problem.spec.domains(method).get("pull", 0) / fold.rarer,
            )
        )
    ranges = {n: (d.low, d.high) for n, d in spec.domains(method).items() if isinstance(d, Range)}
    return Search(method, folds, spec.objective.target.rate, ranges, trials, spec.seed)
