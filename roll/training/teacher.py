"""A teacher: a stronger model's out-of-fold probabilities, to learn from in place of the labels.

ROLL overfits the few labels near its threshold. With a teacher, each row counts as a positive with
weight p and as a negative with weight 1 - p, which removes most of that noise. The teacher sees
only its student's training rows.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from rolltune.roll.roc.weights import drawn_by_weight
from rolltune.roll.training.batches import Batches, batch_limits, draw_batches, training_batches
from rolltune.roll.training.boosting import boost
from rolltune.roll.training.inputs import Context, TrainingRows, once_per_rows
from rolltune.roll.training.linear_start import (
    held_out_linear_scores,
    inner_folds,
    subsample,
)
from rolltune.roll.training.shared_setup import USUAL_STEPS, Setup
from rolltune.roll.training.stacking import calibration

_TREES = {
    "learning_rate": 0.1,
    "num_leaves": 8,
    "min_data_in_leaf": 10,
    "lambda_l2": 5,
    "feature_fraction_bynode": 0.4,
    "max_bin": 63,
}
_ROUNDS, _PATIENCE = 200, 10
_MOST_COLUMNS_PER_TREE = 100
# The labels keep this share, so that a student can still learn what its teacher missed.
_OWN_LABEL = 0.15


@once_per_rows
def teachers_probabilities(rows: TrainingRows, context: Context) -> np.ndarray:
    """Boosted trees and logistic regression, stacked. With too few rows for folds, the labels."""
    if not len(masks := inner_folds(rows, context)):
        return rows.positive.astype(np.float64)
    settings = _TREES | {
        "feature_fraction": min(_MOST_COLUMNS_PER_TREE / rows.features.shape[1], 1)
    }
    by_trees = np.zeros(len(rows))
    for mask in masks:
        known, new = subsample(rows.take(mask), context), rows.take(~mask)
        watched = subsample(new, context)
        booster = boost(replace(known, watched=watched), context, settings, _ROUNDS, _PATIENCE)
        by_trees[~mask] = booster.predict(new.features, raw_score=True, num_threads=context.threads)
    by_line = held_out_linear_scores(rows, context)
    scores = np.column_stack([by_trees, by_line.clip(*np.quantile(by_line, [0.002, 0.998]))])
    *weights, bias = calibration(scores.T, rows.positive, rows.within_class)
    return (1 - _OWN_LABEL) * expit(scores @ weights + bias) + _OWN_LABEL * rows.positive


@once_per_rows
def taught_batches(rows: TrainingRows, context: Context) -> Batches:
    """Batches shaped as `training_batches`, in which a row may stand for either class."""
    return _redrawn(rows, context, training_batches(rows, context))


def batches_for(rows: TrainingRows, context: Context, setup: Setup) -> Batches:
    """The batches of a training run. Only the usual ones are kept, since others can be large."""
    if setup.steps == USUAL_STEPS:
        return (taught_batches if setup.is_taught else training_batches)(rows, context)
    limits = batch_limits(context.target)
    batches = draw_batches(rows.positive, limits, setup.steps, context.seed, rows.within_class)
    return _redrawn(rows, context, batches) if setup.is_taught else batches


def _redrawn(rows: TrainingRows, context: Context, like: Batches) -> Batches:
    (steps, size), rng = like.rows.shape, np.random.default_rng(context.seed)
    classes = drawn_classes(rows, context, steps * like.negatives, steps * (size - like.negatives))
    drawn = [rng.permutation(members).reshape(steps, -1) for members in classes]
    return Batches(np.hstack(drawn), like.negatives)


def drawn_classes(
    rows: TrainingRows, context: Context, negatives: int, positives: int
) -> list[np.ndarray]:
    """So many rows to stand for each class. Systematic sampling adds almost no noise."""
    chances = teachers_probabilities(rows, context)
    weights = 1 if rows.within_class is None else rows.within_class
    return [
        drawn_by_weight(weights * (1 - chances), negatives),
        drawn_by_weight(weights * chances, positives),
    ]
