"""How long a user waits for help, for a refusal, and for a default job."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.product import timed_command, warm_server
from benchmarks.record import AtMost, Figure, Record


def run(record: Record) -> Iterator[Figure]:
    seconds = record.once(_commands)
    for name, limit in [("rolltune --help", 0.5), ("a refused spec", 1.5), ("a missing file", 1.5)]:
        yield Figure(f"Seconds for {name}", seconds[name], AtMost(limit))
    table = record.table("mammography")
    job, title = record.once(_default_job, table), "Seconds for a default job on mammography"
    yield Figure(f"{title}, warm, to its first trial", job["first_trial_s"], AtMost(8))
    yield Figure(f"{title}, warm, to its result", job["seconds"], AtMost(30))
    for executor in ("ray", "local"):
        seconds = record.once(_default_command, table, executor)
        yield Figure(f"{title}, cold, with --executor {executor}", seconds, None)


def _commands() -> dict[str, float]:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        commands = {
            "rolltune --help": (0, "--help"),
            "a refused spec": (2, "tune", file.name, "--label", "y", "--methods", "rol"),
            "a missing file": (2, "tune", "missing.csv", "--label", "y"),
        }
        return {
            name: median(timed_command(*words, status=status)[0] for _ in range(5))
            for name, (status, *words) in commands.items()
        }


def _default_job(table: Path) -> dict[str, float]:
    with warm_server() as server:
        jobs = [server.run({"dataset": server.upload(table), "split": {}}) for _ in range(3)]
    return {key: median(getattr(job, key) for job in jobs) for key in ("first_trial_s", "seconds")}


def _default_command(table: Path, executor: str) -> float:
    flags = "--label", "label", "--executor", executor
    return median(timed_command("tune", table, *flags)[0] for _ in range(3))
