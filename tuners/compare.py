"""Is a method better than the baseline? A paired Bayesian bootstrap of the test rows."""

from collections.abc import Mapping

import numpy as np

from rolltune.tuners.methods import BASELINE
from rolltune.tuners.results import Comparison, Verdict
from rolltune.tuners.spec import Objective

_LEVEL = 0.95
_DRAWS = 4000
_WEIGHTS_AT_ONCE = 1 << 20
# Four pseudo-rows: caught by both, by either alone, and by neither. Without them, a few positives
# that two methods happen to treat alike would give an interval of no width.
_PSEUDO_WEIGHT = 0.5
_PSEUDO_DIFFERENCES = np.array([0, 1, -1, 0])


def compare_to_baseline(
    scores: Mapping[str, np.ndarray],
    positive: np.ndarray,
    objective: Objective,
    *,
    seed: int,
    can_compare: bool = True,
) -> list[Comparison]:
    """Compare each method with the baseline, by intervals that all hold together (Bonferroni)."""
    rivals = [method for method in scores if method != BASELINE] if BASELINE in scores else []
    comparisons = []
    for method in rivals:
        pair = scores[method], scores[BASELINE]
        ours, theirs = (objective.measure(s[~positive], s[positive]) for s in pair)
        draws = _difference_draws(pair, positive, objective, np.random.default_rng(seed))
        tail = (1 - _LEVEL) / (2 * len(rivals))
        low, high = np.quantile(draws, [tail, 1 - tail])
        low, high = min(low, ours - theirs), max(high, ours - theirs)
        verdict: Verdict = "no_detectable_difference"
        if can_compare and low * high > 0:
            verdict = "better" if objective.as_loss(low) < 0 else "worse"
        comparisons.append(
            Comparison(
                method=method,
                baseline=BASELINE,
                difference=ours - theirs,
                low=low,
                high=high,
                verdict=verdict,
            )
        )
    return comparisons


def _difference_draws(
    pair: tuple[np.ndarray, np.ndarray],
    positive: np.ndarray,
    objective: Objective,
    rng: np.random.Generator,
) -> np.ndarray:
    """The first's metric less the second's, under Dirichlet weights within each class."""
    # A TPR target is an FPR target with the classes swapped and the scores negated.
    mirrored = objective.metric == "fpr_at_tpr"
    sign, positive = (-1, ~positive) if mirrored else (1, positive)
    scores = sign * np.stack(pair)
    lumps, counts = _lump_low_negatives(scores[:, ~positive], objective)
    first, second = map(_Ranking, lumps, scores[:, positive])
    differences = []
    at_once = max(1, _WEIGHTS_AT_ONCE // (len(counts) + positive.sum()))
    for start in range(0, _DRAWS, at_once):
        draws = min(at_once, _DRAWS - start)
        negatives = rng.standard_gamma(counts, (draws, len(counts)))
        negatives /= negatives.sum(axis=1, keepdims=True)
        positives = rng.standard_exponential((draws, np.sum(positive)))
        pseudo = rng.standard_gamma(_PSEUDO_WEIGHT, (draws, len(_PSEUDO_DIFFERENCES)))
        gain = first.credit(negatives, objective) - second.credit(negatives, objective)
        total = (positives * gain).sum(axis=1) + pseudo @ _PSEUDO_DIFFERENCES
        differences.append(total / (positives.sum(axis=1) + pseudo.sum(axis=1)))
    return sign * np.concatenate(differences)


def _lump_low_negatives(scores: np.ndarray, objective: Objective) -> tuple[np.ndarray, np.ndarray]:
    """Merge the negatives that both methods score far below any threshold that a draw can set.

    Their weights only count as a sum, which is one Gamma draw. scores: (2, negatives).
    Returns the scores of the rows that are left, and how many rows each stands for.
    """
    rows = scores.shape[1]
    reach = rows if objective.metric == "auc" else int(2 * objective.target.tail * rows) + 100
    cut = np.sort(scores, axis=1)[:, [max(0, rows - reach)]]
    kept = scores[:, (scores >= cut).any(axis=0)]
    counts = np.append(np.ones(kept.shape[1]), rows - kept.shape[1])
    return np.hstack([kept, np.full((2, 1), -np.inf)]), counts


class _Ranking:
    """Where each positive stands among the negatives. Every metric is a mean over the positives."""

    def __init__(self, negatives: np.ndarray, positives: np.ndarray) -> None:
        self._order = np.argsort(-negatives)
        self._above = np.searchsorted(-negatives[self._order], -positives, side="left")
        self._not_below = np.searchsorted(-negatives[self._order], -positives, side="right")

    def credit(self, weights: np.ndarray, objective: Objective) -> np.ndarray:
        """Each positive's part in the metric, (draws, positives), given the negatives' weights."""
        mass = np.zeros((len(weights), len(self._order) + 1))
        np.cumsum(weights[:, self._order], axis=1, out=mass[:, 1:])
        fpr_to_catch = mass[:, self._not_below]
        if objective.metric == "auc":
            return 1 - (fpr_to_catch + mass[:, self._above]) / 2
        if objective.metric == "pauc":
            return np.maximum(0, 1 - fpr_to_catch / objective.target.tail)
        return (fpr_to_catch <= objective.target.tail).astype(float)
