"""How much of the cores' time goes to the workers, with the MLflow mirror paused."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import psutil

from benchmarks.product import Server, cpu_seconds, warm_server
from benchmarks.record import AtLeast, Figure, Record

_CASES = [
    ("mammography", "cslr", 1024),
    ("mammography", "roll-linear", 1024),
    ("mammography", "roll", 1024),
    ("credit-default", "cslr", 1024),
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
        sweeps = [_sweep(server, spec, cores) for _ in range(2)]
    return {key: fmean(sweep[key] for sweep in sweeps) for key in ("share", "pace")}


def _sweep(server: Server, spec: dict[str, Any], cores: int) -> dict[str, float]:
    """The share is that of processor time, from the first trial seen to the last.

    The pace counts from submission, since packs that are under way have no count of their own.
    """
    (mirror,), workers = server.processes("tracking.mirror"), server.workers()

    def await_trials(count: int) -> tuple[float, float, float]:
        """Asking the API this often would itself take a share of the cores."""
        query = "SELECT state, (SELECT count(*) FROM trials WHERE job_id = jobs.id) FROM jobs"
        while True:
            state, done = database.execute(f"{query} WHERE id = ?", [job]).fetchone()
            if done >= count:
                return time.perf_counter(), sum(cpu_seconds(workers).values()), _stolen(cores)
            if state == "failed":
                raise RuntimeError(f"The job failed: {spec}")
            time.sleep(0.03)

    with server.job_database() as database:
        # Under this lock, the mirror cannot be paused while it holds one of its own.
        database.execute("BEGIN IMMEDIATE")
        mirror.suspend()
        database.rollback()
        try:
            started, job = time.perf_counter(), server.submit(spec)
            first, last = await_trials(1), await_trials(spec["trials"])
        finally:
            mirror.resume()
    server.settle()
    seconds, used, stolen = (end - start for start, end in zip(first, last, strict=True))
    return {
        "share": used / (cores * seconds - stolen),
        "pace": spec["trials"] / (last[0] - started),
    }


def _stolen(cores: int) -> float:
    """Seconds that a hypervisor has kept from these cores, and so were never given."""
    times = psutil.cpu_times(percpu=True)
    return sum(times[core].steal for core in sorted(os.sched_getaffinity(0))[:cores])
