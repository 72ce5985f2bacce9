"""What the best model would do with either kind of threshold, at its target and at others."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from rolltune.roll.roc.target import Target
from rolltune.roll.roc.thresholds import guaranteed_rank
from rolltune.tuners.jobs.candidates import Candidates
from rolltune.tuners.jobs.judging import Judged
from rolltune.tuners.results import OperatingPoint
from rolltune.tuners.spec import ThresholdKind
from rolltune.tuners.verdict.figures import flagged_rate

_TAIL_FACTORS = 0.1, 0.5, 2, 5


def operating_points(
    method: str, delivered: Candidates, judged: Judged, units: int
) -> list[OperatingPoint]:
    """`units` counts the limited class's independent rows that the delivered models tuned on."""
    own, rows = delivered.spec.objective.target, len(delivered.unseen[method])
    tails = (own.tail * factor for factor in _TAIL_FACTORS)
    tails = (tail for tail in tails if 1 / (rows + 1) <= tail <= 0.5)
    rates = (float(f"{tail if own.kind == 'fpr' else 1 - tail:.12g}") for tail in tails)
    targets = (replace(own, rate=rate) for rate in sorted([own.rate, *rates]))
    return [point for t in targets for point in _points(method, t, delivered, judged, units)]


def _points(
    method: str, target: Target, delivered: Candidates, judged: Judged, units: int
) -> Iterator[OperatingPoint]:
    def point(kind: ThresholdKind, threshold: Callable[[Candidates], float]) -> OperatingPoint:
        flags, rows = np.empty(len(judged.rows), bool), judged.rows
        for part in judged.parts.values():
            flags[part.positions] = part.scores[method].astype(np.float64) > threshold(part.models)
        return OperatingPoint(
            kind=kind,
            rate=target.rate,
            threshold=threshold(delivered),
            test_positives=flagged_rate(flags, rows, rows.positive),
            test_negatives=flagged_rate(flags, rows, ~rows.positive),
        )

    if (like := delivered.threshold(method, target)).has_margin:
        yield point("guaranteed", lambda models: models.threshold(method, target, like).value)
    elif not len(delivered.calibration) and (stricter := _with_margin(target, delivered, units)):
        estimate = point("guaranteed", lambda models: models.on_average(method, stricter))
        yield estimate.model_copy(update={"threshold": None})
    yield point("average", lambda models: models.on_average(method, target))


def _with_margin(target: Target, delivered: Candidates, units: int) -> Target | None:
    """The rate that a guaranteed threshold would deliver on average, if the table allows one."""
    spec = delivered.spec
    if delivered.weights is not None:
        return None
    rows = math.ceil(units * (spec.split.calibration_fraction or 0))
    if (rank := guaranteed_rank(rows, target.tail, spec.threshold.confidence)) is None:
        return None
    right = rank / (rows + 1)
    return replace(target, rate=right if target.limits_positives else 1 - right)
