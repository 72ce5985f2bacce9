"""Is a method better than its baselines? A paired Bayesian bootstrap of the test rows."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from rolltune.tuners.methods import BASELINE, METHODS
from rolltune.tuners.results import CURRENT_MODEL, Comparison, Verdict
from rolltune.tuners.spec import Objective
from rolltune.tuners.verdict.bootstrap import Sample, draw_metric

_LEVEL = 0.95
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
    can_compare: bool = True,
) -> list[Comparison]:
    """Compare each method with its baselines. Bonferroni's correction gives joint 95% intervals."""
    pairs, comparisons = _pairs(scores), []
    for method, baseline in pairs:
        sample = Sample(np.array([scores[method], scores[baseline]]), positive, groups)
        ours, theirs = (objective.measure(s[~positive], s[positive]) for s in sample.scores)
        tail = (1 - _LEVEL) / (2 * len(pairs))
        count = max(_DRAWS, math.ceil(_DRAWS_IN_A_TAIL / tail))
        low, high = np.quantile(difference_draws(sample, objective, count, seed), [tail, 1 - tail])
        low, high = min(low, ours - theirs), max(high, ours - theirs)
        verdict: Verdict = "no_detectable_difference"
        if can_compare and low * high > 0:
            verdict = "better" if objective.as_loss(low) < 0 else "worse"
        comparisons.append(
            Comparison(
                method=method,
                baseline=baseline,
                difference=ours - theirs,
                low=low,
                high=high,
                verdict=verdict,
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


def _pairs(scored: Collection[str]) -> list[tuple[str, str]]:
    """The (method, baseline) pairs to compare, among those that were scored.

    The baselines are CSLR, the method's cross-entropy twin, and the user's current model.
    """
    methods = [name for name in scored if name != CURRENT_MODEL]
    pairs = [(method, BASELINE) for method in methods if method != BASELINE]
    pairs += [(method, twin) for method in methods if (twin := METHODS[method].twin)]
    pairs += [(method, CURRENT_MODEL) for method in methods]
    return [(method, baseline) for method, baseline in pairs if baseline in scored]
