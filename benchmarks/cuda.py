"""On a GPU: a pack of 256 configurations against a loop over them."""

import time
from collections.abc import Iterator

import numpy as np
import torch

from benchmarks.record import AtLeast, Figure, Record, Unavailable
from benchmarks.tables import made_up_rows
from rolltune.roll.fitting.roll import roll
from rolltune.roll.roc.target import Target
from rolltune.roll.training.inputs import Context, TrainingRows

_PACK, _LOOPED = 256, 16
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
