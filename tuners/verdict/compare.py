"""Is a method better than its baselines? A paired Bayesian bootstrap of the test rows."""

import math
from collections.abc import Collection, Mapping

import numpy as np
from scipy.special import ndtri

from rolltune.roll.roc.weights import within_class
from rolltune.tuners.methods import BASELINE, METHODS, OWN_LOSS
from rolltune.tuners.results import CURRENT_MODEL, LEAST_DIFFERENCE, Comparison, Verdict
from rolltune.tuners.spec import Objective
from rolltune.tuners.verdict.bootstrap import Sample, draw_metric, widened

_LEVEL, _POWER = 0.95, 0.8
_DRAWS, _DRAWS_IN_A_TAIL = 4000, 10
# Four pseudo-rows: caught by both, by either alone, and by neither. Without them, a few positives
# that two methods happen to treat alike would give an interval of no width.
_PSEUDO_WEIGHT = 0.5
_PSEUDO_DIFFERENCES = np.array([0, 1, -1, 0])


def compare_all(
    scores: Mapping[str, np.ndarray],
    positive: np.ndarray,
    objective: Objective,
    *,
    seed: int,
    groups: np.ndarray | None = None,
    stakes: np.ndarray | None = None,
    can_compare: bool = True,
    widening: float = 1,
    positives: int | None = None,
) -> list[Comparison]:
    """Compare each method with its baselines. Bonferroni's correction gives joint 95% intervals.

    `stakes` are as in `Rows`.
    `positives` counts those of the table that the test rows were drawn from, if there is one.
    """
    pairs, comparisons, weights = _pairs(scores), [], within_class(stakes, positive)
    for method, baseline in pairs:
        sample = Sample(np.array([scores[method], scores[baseline]]), positive, groups, weights)
        ours, theirs = (objective.of_rows(s, positive, stakes) for s in sample.scores)
        tail = (1 - _LEVEL) / (2 * len(pairs))
        count = max(_DRAWS, math.ceil(_DRAWS_IN_A_TAIL / tail))
        bounds = np.quantile(difference_draws(sample, objective, count, seed), [tail, 1 - tail])
        low, high = widened(ours - theirs, bounds, widening, -1)
        verdict: Verdict = "no_detectable_difference"
        if can_compare and low * high > 0:
            verdict = "better" if objective.as_loss(low) < 0 else "worse"
        more = None
        if low * high <= 0:
            growth = _growth_to_decide(ours - theirs, (high - low) / 2, tail)
            more = int(float(f"{(positives or positive.sum()) * growth:.2g}")) or None
        comparisons.append(
            Comparison(
                method=method,
                baseline=baseline,
                difference=ours - theirs,
                low=low,
                high=high,
                verdict=verdict,
                more_positives=more,
            )
        )
    return comparisons


def difference_draws(sample: Sample, objective: Objective, count: int, seed: int) -> np.ndarray:
    """`count` bootstrap draws of the first scorer's metric minus the second's."""
    if objective.metric == "fpr_at_tpr":
        mirrored = Objective(fpr=objective.target.tail)
        return -difference_draws(sample.mirrored(), mirrored, count, seed)
    if objective.metric == "auc":
        sample = sample.scarcer_as_positives()
    rng = np.random.default_rng(seed)
    draws = draw_metric(sample, objective.metric, objective.target.tail, count, rng)
    pseudo = rng.standard_gamma(_PSEUDO_WEIGHT, (count, len(_PSEUDO_DIFFERENCES)))
    total = (draws.values[0] - draws.values[1]) * draws.weight + pseudo @ _PSEUDO_DIFFERENCES
    return total / (draws.weight + pseudo.sum(axis=1))


def _growth_to_decide(difference: float, margin: float, tail: float) -> float:
    """By what share the rows must grow, for such a difference to be found with `_POWER`."""
    error = margin / -ndtri(tail)
    errors_needed = ndtri(_POWER) - ndtri(tail)
    return max((errors_needed * error / max(abs(difference), LEAST_DIFFERENCE)) ** 2 - 1, 0)


def _pairs(scored: Collection[str]) -> list[tuple[str, str]]:
    """The (method, baseline) pairs to compare, among those that were scored.

    The baselines are CSLR, the method's cross-entropy twin, and the user's current model. The
    user's own loss is also compared with ROLL's.
    """
    methods = [name for name in scored if name != CURRENT_MODEL]
    pairs = [(method, BASELINE) for method in methods if method != BASELINE]
    pairs += [(method, twin) for method in methods if (twin := METHODS[method].twin)]
    pairs += [(method, "roll") for method in methods if method == OWN_LOSS]
    pairs += [(method, CURRENT_MODEL) for method in methods]
    return [(method, baseline) for method, baseline in pairs if baseline in scored]
