"""Run the benchmarks, or go on with a run that was interrupted, and print the figures."""

import argparse
import hashlib
import signal
from importlib import import_module
from pathlib import Path

from benchmarks.record import Record, Unavailable

GROUPS = {
    "speed": (
        "loss",
        "latency",
        "sweeps",
        "cores",
        "growth",
        "width",
        "halving",
        "reading",
        "cuda",
    ),
    "search": ("profiles", "batches", "tuning", "slides"),
    "learning": ("quality", "small_tables", "long_table"),
    "deep": ("deep",),
    "judging": ("verdicts", "procedure", "money"),
    "soundness": ("noise", "promises", "weighted_promises", "monitoring", "explaining"),
    "serving": ("serving",),
    "sweeping": ("many_jobs",),
    "service": ("faults", "load", "heavy", "scale"),
}
PARTS = [part for parts in GROUPS.values() for part in parts]

_CHECKOUT = Path(__file__).parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join([*GROUPS, *PARTS])}")
    parser.add_argument("--data", type=Path, default=Path(), help="the public tables' folder")
    options = parser.parse_args()
    parts = [part for name in options.parts or ["speed"] for part in GROUPS.get(name, [name])]
    if unknown := set(parts) - set(PARTS):
        parser.error(f"There is no part {unknown.pop()!r}.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    file = _CHECKOUT / "build" / f"bench-{_source_hash()}.jsonl"
    record = Record(file, options.data)
    print("| Measure | Figure | Target | From |\n| --- | --- | --- | --- |")
    for part in parts:
        try:
            for figure in import_module(f"benchmarks.{part}").run(record):
                print(figure, flush=True)
        except Unavailable as reason:
            print(f"| {part} | skipped | | {reason} |")
    if file.exists():
        print(f"\nThe measurements are in {file}. Remove it to measure again.")


def _source_hash() -> str:
    """A run resumes only on the product that it began with."""
    digest = hashlib.sha256()
    for folder in ("roll", "tuners", "service"):
        for path in sorted((_CHECKOUT / folder).rglob("*")):
            if path.suffix in (".py", ".cpp", ".hpp"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


if __name__ == "__main__":
    main()
