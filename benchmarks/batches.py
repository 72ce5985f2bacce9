"""What batches save in rounds, and what an ask costs."""

import time
from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.functions import FUNCTIONS, Instance
from benchmarks.record import AtMost, Figure, Record
from benchmarks.solvers import TOLERANCES
from rolltune.tuners.searchers import make_searcher
from rolltune.tuners.searchers.base import Budget, Observation
from rolltune.tuners.searchers.distinct import DistinctSearcher
from rolltune.tuners.space import Range, Space

_SEEDS = range(3)
_HISTORIES = (100, 1000, 20_000)


def run(record: Record) -> Iterator[Figure]:
    rounds = record.each(rounds_needed, product(FUNCTIONS, _SEEDS, (1, 8)))
    pairs = [(rounds[*case, 1], rounds[*case, 8]) for case in product(FUNCTIONS, _SEEDS)]
    # A problem that only single points solve counts against the batches, with their every round.
    ratios = [(eight or np.inf) / one for one, eight in pairs if one]
    yield Figure(
        "Rounds with batches of 8 over those with single points, median",
        float(np.median(ratios)),
        AtMost(1 / 3),
        f"{len(ratios)} problems; within a third in {np.sum(np.array(ratios) <= 1 / 3)}",
    )
    for noisy in (False, True):
        costs = record.once(_milliseconds, noisy)
        yield Figure(
            f"Milliseconds for an ask and its tell at 10 variables{', noisy' * noisy}",
            max(costs),
            AtMost(5),
            ", ".join(f"{c:.1f} after {n:,}" for c, n in zip(costs, _HISTORIES, strict=True)),
        )


def rounds_needed(name: str, seed: int, batch: int) -> int | None:
    function = Instance(name, seed)
    budget = Budget(30 * (function.axes + 1) * batch, batch)
    searcher = _searcher(function, budget, seed)
    for rounds in range(1, int(budget.trials) // batch + 1):
        gap = _round(searcher, function, batch) - function.least
        if gap <= TOLERANCES["exact"] * function.first_gap:
            return rounds
    return None


def _milliseconds(noisy: bool) -> list[float]:
    """The mean of 200 single points, with the function's own few microseconds."""
    function = Instance("Griewank", seed=0)
    searcher, costs, told = _searcher(function, Budget(noisy=noisy), seed=0), [], 0
    for history in _HISTORIES:
        for _ in range((history - told) // 50):
            _round(searcher, function, 50)
        started, told = time.perf_counter(), history + 200
        for _ in range(200):
            _round(searcher, function, 1)
        costs.append((time.perf_counter() - started) / 200 * 1000)
    return costs


def _searcher(function: Instance, budget: Budget, seed: int) -> DistinctSearcher:
    space = Space({str(axis): Range(low=0, high=1) for axis in range(function.axes)})
    return make_searcher("dfo-tr", space, budget, seed, start=[space.at(function.start)])


def _round(searcher: DistinctSearcher, function: Instance, batch: int) -> float:
    losses = [(c, function(np.array([*c.params.values()]))) for c in searcher.ask(batch)]
    searcher.tell([Observation(*pair) for pair in losses])
    return min(loss for _, loss in losses)
