"""The linear warm start: class-balanced logistic regression, with a cross-validated L2 penalty."""

from dataclasses import replace

import numpy as np

from rolltune.roll.scorers import ScorerPack
from rolltune.roll.scorers.narrowing import Narrowing
from rolltune.roll.training.cslr import balanced_cslr
from rolltune.roll.training.inputs import Context, TrainingRows, once_per_rows
from rolltune.roll.training.stacking import stack

_INNER_FOLDS = 3
# The L2 penalty is one of these divided by the rarer class's size, so more data weakens it.
_PRIORS = np.array([0.05, 0.005, 0.5, 3, 15])
_MOST_ROWS_OF_A_CLASS = 20_000


@once_per_rows
def linear_start(rows: TrainingRows, context: Context) -> ScorerPack:
    prior, _ = cross_validated(rows, context)
    return balanced_cslr(rows, context, np.array([prior / rows.rarer]))


@once_per_rows
def narrowed(rows: TrainingRows, context: Context) -> tuple[Narrowing, TrainingRows]:
    """Reduce wide sparse rows to a few dense inputs. Returns the reduction and the new rows."""
    linear, scores = linear_start(rows, context), held_out_linear_scores(rows, context)
    narrowing, inputs = Narrowing.fit(rows.features, linear, scores)
    return narrowing, replace(rows, features=inputs)


@once_per_rows
def held_out_linear_scores(rows: TrainingRows, context: Context) -> np.ndarray:
    """Every row's score by a model like the linear start, out of fold if there are inner folds."""
    if not len(masks := inner_folds(rows, context)):
        return linear_start(rows, context).scores(rows.features)[0]
    prior, scores = cross_validated(rows, context)
    if len(scores) < len(rows):
        scores = np.zeros(len(rows))
        for mask in masks:
            fitted = balanced_cslr(rows.take(mask), context, np.array([prior / rows.rarer]))
            scores[~mask] = np.nan_to_num(fitted.scores(rows.features[~mask])[0])
    return scores


@once_per_rows
def subsample(rows: TrainingRows, context: Context) -> TrainingRows:
    """The rows that warm starts are fitted on: all of them, unless a class is very large."""
    if max(rows.negatives, rows.positives) <= _MOST_ROWS_OF_A_CLASS:
        return replace(rows)  # A copy: see `once_per_rows`.
    rng = np.random.default_rng(context.seed)
    classes = (rng.permutation(np.flatnonzero(c)) for c in (~rows.positive, rows.positive))
    return rows.take(np.concatenate([members[:_MOST_ROWS_OF_A_CLASS] for members in classes]))


@once_per_rows
def inner_folds(rows: TrainingRows, context: Context) -> np.ndarray:
    return fold_masks(rows, context, _INNER_FOLDS)


def fold_masks(rows: TrainingRows, context: Context, folds: int) -> np.ndarray:
    """The training masks of an inner cross-validation, (folds, rows).

    The folds are stratified and keep groups together. There are none if one would lack a class.
    """
    units = np.arange(len(rows)) if rows.groups is None else rows.groups
    units = np.unique(units, return_inverse=True)[1]
    shuffled = np.random.default_rng(context.seed).permutation(units.max() + 1)
    dealt = shuffled[np.argsort(np.bincount(units, rows.positive)[shuffled] > 0, kind="stable")]
    masks = np.argsort(dealt)[units] % folds != np.arange(folds)[:, None]
    has_both = all(0 < rows.positive[~mask].sum() < np.sum(~mask) for mask in masks)
    return masks if has_both else masks[:0]


@once_per_rows
def cross_validated(rows: TrainingRows, context: Context) -> tuple[float, np.ndarray]:
    """The best of `_PRIORS` by cross-validation, and its out-of-fold scores on the subsample."""
    sample = subsample(rows, context)
    scores = np.zeros((len(_PRIORS), len(sample)))
    for mask in inner_folds(sample, context):
        fitted = balanced_cslr(sample.take(mask), context, _PRIORS / rows.rarer)
        scores[:, ~mask] = np.nan_to_num(fitted.scores(sample.features[~mask]))
    best = np.argmin(
        [
            stack(one[None], sample.positive, context.target, weights=sample.within_class)[1]
            for one in scores
        ]
    )
    return _PRIORS[best], scores[best]
