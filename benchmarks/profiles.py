"""How many test functions each solver solves with 30 (n + 1) evaluations."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.functions import FUNCTIONS
from benchmarks.pictures import picture
from benchmarks.record import AtLeast, Figure, Record
from benchmarks.solvers import SOLVERS, TOLERANCES, solve

_SEEDS = range(3)
_OURS = "DFO-TR"


def run(record: Record) -> Iterator[Figure]:
    solved = record.each(solve, product(SOLVERS, FUNCTIONS, TOLERANCES, _SEEDS))

    def costs(solver: str, kind: str) -> np.ndarray:
        """In units of n + 1 evaluations, and infinite for a problem that was not solved."""
        return np.array(
            [
                (solved[solver, name, kind, seed] or np.inf) / (len(function.minimiser) + 1)
                for (name, function), seed in product(FUNCTIONS.items(), _SEEDS)
            ]
        )

    with picture(record.picture("profiles"), panels=len(TOLERANCES)) as panels:
        budgets = np.arange(0, 30.1, 0.5)
        for panel, (kind, tolerance) in zip(panels, TOLERANCES.items(), strict=True):
            for solver in SOLVERS:
                shares = (costs(solver, kind)[:, None] <= budgets).mean(axis=0)
                panel.plot(budgets, shares, label=solver, linewidth=2.5 if solver == _OURS else 1.2)
            title = f"{kind}, to {tolerance:g} of the first gap"
            panel.set(title=title, xlabel="evaluations / (n + 1)", ylim=(0, 1))
        panels[0].set_ylabel("share solved")

    for kind in TOLERANCES:
        counts = {solver: int(np.isfinite(costs(solver, kind)).sum()) for solver in SOLVERS}
        ours = counts.pop(_OURS)
        yield Figure(
            f"Solved of {len(FUNCTIONS) * len(_SEEDS)}: {kind}",
            ours,
            AtLeast(max(counts.values()) + (kind != "exact")),
            ", ".join(f"{solver} {count}" for solver, count in counts.items()),
        )
