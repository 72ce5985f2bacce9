"""From a file to typed columns, against pandas; and the memory that predicting takes."""

import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.record import AtMost, Figure, Record
from benchmarks.tables import ONE_SPLIT, made_up_rows
from rolltune.roll.data.columns.inference import understand
from rolltune.roll.data.readers import read_batches, read_table
from rolltune.tuners import tune

_FEW, _MANY, _REPEATS = 100_000, 1_000_000, 3
_DIALECTS = {"numbers": {}, "mixed": {}, "decimal commas": {"sep": ";", "decimal": ","}}


def run(record: Record) -> Iterator[Figure]:
    for kind in _DIALECTS:
        found = record.once(_readings, kind)
        (ours, memory), (theirs, _), (few, few_memory) = (
            found["ours"],
            found["pandas"],
            found["few"],
        )
        detail = f"{ours:.2f} s against {theirs:.2f} s"
        yield Figure(
            f"Reading {_MANY:,} rows, {kind}: over pandas", ours / theirs, AtMost(2), detail
        )
        yield Figure(f"Ten times the rows, {kind}: time", ours / few, AtMost(12))
        detail = f"{memory:.0f} MB against {few_memory:.0f} MB"
        yield Figure(f"Ten times the rows, {kind}: memory", memory / few_memory, AtMost(12), detail)
        yield Figure(f"Predicting on them, {kind}: added MB", found["predict"][1], None)


def _readings(kind: str) -> dict[str, list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few.csv"), Path(folder, "many.csv")
        frame = _frame(kind)
        frame.to_csv(many, index=False, **_DIALECTS[kind])
        frame[:_FEW].to_csv(few, index=False, **_DIALECTS[kind])
        cases = {"ours": (_ours, many), "pandas": (_pandas, many), "few": (_ours, few)}
        runs = [{n: _alone(*case, kind) for n, case in cases.items()} for _ in range(_REPEATS)]
        found = {name: np.median([run[name] for run in runs], axis=0).tolist() for name in cases}
        return found | {"predict": _alone(_predict, many, kind)}


def _frame(kind: str, rows: int = _MANY) -> pd.DataFrame:
    features, positive = made_up_rows(rows)
    frame = pd.DataFrame(features).add_prefix("x").assign(label=positive.astype(int))
    if kind == "mixed":
        for name in frame.columns[:10]:
            frame[name] = frame[name].astype(float).round(2).mask(frame[name] > 2)
        for name in frame.columns[10:20]:
            frame[name] = "level " + (frame[name].abs() * 9).astype(int).astype(str)
        frame["x20"] = pd.Timestamp("2024") + pd.to_timedelta((frame["x20"] * 1e7).astype(int), "s")
    return frame


def _ours(path: Path, _kind: str) -> Callable[[], object]:
    return lambda: understand(table := read_table(path), table.columns, {})


def _pandas(path: Path, kind: str) -> Callable[[], object]:
    return lambda: pd.read_csv(path, **_DIALECTS[kind])


def _predict(path: Path, kind: str) -> Callable[[], object]:
    frame = _frame(kind, 5000)
    tuned = tune(
        frame.iloc[:, :-1],
        frame["label"],
        methods="cslr",
        trials=1,
        executor="local",
        split=ONE_SPLIT,
    )
    return lambda: sum(1 for _ in tuned.models["cslr"].scored(read_batches(path), []))


def _alone(prepare: Callable, path: Path, kind: str) -> list[float]:
    """Seconds, and the megabytes added to the peak, in a new process that has done its imports."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measured, prepare, path, kind).result()


def _measured(prepare: Callable, path: Path, kind: str) -> list[float]:
    work = prepare(path, kind)
    peak, started = _peak_megabytes(), time.perf_counter()
    work()
    return [time.perf_counter() - started, _peak_megabytes() - peak]


def _peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000
