"""The models' probabilities: fitted on out-of-fold scores, and checked on the test rows."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betaincinv, expit, logit

from rolltune.roll.data.columns.rows import Rows
from rolltune.roll.drift.summarising import weights_of
from rolltune.roll.model.blend import Blend
from rolltune.roll.model.probability_curve import ProbabilityCurve
from rolltune.roll.model.valued import Valued, unvalued, without_value
from rolltune.roll.training.probabilities import fit_curve
from rolltune.tuners.jobs.candidates import Candidates
from rolltune.tuners.jobs.judging import Judged
from rolltune.tuners.preparation.prepare import PreparedJob
from rolltune.tuners.results import ReliabilityBin
from rolltune.tuners.scheduling.scheduler import Scheduler
from rolltune.tuners.scheduling.tuning import Tuning
from rolltune.tuners.worker.tasks import Fitted

_FEWEST_BINS, _MOST_BINS = 3, 10
# A bin's count of positives should have this variance, to be known to about a third.
_VARIANCE_IN_A_BIN = 8


def delivered_curve(
    job: PreparedJob, tuning: Tuning, delivered: Candidates, method: str
) -> ProbabilityCurve:
    """The curve of a delivered model, at the table's own share of positives."""
    table = job.problem.table
    assert table is not None
    has_no_test = job.has_test_table or job.problem.outer is not None
    is_known = ~np.isin(table.numbers, [] if has_no_test else job.test.numbers)
    return _curve(tuning, delivered, method, table, is_known)


def reliability(
    job: PreparedJob, scheduler: Scheduler, judged: Judged, method: str
) -> list[ReliabilityBin]:
    """Each outer fold's rows get the probabilities of that fold's own model and curve."""
    outer, probabilities = job.problem.outer, np.empty(len(judged.rows))
    for number, part in judged.parts.items():
        if outer is None:
            curve = delivered_curve(job, scheduler.delivered, part.models, method)
        else:
            is_known = ~np.isin(np.arange(len(outer.rows)), outer.splits[number].test)
            curve = _curve(scheduler.outer[number], part.models, method, outer.rows, is_known)
        features = judged.rows.features.take(part.positions)
        scores = without_value(part.models.predictors[method], features, part.scores[method])
        probabilities[part.positions] = curve.probabilities(scores)
    return list(reliability_bins(probabilities, judged.rows.positive, weights_of(judged.rows)))


def reliability_bins(
    probabilities: np.ndarray, positive: np.ndarray, weights: np.ndarray
) -> Iterator[ReliabilityBin]:
    """Bins that are equally informative, lowest first. Equal probabilities share a bin."""
    _, ranks = np.unique(probabilities, return_inverse=True)
    variances = np.bincount(ranks, weights * probabilities * (1 - probabilities))
    in_rows = variances.sum() / weights[positive].mean()
    count = int(np.clip(in_rows / _VARIANCE_IN_A_BIN, _FEWEST_BINS, _MOST_BINS))
    middles = (variances.cumsum() - variances / 2) / variances.sum()
    bins = np.minimum(middles * count, count - 1).astype(int)[ranks]
    for inside in (bins == number for number in np.unique(bins)):
        low, high = _interval(weights, inside, positive)
        yield ReliabilityBin(
            rows=int(inside.sum()),
            probability=float(np.average(probabilities[inside], weights=weights[inside])),
            observed=float(np.average(positive[inside], weights=weights[inside])),
            low=low,
            high=high,
        )


def _interval(weights: np.ndarray, inside: np.ndarray, positive: np.ndarray) -> tuple[float, float]:
    """The exact 95% interval of a bin's share of positives, on each class's effective count."""
    counts, sizes = [], []
    for members in (positive, ~positive):
        own = weights[inside & members]
        sizes.append(np.average(own, weights=own) if len(own) else weights[members].mean())
        counts.append(own.sum() / sizes[-1])
    (hits, misses), shift = counts, np.log(sizes[0] / sizes[1])
    low = betaincinv(hits, misses + 1, 0.025) if hits else 0
    high = betaincinv(hits + 1, misses, 0.975) if misses else 1
    return float(expit(logit(low) + shift)), float(expit(logit(high) + shift))


def _curve(
    tuning: Tuning, models: Candidates, method: str, table: Rows, is_known: np.ndarray
) -> ProbabilityCurve:
    """`is_known` marks the rows of `table` that are outside this tuning's test."""
    rows, scores = tuning.problem.rows, out_of_fold_scores(tuning, models, method)
    scored = np.isfinite(scores)
    curve = fit_curve(scores[scored], rows.positive[scored], weights_of(rows)[scored])
    if rows.times is not None:
        # The folds are whole periods, and the latest that have both classes.
        return curve
    # The calibration rows are of one class, so the tuning rows have too few of it.
    return curve.at(
        float(np.average(table.positive[is_known], weights=weights_of(table)[is_known]))
    )


def out_of_fold_scores(tuning: Tuning, models: Candidates, method: str) -> np.ndarray:
    def of(name: str) -> np.ndarray:
        scores = tuning.fitted()[name].curve_scores
        assert scores is not None
        return scores

    predictor, ending = models.predictors[method], tuning.searches[method].ending
    if isinstance(blend := unvalued(predictor), Blend) and isinstance(ending, Fitted):
        scores = blend.combined([*map(of, tuning.members[method].used_by(ending))])
    else:
        scores = of(method)
    return predictor.log_odds(scores) if isinstance(predictor, Valued) else scores
