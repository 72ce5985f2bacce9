"""Ten times the rows, and ten times the trials."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.product import warm_server
from benchmarks.record import AtMost, Figure, Record
from benchmarks.tables import FEATURES, write_made_up_table
from rolltune.tuners.searchers import SEARCHERS


def run(record: Record) -> Iterator[Figure]:
    jobs = {rows: record.once(_default_job, rows) for rows in (100_000, 1_000_000)}
    small, large = (job["seconds"] for job in jobs.values())
    detail = f"{large:.1f} s against {small:.1f} s"
    yield Figure("A default job: 1,000,000 rows over 100,000", large / small, AtMost(12), detail)
    for rows, job in jobs.items():
        limit = AtMost(4 * (4 * FEATURES * rows) / 1e9 + 1)
        yield Figure(f"A worker's peak GB at {rows:,} rows", job["peak_bytes"] / 1e9, limit)
    # The Gaussian process would take half an hour over these trials.
    for searcher in (name for name in SEARCHERS if name != "optuna-gp"):
        few, many = record.once(_sweeps, record.table("yeast3"), searcher)
        detail = f"{many:.1f} s against {few:.1f} s"
        yield Figure(f"{searcher}: 10,000 trials over 1,000", many / few, AtMost(12), detail)


def _default_job(rows: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, warm_server() as server:
        write_made_up_table(rows, table := Path(folder, "table.csv"))
        workers, peaks = server.workers(), []

        def note_peaks() -> None:
            for worker in workers:
                with suppress(OSError):
                    status = Path(f"/proc/{worker.pid}/status").read_text()
                    peaks.extend(1024 * int(kb) for kb in re.findall(r"VmHWM:\s*(\d+)", status))

        job = server.run({"dataset": server.upload(table)}, note_peaks)
    return {"seconds": job.seconds, "peak_bytes": max(peaks)}


def _sweeps(table: Path, searcher: str) -> list[float]:
    """CSLR on a small table trains fastest, which leaves the searcher's own growth most exposed."""
    with warm_server() as server:
        spec = {"dataset": server.upload(table), "methods": ["cslr"], "searcher": searcher}
        # This job imports the searcher, which would otherwise flatter the ratio.
        server.run(spec | {"trials": 8})
        server.settle()
        return [server.run(spec | {"trials": trials}).seconds for trials in (1000, 10_000)]
