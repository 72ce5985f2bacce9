"""`ROLLLoss` against `BCEWithLogitsLoss`, forward and backward."""

import statistics
import timeit
from collections.abc import Iterator

import torch

from benchmarks.record import AtMost, Figure, Record
from rolltune.roll import ROLLLoss


def run(record: Record) -> Iterator[Figure]:
    for models, rows in [(64, 256), (64, 4096), (1, 1_000_000)]:
        seconds = record.once(_measure, models, rows)
        yield Figure(
            f"ROLLLoss over BCEWithLogitsLoss, {models} x {rows:,}",
            seconds["roll"] / seconds["bce"],
            AtMost(2),
            f"{seconds['roll'] * 1e6:,.0f} against {seconds['bce'] * 1e6:,.0f} microseconds",
        )


def _measure(models: int, rows: int) -> dict[str, float]:
    """Median seconds a call, over turns that alternate, with torch's default threads."""
    generator = torch.Generator().manual_seed(0)
    labels = (torch.rand(rows, generator=generator) < 0.1).float()
    scores = (torch.randn(models, rows, generator=generator) + 2 * labels).requires_grad_()
    targets = labels.expand(models, rows).contiguous()
    roll, bce = ROLLLoss(fpr=0.01), torch.nn.BCEWithLogitsLoss()
    calls = {
        "roll": lambda: torch.autograd.grad(roll(scores, labels).sum(), scores),
        "bce": lambda: torch.autograd.grad(bce(scores, targets), scores),
    }
    number = max(5, 5_000_000 // (models * rows))
    turns = [
        {n: timeit.timeit(call, number=number) for n, call in calls.items()} for _ in range(21)
    ]
    return {name: statistics.median(turn[name] for turn in turns) / number for name in calls}
