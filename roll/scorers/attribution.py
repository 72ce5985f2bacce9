"""Dividing a scorer's score among its features: each one's part of the score less a base."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rolltune.roll.data.columns.features import Matrix
from rolltune.roll.scorers import ScorerPack
from rolltune.roll.scorers.deep import DeepPack
from rolltune.roll.scorers.embedding import EMBEDDED
from rolltune.roll.scorers.narrowing import NarrowedPack
from rolltune.roll.scorers.trees import TreePack

# An estimate from scores alone tries as many orders as fit in this many scorings, but two or more.
_SCORINGS = 96


class Contributions(NamedTuple):
    """`values` has a row for each scored row. It sums to that row's score less `base`."""

    values: csr_array
    base: float


class Turn(NamedTuple):
    """A model's `number` among a bag's `members`. They divide the orders among themselves."""

    number: int
    members: int


ALONE = Turn(0, 1)


def attribute(
    scorer: ScorerPack,
    features: Matrix,
    reference: np.ndarray,
    groups: np.ndarray,
    turn: Turn = ALONE,
) -> Contributions:
    """A single model's contributions, (rows, width), against an average row.

    reference: (width,), that row.
    groups: (width,), a number for each feature. Only the sum over a group has a meaning.
    """
    if isinstance(scorer, NarrowedPack):
        return _of_narrowed(scorer, features, reference, groups, turn)
    if scorer.kind == "linear":
        return _of_linear(scorer, features, reference)
    if isinstance(scorer, TreePack):
        return _of_trees(scorer, features)
    if scorer.kind in ("network", EMBEDDED):
        return _by_integrated_gradients(scorer, features, reference)
    return by_sampled_orders(scorer, features, reference, groups, turn)


def shared_out(totals: np.ndarray, parts: csr_array, *, is_linear: bool) -> csr_array:
    """Divide the contributions of a feature that is a sum, (rows,), among its `parts`.

    That is exact in a linear model. In any other, parts that nearly cancel would be magnified
    without limit, so only those on the side of their sum get a share.
    """
    if not is_linear:
        parts = _scaled(parts, np.where(parts.sum(axis=1) < 0, -1.0, 1.0)).maximum(0)
    sums = parts.sum(axis=1)
    shared = _scaled(parts, totals / np.where(sums == 0, np.inf, sums))
    # Trees credit a feature even where it is at its average. No part stands out then.
    rows = np.flatnonzero((sums == 0) & (totals != 0))
    return shared + csr_array((totals[rows], (rows, np.zeros_like(rows))), shape=parts.shape)


def _scaled(matrix: csr_array, factors: np.ndarray) -> csr_array:
    return csr_array(matrix.multiply(factors[:, None]))


def _of_linear(scorer: ScorerPack, features: Matrix, reference: np.ndarray) -> Contributions:
    weights, bias = (scorer.weights[name][0].astype(np.float64) for name in ("linear", "bias"))
    # Sparse columns are 0 in the reference, so their contributions stay sparse.
    repeated = csr_array(np.ones((features.shape[0], 1))) @ csr_array(reference[None])
    values = csr_array(features, dtype=np.float64) - repeated
    values.data *= weights[values.indices]
    return Contributions(values, float(weights @ reference + bias))


def _of_trees(scorer: TreePack, features: Matrix) -> Contributions:
    """TreeSHAP, whose base is the mean score of the training rows."""
    values = csr_array(scorer.booster.predict(features, pred_contrib=True, num_threads=1))
    return Contributions(values[:, :-1], float(values[0, -1]))


def _by_integrated_gradients(
    scorer: ScorerPack, features: np.ndarray, reference: np.ndarray
) -> Contributions:
    """Integrated gradients, which for one hidden layer have a closed form.

    Along the straight path from the reference, a rectified unit's mean slope is its rise over its
    input's. An embedding's ramps move along that path as features of their own.
    """
    weights = {name: w[0].astype(np.float64) for name, w in scorer.weights.items()}
    inputs, width = np.vstack([reference, features]), len(reference)
    if is_embedded := scorer.kind == EMBEDDED:
        owners = scorer.weights["ramp_column"][0]
        low, high = weights["ramp_low"], weights["ramp_high"]
        ramps = ((inputs[:, owners] - low) / (high - low)).clip(0, 1) - weights["ramp_centre"]
        inputs = np.hstack([inputs, ramps @ weights["projection"]])
    units = inputs @ weights["hidden"].T + weights["hidden_bias"]
    runs, rises = units[1:] - units[0], units[1:].clip(min=0) - units[0].clip(min=0)
    slopes = np.where(runs == 0, units[0] > 0, rises / np.where(runs == 0, 1, runs))
    gradients = weights["linear"] + (slopes * weights["output"]) @ weights["hidden"]
    values = (gradients * (inputs[1:] - inputs[0]))[:, :width]
    if is_embedded:
        of_ramps = (gradients[:, width:] @ weights["projection"].T) * (ramps[1:] - ramps[0])
        np.add.at(values.T, owners, of_ramps.T)
    base = weights["linear"] @ inputs[0] + weights["output"] @ units[0].clip(min=0)
    return Contributions(csr_array(values), float(base + weights["bias"]))


def by_sampled_orders(
    scorer: ScorerPack,
    features: Matrix,
    reference: np.ndarray,
    groups: np.ndarray,
    turn: Turn = ALONE,
) -> Contributions:
    """Shapley values from scores alone: what each group adds as the reference becomes the row.

    An order and its reverse are exact for effects of one or two groups. Every row gets the same
    orders, so its reasons do not depend on the other rows.
    """
    features = features if isinstance(features, np.ndarray) else features.toarray()
    reference = reference.astype(features.dtype)
    ends, base = scorer.scores(features)[0], np.float64(scorer.scores(reference[None])[0, 0])
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    values, rng = np.zeros(features.shape), np.random.default_rng(turn.number)
    orders = -(-max(_SCORINGS // (2 * len(members)), 2) // turn.members)
    # The steps between the ends need not be exact, and float32 is twice as fast.
    rough_scores = scorer.scores
    if isinstance(scorer, DeepPack):
        rough_scores = partial(scorer.scores, precision=np.float32)
    for _ in range(orders):
        order = [members[n] for n in rng.permutation(len(members))]
        for *steps, last in (order, order[::-1]):
            mixed, before = np.tile(reference, (len(features), 1)), base
            for step in steps:
                mixed[:, step] = features[:, step]
                after = rough_scores(mixed)[0].astype(np.float64)
                values[:, step[0]] += after - before
                before = after
            values[:, last[0]] += ends - before
    return Contributions(csr_array(values / (2 * orders)), float(base))


def _of_narrowed(
    scorer: NarrowedPack, features: Matrix, reference: np.ndarray, groups: np.ndarray, turn: Turn
) -> Contributions:
    narrowing = scorer.narrowing
    inner, base = attribute(
        scorer.inner,
        narrowing.narrow(features),
        narrowing.narrow(reference[None])[0],
        np.append(groups[narrowing.columns], -1),
        turn,
    )
    count = len(narrowing.columns)
    places = csr_array(
        (np.ones(count), (np.arange(count), narrowing.columns)), shape=(count, len(groups))
    )
    parts = _of_linear(narrowing.linear, features, reference).values
    of_score = inner[:, [count]].toarray()[:, 0]
    shared = shared_out(of_score, parts, is_linear=scorer.inner.kind == "linear")
    return Contributions(inner[:, :count] @ places + shared, base)
