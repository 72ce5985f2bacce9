"""On a GPU: a pack of 256 configurations against a loop over them, and `roll-deep` against CPUs."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from benchmarks.record import AtLeast, Figure, Record, Unavailable
from benchmarks.tables import made_up_rows
from rolltune.roll.fitting.deep import roll_deep
from rolltune.roll.fitting.roll import roll
from rolltune.roll.roc.target import Target
from rolltune.roll.training.inputs import Context, TrainingRows
from rolltune.roll.training.threads import torch_threads

_PACK, _LOOPED = 256, 16
# A default job has this many trials.
_DEEP_TRIALS, _DEEP_PACK, _CORES = 48, 4, 16
_USUAL = {"kernel": "logistic", "bandwidth_rule": "silverman", "cross_entropy": 0, "pull": 15}


def run(record: Record) -> Iterator[Figure]:
    if not torch.cuda.is_available():
        raise Unavailable("There is no CUDA device.")
    for fit in ("linear", "network"):
        seconds = record.once(pack_and_loop, fit, "cuda")
        yield Figure(
            f"{torch.cuda.get_device_name()}, {fit}: a pack of {_PACK} against a loop",
            seconds["loop"] / seconds["pack"],
            AtLeast(50),
            f"{seconds['pack']:.2f} s against {seconds['loop']:.1f} s",
        )
    table, cores = record.table("brfss-heart", "large"), min(_CORES, len(os.sched_getaffinity(0)))
    on_gpu, on_cpus = (record.once(deep_fold, table, *on) for on in (("cuda", 1), ("cpu", cores)))
    yield Figure(
        f"{torch.cuda.get_device_name()}: roll-deep on brfss-heart, against {cores} cores",
        on_cpus / on_gpu,
        AtLeast(10),
        f"{on_gpu:.1f} s against {on_cpus:.1f} s",
    )


def deep_fold(table: Path, device: str, threads: int) -> float:
    """The seconds for one fold of a default job: its warm start, trials and validation."""
    frame = pd.read_csv(table).sample(frac=1, random_state=0)
    positive = frame.pop("label").to_numpy() == 1
    features = np.ascontiguousarray(pd.get_dummies(frame), np.float32)
    cut, context = 2 * len(frame) // 3, Context(device=device, threads=threads)
    sizes = {"bandwidth_scale": 1, "train_fpr": 0.04, "width": 256, "steps": 60}
    trials = [_USUAL | sizes | {"lr": rate} for rate in np.geomspace(1e-5, 3e-3, _DEEP_TRIALS)]
    # The scheduler gives a GPU half a round of this table at a time, and a CPU one trial.
    pack = 1 if device == "cpu" else _DEEP_PACK
    with torch_threads(threads):
        roll_deep(TrainingRows(features[:200], positive[:200]), context, trials[:1])
        rows, started = TrainingRows(features[:cut], positive[:cut]), time.perf_counter()
        for first in range(0, len(trials), pack):
            roll_deep(rows, context, trials[first : first + pack]).quick_scores(features[cut:])
        return time.perf_counter() - started


def pack_and_loop(fit_name: str, device: str) -> dict[str, float]:
    """The loop's pace is taken from its first few. A fit ends by waiting for its weights."""
    fit = getattr(roll, fit_name)
    inputs = TrainingRows(*made_up_rows(100_000)), Context(Target("fpr", 0.01), device=device)
    ranges = np.log([[0.05, 0.0025, 1e-4], [10, 0.16, 0.3]])
    configurations = [
        _USUAL | {"bandwidth_scale": scale, "train_fpr": fpr, "lr": rate}
        for scale, fpr, rate in np.exp(np.random.default_rng(0).uniform(*ranges, (_PACK, 3)))
    ]

    def timed(packs: list[list[dict]]) -> float:
        fit(*inputs, packs[0])
        started = time.perf_counter()
        for pack in packs:
            fit(*inputs, pack)
        return (time.perf_counter() - started) / sum(map(len, packs)) * _PACK

    return {"pack": timed([configurations]), "loop": timed([[c] for c in configurations[:_LOOPED]])}
