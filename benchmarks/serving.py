"""Scoring one row, by ONNX and by our own path, against version 0.1.0's `predict`."""

import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import one_row
from benchmarks.record import AtLeast, AtMost, Figure, Record, Unavailable
from rolltune.roll import load_model
from rolltune.roll.model.export.check import session_of
from rolltune.tuners import tune

_RELEASE = "0d563cf"
_TABLES = [("bank-marketing", "imbalanced"), ("card-fraud", "large"), ("sales-fraud", "large")]
_TODAYS = "cslr", "roll", "trees", "ensemble"


def run(record: Record) -> Iterator[Figure]:
    for name, folder in _TABLES:
        release_ms, models = record.once(_measured, record.table(name, folder))
        for method, found in models.items():
            title = f"{name}, {method}"
            for path, least in [("onnx", 20), ("frame", 5), ("dict", 5)]:
                detail = f"{found[path]:.3g} ms against {release_ms:.3g}"
                ratio = release_ms / found[path]
                yield Figure(f"{title}: times as fast by {path}", ratio, AtLeast(least), detail)
            rows = f"{found['rows']:,} rows"
            yield Figure(f"{title}: largest difference", found["difference"], AtMost(1e-4), rows)
            yield Figure(f"{title}: other decisions", found["flipped"], AtMost(0), rows)


def _measured(table: Path) -> tuple[float, dict[str, dict[str, float]]]:
    training, labels, new = one_row.divided(table)
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        old, today = Path(name, "old"), Path(name, "today")
        spec = {"methods": _TODAYS, "trials": one_row.TRIALS, "split": {"outer_folds": 1}}
        tune(training, labels, executor="local", **spec).save(today)
        release_ms = _under_the_release(Path(name), table, old)
        folders = {"0.1.0's roll": old / "models" / "roll"}
        folders |= {method: today / "models" / method for method in _TODAYS}
        return release_ms, {method: _figures(folder, new) for method, folder in folders.items()}


def _under_the_release(folder: Path, *arguments: Path) -> float:
    command = ["git", "archive", "--prefix=rolltune/", _RELEASE, "roll", "tuners", "service"]
    code = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True)
    if code.returncode:
        raise Unavailable(f"This is no git checkout with the commit {_RELEASE}.")
    subprocess.run(["tar", "x"], cwd=folder, input=code.stdout, check=True)
    environment = os.environ | {"PYTHONPATH": str(folder), "OMP_NUM_THREADS": "1"}
    script = [sys.executable, "-P", one_row.__file__, *arguments]
    return float(subprocess.check_output(script, env=environment).split()[-1])


def _figures(folder: Path, rows: pd.DataFrame) -> dict[str, float]:
    model = load_model(folder)
    session = session_of(model.export(folder / "model.onnx").read_bytes())
    kinds = {given.name: given.type for given in session.get_inputs()}

    def by_onnx(records: list[dict]) -> list[np.ndarray]:
        """Making the inputs is part of the time."""
        inputs = {
            name: np.array([[row[name]] for row in records], object if "string" in kind else float)
            for name, kind in kinds.items()
        }
        return session.run(None, inputs)

    records = rows.to_dict("records")
    scores, flags = by_onnx(records)
    with warnings.catch_warnings(action="ignore"):
        expected = model.decision_function(rows)
    singles = [[record] for record in records[: one_row.TIMED_ROWS]]
    return {
        "onnx": one_row.milliseconds(by_onnx, singles),
        "frame": one_row.milliseconds(model.predict, one_row.single_rows(rows)),
        "dict": one_row.milliseconds(model.predict, singles),
        "difference": float(np.abs(scores - expected).max()),
        "flipped": int(np.sum(flags != model.flags(expected))),
        "rows": len(rows),
    }
