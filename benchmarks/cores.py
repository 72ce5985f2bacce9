"""How much of the cores' time goes to the workers, with the MLflow mirror paused."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.product import Server, cpu_seconds, warm_server
from benchmarks.record import AtLeast, Figure, Record

_CASES = [
    ("mammography", "cslr", 1024),
    ("mammography", "roll-linear", 1024),
    ("mammography", "roll", 1024),
    ("adult", "cslr", 256),
    ("adult", "roll", 256),
]


def run(record: Record) -> Iterator[Figure]:
    for name, method, trials in _CASES:
        two, one = (record.once(_sweeps, record.table(name), method, trials, n) for n in (2, 1))
        case = f"{name}, {trials:,} of {method}"
        yield Figure(f"{case}: workers' share of two cores", two["share"], AtLeast(0.9))
        yield Figure(
            f"{case}: two cores against one",
            two["pace"] / one["pace"],
            AtLeast(1.7),
            f"{two['pace']:.0f} against {one['pace']:.0f} trials a second",
        )


def _sweeps(table: Path, method: str, trials: int, cores: int) -> dict[str, float]:
    with warm_server(cores) as server:
        spec = {"dataset": server.upload(table), "methods": [method], "trials": trials}
        sweeps = [_sweep(server, spec, cores) for _ in range(3)]
    return {key: median(sweep[key] for sweep in sweeps) for key in ("share", "pace")}


def _sweep(server: Server, spec: dict[str, Any], cores: int) -> dict[str, float]:
    """The share is that of processor time, from the first trial seen to the last.

    The pace counts from submission, since packs that are under way have no count of their own.
    """
    (mirror,), workers = server.processes("tracking.mirror"), server.workers()
    samples: list[tuple[float, float]] = []
    ended = False

    def sample(job: dict[str, Any]) -> None:
        nonlocal ended
        if job["trials_done"] and not ended:
            samples.append((time.perf_counter(), sum(cpu_seconds(workers).values())))
            if ended := job["trials_done"] == job["trials_total"]:
                # The job waits for its link to MLflow before it ends.
                mirror.resume()

    with server.job_store_locked():
        mirror.suspend()
    started = time.perf_counter()
    try:
        server.run(spec, sample)
    finally:
        mirror.resume()
    (first, used_at_first), (last, used_at_last) = samples[0], samples[-1]
    return {
        "share": (used_at_last - used_at_first) / (last - first) / cores,
        "pace": spec["trials"] / (last - started),
    }
